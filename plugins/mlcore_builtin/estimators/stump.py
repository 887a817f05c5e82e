from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

import mlcore
from mlcore_builtin.estimators._fitting import learn_classes
from mlcore_builtin.estimators._naming import class_names, column_names, number, shorten
from mlcore_builtin.estimators.thresholds import NO_TEST, Levels, Tests

_BELOW_AND_ABOVE = np.array([False, True])
_ROUNDING = 1e-14


class Stumps(ClassifierMixin, BaseEstimator):
    """For each class, the test `feature > threshold` or its reverse that is most often right.

    Every training value but a feature's largest is a threshold. Ties go to the lowest feature,
    then the highest threshold, then the direct test. Two classes share one stump, which is for
    the label `positive`, or else the second. With more, a row gets the class with the largest
    training share on the row's side of that class's stump. If no feature varies, every row gets
    the most frequent class. `columns` and `labels` give names to columns and to integer classes.
    """

    reads_calendar = True

    def __init__(
        self,
        positive: str | None = None,
        columns: tuple[str, ...] = (),
        labels: tuple[str, ...] = (),
    ) -> None:
        self.positive = positive
        self.columns = columns
        self.labels = labels

    def fit(self, X: Any, y: Any) -> Self:
        self._fit(*learn_classes(self, X, y))
        return self

    def _fit(self, X: mlcore.Array, codes: mlcore.Array) -> mlcore.Array:
        """Also return the best score of each stump on each feature."""
        self.shares_ = np.bincount(codes) / len(codes)
        self.majority_ = int(self.shares_.argmax())
        targets = self._targets()
        members = [np.flatnonzero(codes == target) for target in targets]
        scores = np.empty((len(targets), X.shape[1]), np.int64)
        for feature, column in enumerate(mlcore.progress(X.T, "Trying features")):
            levels = Levels.of(column)
            scores[:, feature] = [Tests(levels, rows).best().score for rows in members]
        self.stumps_ = [
            _best_stump(X, target, rows, int(by_feature.argmax()))
            for target, rows, by_feature in zip(targets, members, scores, strict=True)
            if by_feature.max() > NO_TEST
        ]
        return scores

    def _targets(self) -> list[int]:
        """The classes that get a stump, as positions in `classes_`."""
        names = class_names(self.classes_, self.labels)
        if len(names) > 2:
            return list(range(len(names)))
        return [] if len(names) == 1 else [0 if names[0] == str(self.positive) else 1]

    def predict(self, X: Any) -> mlcore.Array:
        return self.predict_with_scores(X).values

    def predict_proba(self, X: Any) -> mlcore.Array:
        """Each class's training share on the row's side of its stump, scaled to add up to 1."""
        return np.asarray(self.predict_with_scores(X).class_scores)

    def predict_with_scores(self, X: Any) -> mlcore.Prediction:
        check_is_fitted(self)
        X = validate_data(self, X, reset=False)
        claims, shares = [], []
        for stump in self.stumps_:
            above = X[:, stump["feature"]] > np.float64(stump["threshold"])
            claims.append(above == stump["direct"])
            shares.append(np.take(stump["shares"], above))
        return self._decide(len(X), claims, shares)

    def _decide(
        self, rows: int, claims: list[mlcore.Array], shares: list[mlcore.Array]
    ) -> mlcore.Prediction:
        """From whether each stump claims each row, and its class's share on that side."""
        if not self.stumps_:
            codes = np.full(rows, self.majority_)
            # A model saved in format 1 knows only the most frequent class.
            overall = getattr(self, "shares_", self.classes_ == self.classes_[self.majority_])
            scores = np.tile(overall, (rows, 1))
        elif len(self.stumps_) == 1:
            target = self.stumps_[0]["target"]
            codes = np.where(claims[0], target, 1 - target)
            scores = np.where(np.arange(2) == target, shares[0][:, None], 1 - shares[0][:, None])
        else:
            scores = np.column_stack(shares)
            codes = scores.argmax(axis=1)
            scores[~scores.any(axis=1)] = 1
        return mlcore.Prediction(self.classes_[codes], scores / scores.sum(axis=1, keepdims=True))

    def predict_left_out(
        self, left_out: mlcore.LeftOut, variants: Sequence[Self]
    ) -> tuple[list[mlcore.Prediction], mlcore.Array] | None:
        """Only the order of a column's values matters to a stump, and rescaling keeps it."""
        model = clone(self)
        X, codes = learn_classes(model, left_out.X, left_out.y)
        if left_out.shift is not None and _rounding_may_merge(X, left_out.shift):
            return None
        scores = model._fit(X, codes)
        if not model.stumps_:
            return None
        doubtful = np.zeros(len(X), bool)
        claims, shares = [], []
        for stump, by_feature in zip(model.stumps_, scores, strict=True):
            found, claim, share = _without_each_row(X, codes == stump["target"], by_feature)
            doubtful |= ~found
            claims.append(claim)
            shares.append(share)
        prediction = model._decide(len(X), claims, shares)[left_out.rows]
        return [prediction] * len(variants), doubtful[left_out.rows]

    def describe(self) -> dict[str, Any]:
        check_is_fitted(self)
        columns, labels = column_names(self), class_names(self.classes_, self.labels)
        stumps: list[dict[str, Any]] = [
            {
                "label": labels[stump["target"]],
                "feature": stump["feature"],
                "column": columns[stump["feature"]],
                "threshold": stump["threshold"],
                "direction": "direct" if stump["direct"] else "reversed",
            }
            for stump in self.stumps_
        ]
        lines = [
            f"{s['label']} if {s['column']} {'>' if s['direction'] == 'direct' else '<='} "
            f"{number(s['threshold'])} (feature {s['feature']}, {s['direction']})"
            for s in stumps
        ]
        return {
            "stumps": stumps,
            "thresholds": [{"feature": s["feature"], "value": s["threshold"]} for s in stumps],
            "text": shorten(lines, "classes") or [f"always {labels[self.majority_]}"],
        }

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags


