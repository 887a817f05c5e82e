"""The keys of a config and of the parts of a result, which are plain dictionaries as in JSON."""

from typing import Any, Literal, TypeAlias, TypedDict

from mlcore.dataset import Task
from mlcore.splits import Dependence

Section: TypeAlias = dict[str, Any]
"""A component's `name`, and the values of the parameters that it declares."""
MetricValues: TypeAlias = dict[str, float | None]


class Selection(TypedDict):
    part: Literal["all", "train", "test"]
    take: int | float | None
    sample: Literal["random", "first", "stratified"]
    classes: list[str] | None
    positive: str | None


class Config(TypedDict, total=False):
    """A valid config; `config/settings.py` declares the top-level keys."""

    dataset: Section
    features: Section
    model: Section
    evaluator: Section
    select: Selection
    tune: dict[str, Any] | None
    """The inner `evaluator`, and the values to try under each full key, such as `model.k`."""
    seed: int
    rank_by: str
    decision_threshold: float | Literal["auto"] | None
    calibrate: Literal["sigmoid", "isotonic"] | None
    log_target: bool
    importance: bool
    name: str | None
    runs_dir: str
    tracking: Literal["mlflow", "none"]
    output: Literal["text", "json"]
    save: bool
    report: bool
    resume: bool
    jobs: int
    cluster: str | None


class DataSummary(TypedDict, total=False):
    """Empty for a failed run."""

    rows: int
    columns: list[str]
    task: Task
    classes: list[str]
    target: str
    positive: str | None
    """Of two classes, the one that sensitivity, a threshold and an effect refer to."""
    image_shape: list[int] | None
    fingerprint: str
    decisions: list[str]


class EvaluationSummary(TypedDict, total=False):
    """Empty for a failed run."""

    description: str
    on_training_rows: bool
    is_curve: bool
    is_swap: bool
    grouped: bool
    dependence: Dependence
    distinct_rows: int
    fingerprint: str


class FeatureSummary(TypedDict, total=False):
    """Empty for a failed run."""

    chosen_by: str | None
    """The step that picked `config["features"]`."""
    scaled: str | None
    """Where scaling was added for the model's sake, such as "before pca"."""
    learned: dict[str, Any]
    """What the first split's feature step says of itself."""


class FoldSummary(TypedDict):
    train: int
    test: int
    scored: bool
    metrics: MetricValues


class Importance(TypedDict):
    """How much worse the ranking metric gets when a column is shuffled, with a 95% interval."""

    column: str
    mean: float
    low: float
    high: float


class Confusion(TypedDict):
    labels: list[str]
    matrix: list[list[int]]
    """A row for each actual class."""


class ClassFigures(TypedDict):
    label: str
    precision: float
    recall: float
    f1: float
    support: int
