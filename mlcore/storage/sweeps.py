"""The record of a sweep: which runs answer which of its jobs."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import Any, Literal, Self, TypedDict

from mlcore.errors import InputError
from mlcore.storage.files import replace_text
from mlcore.storage.formats import FORMAT_VERSION, known_fields, read_record
from mlcore.storage.integrity import require_predictions
from mlcore.storage.result import Result
from mlcore.storage.validation import check_sweep
from mlcore.system.terminal import tell


class SweepJob(TypedDict):
    id: str
    """Of the run that answers the job, which for a resumed job is an earlier one."""
    varied: dict[str, Any]


@dataclass(eq=False)
class Sweep:
    """The fields are the keys of `sweep.json`."""

    id: str
    dir: Path
    started: str
    arguments: list[str] = field(default_factory=list)
    jobs: list[SweepJob] = field(default_factory=list)
    status: Literal["unfinished", "finished", "failed"] = "unfinished"
    """Failed when any job failed."""
    given_name: str | None = None
    """The user's `name=`."""

    @property
    def name(self) -> str:
        if self.given_name:
            return self.given_name
        varied = dict.fromkeys(key for job in self.jobs for key in job["varied"])
        typed = {text.partition("=")[0]: text for text in self.arguments}
        if "experiment" in typed:
            # A preset stands for its own grid.
            words = [text for key, text in typed.items() if key in ("experiment", *varied)]
        else:
            words = [typed.get(key, key) for key in varied]
        if "path" in typed and "path" not in varied:
            words += ["on", PureWindowsPath(typed["path"].partition("=")[2].strip("'\"")).name]
        return " ".join(["sweep", *words])

    def results(self) -> list[Result]:
        """The runs stored so far, in job order; a damaged one is named and passed over."""
        results = []
        for job in self.jobs:
            if (folder := self.dir.parent / job["id"]).is_dir():
                try:
                    result = replace(Result.read(folder), varied=job["varied"])
                    require_predictions(result)
                    results.append(result)
                except InputError as error:
                    skip(str(error))
        return results

    def write(self, folder: Path | None = None) -> None:
        record = {key: value for key, value in vars(self).items() if key != "dir"}
        text = json.dumps({"format_version": FORMAT_VERSION, **record}, indent=1)
        replace_text((folder or self.dir) / "sweep.json", text + "\n")

    @classmethod
    def read(cls, folder: Path) -> Self:
        record = known_fields(read_record(folder / "sweep.json", {}), cls)
        check_sweep(record, cls, folder / "sweep.json")
        return cls(**{**record, "dir": folder})


def best_run(results: Sequence[Result]) -> Result | None:
    """The run with the best score, if all were scored in one way on the same rows."""
    scored = [result for result in results if result.merit is not None]
    ways = {(r.headline, r.data["fingerprint"], r.evaluation["fingerprint"]) for r in scored}
    return max(scored, key=lambda result: result.merit or 0) if len(ways) == 1 else None


@cache
def skip(reason: str) -> None:
    """Name a damaged folder, once however often it is met."""
    tell(f"Skipped: {reason}")


def is_tracked(record: Result | Sweep) -> bool:
    if isinstance(record, Result):
        return bool(record.config["tracking"] == "mlflow")
    # A resumed sweep's runs may have been made under another setting than its own.
    if "tracking=none" in record.arguments:
        return False
    return any(map(is_tracked, record.results()))
