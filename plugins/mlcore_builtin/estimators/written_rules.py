from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

import mlcore
from mlcore_builtin.estimators._fitting import learn_classes
from mlcore_builtin.estimators._naming import are_positions, class_names, column_names, number
from mlcore_builtin.estimators.rule_syntax import COMPARISONS, parse_rules


class WrittenRules(ClassifierMixin, BaseEstimator):
    """Give a row the label of the first rule that it matches; nothing is learned.

    A condition on a gap (NaN) is false, and a row that matches no rule is an error. `columns` and
    `labels` give names to columns and to integer classes. A column listed in `categories` holds
    positions in its tuple.
    """

    reads_categories = True
    classes_: mlcore.Array

    def __init__(
        self,
        rules: str | Sequence[str],
        columns: tuple[str, ...] = (),
        labels: tuple[str, ...] = (),
        categories: Mapping[str, tuple[str, ...]] | None = None,
    ) -> None:
        self.rules = rules
        self.columns = columns
        self.labels = labels
        self.categories = categories

    def fit(self, X: Any, y: Any) -> Self:
        learn_classes(self, X, y, ensure_all_finite="allow-nan")
        if are_positions(self.classes_, self.labels):
            # A rule may name a class that these training rows lack.
            self.classes_ = np.arange(len(self.labels))
        schema = mlcore.Schema(
            columns=column_names(self),
            classes=tuple(class_names(self.classes_, self.labels)),
            categories=self.categories or {},
        )
        self.rules_ = parse_rules(self.rules, schema)
        return self

    def predict(self, X: Any) -> mlcore.Array:
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, ensure_all_finite="allow-nan")
        codes, rows = np.full(len(X), -1), np.arange(len(X))
        for rule in self.rules_:
            matching = rows[codes < 0]
            for feature, sign, value in rule["conditions"]:
                cells = X[matching, feature]
                matching = matching[COMPARISONS[sign](cells, value) & ~np.isnan(cells)]
            codes[matching] = rule["label"]
        if (codes < 0).any():
            raise mlcore.InputError(
                f"model.rules: no rule matches a row with {self._spell(X[codes.argmin()])}. "
                "End the rules with a label alone, for all other rows."
            )
        return np.asarray(self.classes_[codes])

    def _spell(self, row: mlcore.Array) -> str:
        """The cells of a row that the rules look at."""
        columns, cells = column_names(self), []
        for feature in sorted({test[0] for rule in self.rules_ for test in rule["conditions"]}):
            name, value = columns[feature], row[feature]
            known = dict(enumerate((self.categories or {}).get(name, ())))
            cells.append(
                f"{name} {'missing' if np.isnan(value) else known.get(value, number(value))}"
            )
        return ", ".join(cells)

    def predict_left_out(
        self, left_out: mlcore.LeftOut, variants: Sequence[Self]
    ) -> tuple[list[mlcore.Array], mlcore.Array] | None:
        if left_out.scale is not None:
            return None
        predicted = clone(self).fit(left_out.X, left_out.y).predict(left_out.X[left_out.rows])
        return [predicted] * len(variants), np.zeros(len(predicted), bool)

    def describe(self) -> dict[str, Any]:
        check_is_fitted(self)
        columns = column_names(self)
        cuts = dict.fromkeys(
            (feature, value)
            for rule in self.rules_
            for feature, _, value in rule["conditions"]
            if columns[feature] not in (self.categories or {})
        )
        return {
            "rules": [rule["text"] for rule in self.rules_],
            "thresholds": [{"feature": feature, "value": value} for feature, value in cuts],
            "text": [("" if r["conditions"] else "otherwise ") + r["text"] for r in self.rules_],
        }

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.classifier_tags.poor_score = True
        return tags
