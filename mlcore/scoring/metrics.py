"""A metric: a function of actual and predicted values, with all that is known about it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

import numpy as np

from mlcore.dataset import Array
from mlcore.errors import InputError
from mlcore.scoring.prediction import Prediction
from mlcore.scoring.scored_rows import ScoredRows

Needs: TypeAlias = Literal["predicted", "class_scores", "probabilities"]
_RESAMPLES = 50


@dataclass(frozen=True)
class Metric:
    """A registered metric, set up for one dataset. `mlcore.traits` describes the other fields."""

    name: str
    function: Callable[..., float | None]
    needs: Needs = "predicted"
    lower_is_better: bool = False
    bounds: tuple[float, float] = (-math.inf, math.inf)
    per_fold: bool = False
    by_row: Callable[..., Array] | None = None
    sample_size: Callable[..., float] | None = None
    classes: int = 0
    """How many classes the dataset has."""
    positive: int | None = None
    """The position of the positive class, for a function that asks for it."""
    ranks: bool = False
    """The ranking metric takes labels for class scores where a model has nothing better."""

    def score(self, scored: ScoredRows) -> float | None:
        """The metric's value, or None where it is undefined."""
        given = self._input(scored.prediction)
        if given is None:
            return None
        values = [value for _, value in self._parts(scored, given)]
        return math.fsum(values) / len(values) if values else None

    def merit(self, actual: Array, prediction: Prediction, folds: Array | None = None) -> float:
        """A number that is larger for better predictions of these rows, and is never undefined."""
        rows = np.arange(len(actual))
        scored = ScoredRows(
            actual, prediction, np.zeros_like(rows) if folds is None else folds, rows
        )
        self.require_input(prediction)
        value = self.score(scored)
        if value is None and self.per_fold:
            # The folds are too small. Labels, unlike class scores, can be pooled without bias.
            pooled = replace(self, per_fold=False, ranks=True)
            value = pooled.score(replace(scored, prediction=Prediction(prediction.values)))
        if value is None and not self.classes:
            return -float(np.abs(actual - prediction.values).mean())
        if value is None:
            value = self.bounds[1] if self.lower_is_better else self.bounds[0]
        return -value if self.lower_is_better else value

    def require_input(self, prediction: Prediction) -> None:
        if self._input(prediction) is None:
            remedy = "" if prediction.class_scores is None else "Add calibrate=sigmoid. "
            raise InputError(
                f"rank_by={self.name} needs probabilities, and this model gives none. "
                f"{remedy}Another model or metric would also do."
            )

    def pseudo_values(self, scored: ScoredRows, value: float) -> Array | None:
        """One number for each independent unit, whose mean is `value` and varies as it does.

        For accuracy they are 1 for a right row and 0 for a wrong one. Intervals and tests treat
        every metric as such a mean. Without `by_row`, the bootstrap stands in for them.
        """
        given = self._input(scored.prediction)
        if given is None or scored.units < 2:
            return None
        if self.by_row is None:
            return self._bootstrap(scored, value)
        if self.per_fold and len(scored.by_fold) > 1:
            parts = self._parts(scored, given)
        else:
            parts = [(slice(None), value)]
        effects = np.zeros(len(scored))
        for rows, own in parts:
            each = self._call(self.by_row, scored.actual[rows], given[rows])
            effects[rows] = (each - each.sum() / len(each) + (own - value)) / (
                len(each) * len(parts)
            )
        return value + scored.units * np.bincount(scored.unit, effects)

    def effective_rows(self, scored: ScoredRows) -> float:
        """The most distinct rows that the value rests on."""
        if self.sample_size is None:
            return scored.distinct_rows
        rows = self._call(self.sample_size, scored.actual, self._input(scored.prediction))
        return float(min(rows / len(scored), 1) * scored.distinct_rows)

    def _bootstrap(self, scored: ScoredRows, value: float) -> Array | None:
        """Resampled values, spread so that the variance of their mean is the bootstrap's."""
        units, random = scored.units, np.random.default_rng(0)
        count, rows = min(units, _RESAMPLES), np.arange(len(scored))
        # Seeded, so that runs on the same rows get the same resamples and can be paired.
        drawn = (np.bincount(random.integers(units, size=units), None, units) for _ in range(count))
        values = np.array([self.score(scored[rows.repeat(n[scored.unit])]) for n in drawn], float)
        if np.isnan(values).mean() > 0.25:
            return None
        deviations: Array = np.nan_to_num(values - np.nanmean(values))
        return value + deviations * math.sqrt(count * units / (units - 1))

    def _parts(self, scored: ScoredRows, given: Array) -> list[tuple[Array | slice, float]]:
        """The folds, or all rows as one part, each with its value where it has one."""
        if self.per_fold and len(scored.by_fold) == len(scored):
            return []
        parts = scored.by_fold if self.per_fold else [slice(None)]
        values = (self._call(self.function, scored.actual[rows], given[rows]) for rows in parts)
        pairs = zip(parts, values, strict=True)
        return [(rows, float(v)) for rows, v in pairs if v is not None and math.isfinite(v)]

    def _input(self, prediction: Prediction) -> Array | None:
        if self.needs == "predicted":
            return prediction.values
        if self.needs == "probabilities":
            return prediction.class_scores if prediction.are_probabilities else None
        if prediction.class_scores is None and self.ranks:
            return np.equal.outer(prediction.values, np.arange(self.classes)).view(np.uint8)
        return prediction.class_scores

    def _call(self, function: Callable[..., Any], actual: Array, given: Array | None) -> Any:
        if self.positive is None:
            return function(actual, given)
        return function(actual, given, positive=self.positive)