def _best_stump(
    X: mlcore.Array, target: int, members: mlcore.Array, feature: int
) -> dict[str, Any]:
    tests = Tests(Levels.of(X[:, feature]), members)
    best = tests.best()
    return {
        "target": target,
        "feature": feature,
        "threshold": float(tests.levels.values[best.level]),
        "direct": bool(best.direct),
        "shares": np.divide(*tests.side(best.level, _BELOW_AND_ABOVE)),
    }


def _rounding_may_merge(X: mlcore.Array, shift: mlcore.Array) -> bool:
    """Whether a column has two values so close that rescaling could make them equal."""
    ordered = np.sort(X, axis=0).astype(np.float64)
    gaps = np.diff(ordered, axis=0)
    return bool(((gaps > 0) & (gaps < _ROUNDING * np.abs(ordered[1:] - shift[0]))).any())


def _without_each_row(
    X: mlcore.Array, is_member: mlcore.Array, scores: mlcore.Array
) -> tuple[mlcore.Array, mlcore.Array, mlcore.Array]:
    """For each row left out: whether a stump remains, whether it claims the row, and its share."""
    members = np.flatnonzero(is_member)
    best, chosen = np.full(len(X), NO_TEST), np.zeros(len(X), np.intp)
    claims, shares = np.zeros(len(X), bool), np.zeros(len(X))
    for feature in np.argsort(-scores, kind="stable"):
        # Leaving a row out never raises a score, so the remaining features cannot catch up.
        if scores[feature] < max(best.min(), 0):
            break
        tests = Tests(Levels.of(X[:, feature]), members)
        choice = tests.best_without_each_row()
        wins = (choice.score > best) | ((choice.score == best) & (feature < chosen))
        above = tests.levels.of_row[wins] > choice.level[wins]
        members_beside, rows_beside = tests.side(choice.level[wins], above)
        best[wins], chosen[wins] = choice.score[wins], feature
        claims[wins] = above == choice.direct[wins]
        shares[wins] = (members_beside - is_member[wins]) / (rows_beside - 1)
    return best > NO_TEST, claims, shares
