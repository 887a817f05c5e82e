"""A dataset's splits, and the features of each, computed once for all the jobs that share them."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from mlcore.components.checks import run_checks
from mlcore.components.context import Context
from mlcore.components.registry import Registry
from mlcore.dataset import Array, Dataset, Schema, read_only
from mlcore.engine.features import FeaturePlan
from mlcore.engine.output_rule import fitted_target
from mlcore.engine.warning_notes import warnings_into
from mlcore.errors import InputError
from mlcore.scoring.metrics import Metric
from mlcore.splits import Evaluation, Split
from mlcore.storage.records import Config, Section
from mlcore.storage.result import Result

CACHE_BYTES = 512 * 2**20
"""Folds beyond this are transformed again for each job rather than kept."""
_SIDE_BY_SIDE_BYTES = 2**30


def as_evaluation(built: Any) -> Evaluation:
    """What an evaluator returned: that, its splits alone, or a single one."""
    if isinstance(built, Evaluation):
        return built
    built = [built] if isinstance(built, Split) else built
    if not isinstance(built, Iterable):
        raise TypeError(
            "an evaluator must return splits, such as splitter.split(data.X, data.y), "
            f"not {built!r}"
        )
    splits = list(built)
    return Evaluation(splits, f"{len(splits)} split{'s' if len(splits) > 1 else ''}")


def check_splits(evaluation: Evaluation, rows: int) -> None:
    """Refuse splits that cannot be scored, or that would leak."""
    if evaluation.is_leave_one_out:
        return
    if not any(split.scored for split in evaluation.splits):
        raise ValueError("the evaluator gave no split to score")
    for split in evaluation.splits:
        for side in (split.train, split.test):
            if len(side) == 0:
                raise InputError(f"The evaluator left one side of a split of {rows} rows empty.")
            if side.dtype.kind not in "iu" or side.min() < 0 or side.max() >= rows:
                raise ValueError(f"a split must hold row positions from 0 to {rows - 1}")
        trained = np.zeros(rows, bool)
        trained[split.train] = True
        if trained[split.test].any() and not evaluation.on_training_rows:
            raise ValueError("the evaluator put a test row among the training rows")


class Splitting:
    """The evaluator's splits of the data."""

    def __init__(self, config: Config, data: Dataset, registry: Registry) -> None:
        _require_two_outcomes(data)
        context = Context(registry, config["seed"], data.schema)
        with warnings_into(context.notes):
            self.evaluation = as_evaluation(context.build("evaluator", config["evaluator"], data))
        check_splits(self.evaluation, len(data))
        self.data = data.without(self.evaluation.hidden_columns)
        self.notes = context.notes

    @cached_property
    def scored(self) -> tuple[Array, Array]:
        """The positions that get a prediction, and the number of the split that makes each."""
        if self.evaluation.is_leave_one_out:
            return np.arange(len(self.data)), np.arange(len(self.data))
        tests = {i: split.test for i, split in enumerate(self.evaluation.splits) if split.scored}
        sizes = [len(test) for test in tests.values()]
        return np.concatenate(list(tests.values())), np.repeat(list(tests), sizes)

    @property
    def quicker_choice(self) -> str:
        """What to tell someone whose run will take minutes."""
        if self.evaluation.is_leave_one_out and (inner := self.evaluation.inner):
            return f"evaluator={inner['name']} fits a few models, not one for each row."
        return "Fewer splits, or a sample of the rows such as take=0.2, would be quicker."

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(self.data.rows.tobytes())
        if not self.evaluation.is_leave_one_out:
            for split in self.evaluation.splits:
                for side in (split.train, split.test):
                    digest.update(side.astype(np.int64).tobytes() + b"|")
        return digest.hexdigest()[:32]


def _require_two_outcomes(data: Dataset) -> None:
    if len(data.schema.classes) == 1:
        raise InputError(
            f"Only the class {data.schema.classes[0]!r} is left in the selected rows, and a model "
            "needs two. Select more rows or classes, or set one against the rest with positive=."
        )
    if len(data) < 2:
        raise InputError("Only one row is selected, and an experiment needs two. Raise take.")


@dataclass(frozen=True, eq=False)
class Fold:
    """A model's input for one split."""

    X_train: Array
    y_train: Array
    X_test: Array
    schema: Schema


class Folds:
    """The features of each split; `reused` says that later jobs will ask for them again."""

    def __init__(
        self, splitting: Splitting, plan: FeaturePlan, log_target: bool, reused: bool = False
    ) -> None:
        self._reused = reused
        self.splitting = splitting
        self.plan = plan
        self.y = fitted_target(splitting.data.y, log_target)
        """The target as models are fitted to it."""
        self.learned: dict[str, Any] = {}
        """What the first split's feature steps say of themselves, once they are fitted."""
        self._kept: dict[int, Fold] = {}
        self._room = CACHE_BYTES

    @cached_property
    def whole(self) -> tuple[Array, Schema] | None:
        """The features of all rows at once, when they learn nothing from any."""
        if not self.plan.stateless:
            return None
        data = self.splitting.data
        with warnings_into(self.plan.context.notes):
            return self.plan.fit(data.X, self.y)[1:]

    def check(self, result: Result, metric: Metric) -> list[str]:
        """What the checks say of the data, the splits, the features and this result."""
        own = run_checks(
            self.plan.context.registry, "result", **self._checked, result=result, metric=metric
        )
        return self._shared_notes + own

    @cached_property
    def _shared_notes(self) -> list[str]:
        return run_checks(self.plan.context.registry, **self._checked)

    @property
    def _checked(self) -> dict[str, Any]:
        return {
            "data": self.splitting.data,
            "evaluation": self.splitting.evaluation,
            "context": self.plan.context,
            "model_input": partial(self.training_input, 0),
        }

    def most_threads(self, model: Section) -> int:
        """How many folds may be fitted at once; one, unless every component says it is safe."""
        declared = self.plan.context.registry.get("model", model["name"]).traits
        if not (declared.is_thread_safe(model) and self.plan.thread_safe):
            return 1
        # Each fold copies the rows, as eight-byte numbers.
        return max(_SIDE_BY_SIDE_BYTES // (8 * self.splitting.data.X.size), 1)

    def training_input(self, index: int) -> Dataset:
        """A split's training rows as the model gets them."""
        data, fold = self.splitting.data, self[index]
        train = self.splitting.evaluation.splits[index].train
        return Dataset(
            fold.X_train, fold.y_train, fold.schema, data.rows[train], data.is_test[train]
        )

    def __getitem__(self, index: int) -> Fold:
        if index in self._kept:
            return self._kept[index]
        data, split = self.splitting.data, self.splitting.evaluation.splits[index]
        y = _rows(self.y, split.train)
        if self.whole:
            X, schema = self.whole
            return Fold(_rows(X, split.train), y, _rows(X, split.test), schema)
        with warnings_into(self.plan.context.notes):
            steps, X, schema = self.plan.fit(_rows(data.X, split.train), y)
            fold = Fold(X, y, steps.transform(_rows(data.X, split.test)), schema)
        if index == 0:
            self.learned = steps.describe()
        size = fold.X_train.nbytes + fold.X_test.nbytes
        # The checks look at the first fold again.
        if size <= self._room and (self._reused or index == 0):
            self._kept[index] = fold
            self._room -= size
        return fold


def _rows(array: Array, positions: Array) -> Array:
    """Index without a copy when the positions are one unbroken run."""
    if (np.diff(positions) == 1).all():
        return array[positions[0] : positions[-1] + 1]
    return read_only(array[positions])
