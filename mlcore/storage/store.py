"""Find stored runs and sweeps."""

import os
import re
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from mlcore.errors import InputError, listing
from mlcore.storage.result import Result
from mlcore.storage.sweeps import Sweep
from mlcore.system.terminal import tell

_ID = re.compile(r"(\d{8}-\d{6}-[0-9a-f]{8})(-\d+)?")


def new_id() -> str:
    """Sorts by time, to the millisecond; the random end keeps simultaneous commands apart."""
    now = datetime.now(UTC)
    return f"{now:%Y%m%d-%H%M%S}-{now.microsecond // 1000:03x}{secrets.randbits(20):05x}"


def job_id(sweep_id: str, number: int) -> str:
    return f"{sweep_id}-{number:03d}"


def command_id(run_id: str) -> str:
    """The id without the job's number."""
    return _ID.sub(r"\1", run_id)


def is_sweep(folder: Path) -> bool:
    return (folder / "sweep.json").is_file()


def read(folder: Path) -> Result | Sweep:
    return Sweep.read(folder) if is_sweep(folder) else Result.read(folder)


@dataclass(frozen=True)
class RunStore:
    """A runs folder. Each run and each sweep is a folder in it, named by its id."""

    root: Path

    @classmethod
    def at(cls, runs_dir: str | os.PathLike[str] = "runs") -> "RunStore":
        return cls(Path(runs_dir).expanduser().absolute())

    def ids(self) -> list[str]:
        """Oldest first, with each sweep before its jobs."""
        names = os.listdir(self.root) if self.root.is_dir() else []  # noqa: PTH208
        return sorted(
            filter(_ID.fullmatch, names), key=lambda name: (command_id(name), len(name), name)
        )

    def find(self, reference: str | os.PathLike[str] | None = None) -> Result | Sweep:
        """By id, by a unique start or end of one, or by folder; None finds the latest command's."""
        ids = self.ids()
        if reference is None:
            if not ids:
                raise InputError(f"There are no runs in {self.root}. Run one, or set runs_dir=.")
            command = command_id(ids[-1])
            return read(self.root / (command if command in ids else ids[-1]))
        text = os.fspath(reference)
        folder = Path(text).expanduser().absolute()
        if text not in ids and (is_sweep(folder) or (folder / "result.json").is_file()):
            return read(folder)
        matches = [name for name in ids if text and (name.startswith(text) or name.endswith(text))]
        # A sweep's id also starts the ids of all its jobs.
        if matches and all(name.startswith(matches[0]) for name in matches):
            return read(self.root / matches[0])
        if matches:
            raise InputError(f"{text} matches several runs: {listing(matches, 5)}.")
        latest = f" The latest is {ids[-1]}." if ids else " Set runs_dir= if they are elsewhere."
        raise InputError(f"There is no run {text} in {self.root}.{latest}")

    def find_run(self, reference: str | os.PathLike[str]) -> Result:
        found = self.find(reference)
        if isinstance(found, Sweep):
            example = f", such as {found.jobs[0]['id']}" if found.jobs else ""
            raise InputError(f"{found.id} is a sweep. Name one of its runs{example}.")
        return found

    def sweeps(self) -> Iterator[Sweep]:
        """Newest first, each read only when it is reached."""
        folders = (self.root / name for name in reversed(self.ids()))
        return map(Sweep.read, filter(is_sweep, folders))

    def latest_sweep(self) -> Sweep:
        if latest := next(self.sweeps(), None):
            return latest
        raise InputError(f"There is no sweep in {self.root}. Run one with -m, or name runs by id.")

    def records(self, prefix: str = "") -> Iterator[Result | Sweep]:
        """Everything whose id has the prefix; a damaged folder is named and passed over."""
        for name in self.ids():
            if name.startswith(prefix):
                try:
                    yield read(self.root / name)
                except InputError as error:
                    tell(f"Skipped: {error}")

    def finished_by_key(self) -> dict[str, Path]:
        """The folder of the latest finished run with each `Result.key`."""
        return {
            record.key: self.root / record.id
            for record in self.records()
            if isinstance(record, Result)
            and record.status == "finished"
            and (self.root / record.id / "predictions.csv").is_file()
        }
