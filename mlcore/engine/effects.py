"""A linear model's coefficients as effects: by the user's column names, and in their units."""

from collections import defaultdict
from collections.abc import Container, Iterator
from functools import cached_property
from typing import Any, Protocol, runtime_checkable

import numpy as np

from mlcore.dataset import Array, Schema
from mlcore.encoding.steps import shown_name

MOST_EFFECTS = 50_000
_PROBED_ROWS = 20
_MOST_MEASURED_CELLS = 500_000
# The columns of these roles mean something only together.
_SUMMED = {"text": "wording", "calendar": "place in the calendar"}


@runtime_checkable
class HasStandardErrors(Protocol):
    def standard_errors(self, X: Array, y: Array, contrasts: Array) -> tuple[Array, float] | None:
        """The standard errors of sums of `coef_` and `intercept_`, and their degrees of freedom.

        `X` and `y` are the training rows. Each row of `contrasts` weighs the coefficients and,
        last, the intercept. With several classes, give a row of errors for each class but the
        first, against the first. NaN marks a sum that the rows do not determine. Return None
        where no errors hold, as under a penalty.
        """


class Effects:
    """Describes the linear models that were fitted on these rows."""

    def __init__(self, X: Array, y: Array, schema: Schema) -> None:
        self._X, self._y, self._schema = X, y, schema
        self._origins = [schema.origin(i) for i in range(X.shape[1])]
        self._scales = np.array([origin.scale for origin in self._origins])
        self._shifts = np.array([origin.shift for origin in self._origins])

    def describe(self, model: Any) -> dict[str, Any]:
        """Nothing, unless `coef_` and `intercept_` really give the model's scores."""
        coef, intercept = np.atleast_2d(model.coef_), np.ravel(model.intercept_)
        is_usual = coef.shape[1:] == self._X.shape[1:] and len(intercept) in (1, len(coef))
        if not is_usual or not 0 < coef.size <= MOST_EFFECTS:
            return {}
        probe = self._X[:_PROBED_ROWS]
        scores = probe @ coef.T + intercept
        method = "decision_function" if self._schema.classes else "predict"
        is_log_odds = _gives(model, "predict_proba", probe, _softmax(scores))
        if not (hasattr(model, "class_pairs_") or _gives(model, method, probe, scores)):
            return {}
        weights = np.column_stack([coef, np.broadcast_to(intercept, len(coef))])
        weights, sides, described = self._oriented(model, weights, is_log_odds)
        values = {"coef": self._in_own_units(weights)}
        values |= self._uncertainty(model, values["coef"])
        if is_log_odds:
            odds = {"coef": "odds_ratio", "low": "odds_low", "high": "odds_high"}
            with np.errstate(over="ignore"):
                values |= {name: np.exp(values[key]) for key, name in odds.items() if key in values}
        values["size"] = np.abs(values["coef"]) * self._spreads
        # JSON has no NaN or infinity.
        values = {key: np.where(np.isfinite(v), v, np.array(None)) for key, v in values.items()}
        described |= {"effects": [], "constants": []}
        if summed := list(self._summed(weights)):
            described["text"] = summed
        for row, side in enumerate(sides):
            numbers = zip(*(each[row].tolist() for each in values.values()), strict=True)
            *effects, constant = (
                {**names, **side, **dict(zip(values, own, strict=True))}
                for names, own in zip(self._names, numbers, strict=True)
            )
            described["effects"] += effects
            described["constants"].append(constant)
        return described

    def _summed(self, weights: Array) -> Iterator[str]:
        for (column, role), positions in self._positions(_SUMMED).items():
            spread = (self._sample[:, positions] @ weights[:, positions].T).std(axis=0).max()
            yield (
                f"Column {column} counts through its {_SUMMED[role]}, which typically moves the "
                f"weighted sum by {spread:,.4g} either way."
            )

    def _positions(self, roles: Container[str]) -> dict[tuple[str | None, str], list[int]]:
        """Of the columns with these roles, by the user's column and the role."""
        found: dict[tuple[str | None, str], list[int]] = defaultdict(list)
        for position, origin in enumerate(self._origins):
            if origin.role in roles:
                found[origin.column, origin.role].append(position)
        return found

    def _oriented(
        self, model: Any, weights: Array, is_log_odds: bool
    ) -> tuple[Array, list[dict[str, Any]], dict[str, Any]]:
        """The weights, the classes that each row compares, and the class that all are towards."""
        if not self._schema.classes:
            return weights, [{}], {}
        labels = self._schema.labels(np.unique(self._y)).tolist()
        if len(labels) == 2 and len(weights) == 1:
            if labels[0] == self._schema.positive_class:
                return -weights, [{}], {"towards": labels[0]}
            return weights, [{}], {"towards": labels[1]}
        if is_log_odds:
            weights, pairs = weights[1:] - weights[0], [(label, labels[0]) for label in labels[1:]]
        elif hasattr(model, "class_pairs_"):
            pairs = [(labels[one], labels[other]) for one, other in model.class_pairs_]
        else:
            pairs = [(label, None) for label in labels]
        return weights, [{"class": one, "against": other} for one, other in pairs], {}

    def _uncertainty(self, model: Any, coef: Array) -> dict[str, Array]:
        rows, width = self._X.shape
        if not isinstance(model, HasStandardErrors) or rows <= width:
            return {}
        if (found := model.standard_errors(self._X, self._y, self._contrasts)) is None:
            return {}
        from scipy.special import stdtrit

        errors = np.reshape(found[0], coef.shape)
        margins = stdtrit(found[1], 0.975) * errors
        return {"se": errors, "low": coef - margins, "high": coef + margins}

    def _in_own_units(self, weights: Array) -> Array:
        """Rows of coefficients and an intercept, as rows of effects and a constant."""
        coef = weights[:, :-1] / self._scales
        constant = weights[:, -1] - coef @ self._shifts
        for first, *others in self._categories:
            constant += coef[:, first]
            coef[:, others] -= coef[:, [first]]
        return np.column_stack([coef[:, self._shown], constant])

    @cached_property
    def _contrasts(self) -> Array:
        return self._in_own_units(np.eye(self._X.shape[1] + 1)).T

    @cached_property
    def _categories(self) -> list[list[int]]:
        """The positions of each category's indicators, unless a feature step dropped some."""
        gaps = self._positions(["gap"])
        groups = [
            own + gaps.get((column, "gap"), [])
            for (column, _), own in self._positions(["category"]).items()
        ]
        return [
            group
            for group in groups
            if np.allclose(self._X[:, group] @ self._scales[group] + self._shifts[group].sum(), 1)
        ]

    @cached_property
    def _shown(self) -> Array:
        is_shown = np.array([origin.role not in _SUMMED for origin in self._origins])
        is_shown[[group[0] for group in self._categories]] = False
        return np.flatnonzero(is_shown)

    @cached_property
    def _sample(self) -> Array:
        """Spreads only rank the effects, so some rows of a large table will do for them."""
        return self._X[:: 1 + self._X.size // _MOST_MEASURED_CELLS].astype(np.float64)

    @cached_property
    def _spreads(self) -> Array:
        rows = self._sample
        # The squares of very large values do not fit a float.
        peaks = np.abs(rows).max(axis=0, initial=1e-300)
        return np.append(((rows / peaks).std(axis=0) * peaks * self._scales)[self._shown], 0)

    @cached_property
    def _names(self) -> list[dict[str, str]]:
        columns = self._schema.columns
        names = [{"name": shown_name(self._schema, i)} for i in range(len(columns))]
        for first, *others in self._categories:
            for position in others:
                names[position]["reference"] = columns[first]
        return [*(names[position] for position in self._shown), {"name": "intercept"}]


def _gives(model: Any, method: str, X: Array, expected: Array) -> bool:
    if not hasattr(model, method):
        return False
    given = np.reshape(getattr(model, method)(X), (len(X), -1))
    tolerance = 1e-4 * np.abs(expected).max()
    return given.shape == expected.shape and np.allclose(given, expected, atol=tolerance)


def _softmax(scores: Array) -> Array:
    if scores.shape[1] == 1:
        scores = np.column_stack([np.zeros(len(scores)), scores])
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))
