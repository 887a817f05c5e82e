"""The record of one run, which the store, MLflow, the terminal and reports all read."""

import json
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import Any, Literal, Self

from mlcore.errors import InputError
from mlcore.parameters.spelling import assignments
from mlcore.storage import migrations
from mlcore.storage.formats import FORMAT_VERSION, known_fields, read_record
from mlcore.storage.predictions import PredictionTable
from mlcore.storage.records import (
    ClassFigures,
    Config,
    Confusion,
    DataSummary,
    EvaluationSummary,
    FeatureSummary,
    FoldSummary,
    Importance,
    MetricValues,
)
from mlcore.storage.validation import check_result


@dataclass(eq=False, repr=False)
class Result:
    """The fields are the keys of `result.json`, which docs/results.md describes."""

    id: str = ""
    dir: Path | None = None
    status: Literal["finished", "failed"] = "finished"
    error: str | None = None
    config: Config = field(default_factory=lambda: Config())
    data: DataSummary = field(default_factory=lambda: DataSummary())
    metrics: MetricValues = field(default_factory=dict)
    intervals: dict[str, list[float]] = field(default_factory=dict)
    """The low and high end of each metric's 95% interval."""
    lower_is_better: bool = False
    """The direction of the ranking metric, so that a run opens without that metric's plugin."""
    folds: list[FoldSummary] = field(default_factory=list)
    """Empty for leave-one-out."""
    confusion: Confusion | None = None
    learned: dict[str, Any] = field(default_factory=dict)
    importance: list[Importance] = field(default_factory=list)
    """Largest first."""
    notes: list[str] = field(default_factory=list)
    per_class: list[ClassFigures] = field(default_factory=list)
    evaluation: EvaluationSummary = field(default_factory=lambda: EvaluationSummary())
    features: FeatureSummary = field(default_factory=lambda: FeatureSummary())
    tuned: list[dict[str, Any]] = field(default_factory=list)
    """The parameter values that inner tuning chose in each split."""
    sweep: str | None = None
    varied: dict[str, Any] = field(default_factory=dict)
    """This job's values of the keys that its sweep varied."""
    versions: dict[str, str] = field(default_factory=dict)
    code: dict[str, str] = field(default_factory=dict)
    """A digest of the source of each component."""
    key: str = ""
    """A digest of config, data and code: equal keys mean equal results."""
    started: str = ""
    seconds: float = 0.0

    @cached_property
    def predictions(self) -> PredictionTable:
        """The scored rows with their actual and predicted values."""
        if self.dir is None or self.status != "finished":
            raise InputError(f"Run {self.id} failed, so it has no predictions.")
        return PredictionTable.read(self.dir / "predictions.csv", self.data["task"])

    @property
    def headline(self) -> str:
        """The metric that ranks runs."""
        return self.config["rank_by"]

    @property
    def score(self) -> float | None:
        return self.metrics.get(self.headline)

    @property
    def merit(self) -> float | None:
        """The score, negated where lower is better, so that the largest merit always wins."""
        return -self.score if self.score and self.lower_is_better else self.score

    @property
    def name(self) -> str:
        """What varied in a sweep, else the given name, or the model and dataset."""
        if self.varied:
            return assignments(self.varied)
        if self.config["name"] and not self.sweep:
            return self.config["name"]
        model = self.config["model"]
        # A component that wraps any class says less than the class does.
        method = str(model.get("estimator") or model["name"]).rpartition(".")[2]
        return f"{method} on {dataset_name(self.config)}"

    def to_dict(self) -> dict[str, Any]:
        record = {item.name: getattr(self, item.name) for item in fields(self)}
        return {"format_version": FORMAT_VERSION, **record, "dir": self.dir and str(self.dir)}

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), allow_nan=False)

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Open a stored run, wherever its folder now is."""
        record = known_fields(read_record(folder / "result.json", migrations.RESULT), cls)
        check_result(record, cls, folder / "result.json")
        return cls(**{**record, "dir": folder})

    def __repr__(self) -> str:
        outcome = self.error or f"{self.headline}={self.score}"
        return f"<Result {self.id}: {self.name}, {outcome}>"

    def _repr_html_(self) -> str:
        from mlcore.views.notebook import run_html

        return run_html(self)


def dataset_name(config: Config) -> str:
    """Its file's name, if it has a file."""
    # This class reads both kinds of slash, and the run may come from another system.
    file = PureWindowsPath(str(config["dataset"].get("path") or ""))
    return file.name if file.suffix else str(config["dataset"]["name"])


def plain_json(record: dict[str, Any]) -> dict[str, Any]:
    """Only values that JSON has: lists for arrays, and None for NaN and infinity."""
    text = json.dumps(record, default=lambda value: value.tolist())
    plain: dict[str, Any] = json.loads(text, parse_constant=lambda _: None)
    return plain
