"""Store runs and sweeps. Each folder is built aside, then appears whole by one rename."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path

import yaml

from mlcore.engine.outcome import Outcome, failure
from mlcore.errors import InputError
from mlcore.storage.claims import abandoned, claim
from mlcore.storage.files import durable, rename, require_inside
from mlcore.storage.integrity import write_checksums
from mlcore.storage.result import Result
from mlcore.storage.sweeps import Sweep

_SCRATCH = ".writing"


def require_writable(root: Path) -> None:
    """Refuse a hopeless runs folder before any work is done for it."""
    nearest = next(folder for folder in (root, *root.parents) if os.path.lexists(folder))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        raise InputError(f"runs_dir={root}: {nearest} is not a folder that can be written to.")
    require_inside(root, root / _SCRATCH)


class RunWriter(ExitStack):
    """Use as a context manager. Nothing is created before the first record."""

    def __init__(self, root: Path) -> None:
        super().__init__()
        self._root = root

    def add_run(self, outcome: Outcome) -> Result:
        """Return what was stored: in a sweep, a job whose model cannot be saved has failed."""
        try:
            return self._write(outcome)
        except InputError as error:
            if outcome.result.sweep is None:
                raise
            return self._write(failure(outcome.result, error))

    def add_sweep(self, sweep: Sweep) -> None:
        with self._building(sweep.id) as folder:
            sweep.write(folder)

    def _write(self, outcome: Outcome) -> Result:
        result = outcome.result
        with self._building(result.id) as folder:
            with durable(folder / "config.yaml") as file:
                dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
                yaml.dump(result.config, file, dumper, sort_keys=False, allow_unicode=True)
            if result.status == "finished":
                result.predictions.save(folder)
            if outcome.traceback:
                with durable(folder / "traceback.txt") as file:
                    file.write(outcome.traceback)
            if outcome.pipeline:
                from mlcore.saving.model_files import save_model

                save_model(outcome.pipeline, folder)
            result.dir = self._root / result.id
            with durable(folder / "result.json") as file:
                file.write(result.to_json() + "\n")
            write_checksums(folder)
        return result

    @cached_property
    def _scratch(self) -> Path:
        parent = self._root / _SCRATCH
        for _ in abandoned(parent):
            pass
        return self.enter_context(claim(parent))

    @contextmanager
    def _building(self, name: str) -> Iterator[Path]:
        folder = self._scratch / name
        folder.mkdir()
        try:
            yield folder
            rename(folder, self._root / name)
        finally:
            shutil.rmtree(folder, ignore_errors=True)
