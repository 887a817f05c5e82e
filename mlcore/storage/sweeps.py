"""The record of a sweep: which runs answer which of its jobs."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, Self

from mlcore.storage.files import replace_text
from mlcore.storage.formats import FORMAT_VERSION, known_fields, read_record
from mlcore.storage.result import Result


@dataclass(eq=False)
class Sweep:
    """The fields are the keys of `sweep.json`."""

    id: str
    dir: Path
    started: str
    arguments: list[str] = field(default_factory=list)
    jobs: list[dict[str, Any]] = field(default_factory=list)
    """Each job's `varied` and the `id` of its run, which for a resumed job is an earlier one."""
    status: Literal["unfinished", "finished", "failed"] = "unfinished"
    """Failed when any job failed."""

    @property
    def name(self) -> str:
        varied = dict.fromkeys(key for job in self.jobs for key in job["varied"])
        typed = {text.partition("=")[0]: text for text in self.arguments}
        preset = [typed["experiment"]] if "experiment" in typed.keys() - varied.keys() else []
        return " ".join(["sweep", *preset, *(typed.get(key, key) for key in varied)])

    def results(self) -> list[Result]:
        """The runs stored so far, in job order."""
        folders = ((self.dir.parent / job["id"], job["varied"]) for job in self.jobs)
        return [replace(Result.read(f), varied=varied) for f, varied in folders if f.is_dir()]

    def write(self, folder: Path | None = None) -> None:
        record = {key: value for key, value in vars(self).items() if key != "dir"}
        text = json.dumps({"format_version": FORMAT_VERSION, **record}, indent=1)
        replace_text((folder or self.dir) / "sweep.json", text + "\n")

    @classmethod
    def read(cls, folder: Path) -> Self:
        record = known_fields(read_record(folder / "sweep.json", {}), cls)
        return cls(**{**record, "dir": folder})


def is_tracked(record: Result | Sweep) -> bool:
    if isinstance(record, Result):
        return bool(record.config["tracking"] == "mlflow")
    # A resumed sweep's runs may have been made under another setting than its own.
    if "tracking=none" in record.arguments:
        return False
    return any(map(is_tracked, record.results()))
