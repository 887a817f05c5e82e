"""A model's shortcuts, against the plain loop: the predictions, and the class scores too."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args, get_origin

import numpy as np

from mlcore.components.declaration import Setting
from mlcore.components.left_out import LeftOut, PredictsLeftOut, depends_on_span_only
from mlcore.components.protocols import (
    FitsVariants,
    LeavesOneOut,
    LeavesOneOutVariants,
    PredictsVariants,
    PredictsWithScores,
)
from mlcore.dataset import Array, Dataset
from mlcore.engine.model_calls import as_prediction, predict
from mlcore.errors import InputError
from mlcore.parameters.annotations import alternatives
from mlcore.scoring.prediction import Prediction
from mlcore.testing.trial import Checks, Trial, agree, require

Change = dict[str, Any]
"""The `one_pass` parameters in which a variant differs from the model under test."""


def fitted(trial: Trial, data: Dataset, **changed: Any) -> Any:
    model = trial.build(data, **changed)
    model.fit(data.X, data.y)
    return model


@dataclass(frozen=True)
class ShortcutChecks:
    variants: Mapping[str, Sequence[Any]]
    tolerance: float

    def by_name(self) -> Checks:
        return {
            "predict_with_scores": self.predict_with_scores,
            "leave_one_out": self.leave_one_out,
            "one_pass": self.one_pass,
            "predict_left_out": self.predict_left_out,
            "span_only": self.span_only,
        }

    def predict_with_scores(self, trial: Trial, data: Dataset) -> None:
        model = fitted(trial, data)
        values = model.predict(data.X)
        if isinstance(model, PredictsWithScores):
            at_once = model.predict_with_scores(data.X)
            apart = Prediction(values, None, at_once.are_probabilities)
            method = "predict_proba" if at_once.are_probabilities else "decision_function"
            if data.schema.classes and hasattr(model, method):
                apart = replace(apart, class_scores=getattr(model, method)(data.X))
            plain = as_prediction(apart, len(data), data.schema, data.y)
            self._require_equal("predict_with_scores", [at_once], [plain], [{}], data)

    def leave_one_out(self, trial: Trial, data: Dataset) -> None:
        model = trial.build(data)
        if isinstance(model, LeavesOneOut):
            at_once = model.leave_one_out(data.X, data.y)
            if at_once is not None:
                plain = _each_left_out(trial, data, _unscaled(data), {})
                self._require_equal("leave_one_out", [at_once], [plain], [{}], data)

    def one_pass(self, trial: Trial, data: Dataset) -> None:
        model = trial.build(data)
        if isinstance(model, FitsVariants | PredictsVariants):
            self._fit_once(trial, data, self._changes(trial))
        if isinstance(model, LeavesOneOutVariants):
            changes = self._changes(trial)
            variants = [trial.build(data, **change) for change in changes]
            at_once = variants[0].leave_one_out_variants(data.X, data.y, variants)
            if at_once is not None:
                plain = [_each_left_out(trial, data, _unscaled(data), c) for c in changes]
                self._require_equal("leave_one_out_variants", at_once, plain, changes, data)

    def _fit_once(self, trial: Trial, data: Dataset, changes: list[Change]) -> None:
        train, test = data.take(np.arange(len(data)) % 3 > 0), data.X[::3]
        plain = [predict(fitted(trial, train, **c), test, data.schema, train.y) for c in changes]
        # In a sweep, any of the variants may come first.
        for start in range(len(changes)):
            ordered, expected = changes[start:] + changes[:start], plain[start:] + plain[:start]
            variants = [trial.build(data, **change) for change in ordered]
            if isinstance(first := variants[0], FitsVariants):
                first.fit_variants(train.X, train.y, variants)
                each = [predict(variant, test, data.schema, train.y) for variant in variants]
                self._require_equal("fit_variants", each, expected, ordered, train)
            else:
                first = fitted(trial, train, **ordered[0])
            if isinstance(first, PredictsVariants):
                at_once = first.predict_variants(test, variants)
                self._require_equal("predict_variants", at_once, expected, ordered, train)

    def predict_left_out(self, trial: Trial, data: Dataset) -> None:
        if not isinstance(trial.build(data), PredictsLeftOut):
            return
        changes = self._changes(trial)
        some = replace(_unscaled(data), rows=np.arange(0, len(data), 4))
        others = [np.delete(data.X, row, axis=0) for row in some.rows]
        # Uneven, so that a model which ignores the scales cannot pass by luck.
        spread = np.std(others, axis=1) * np.geomspace(0.2, 5, data.X.shape[1])
        scaled = replace(some, shift=np.mean(others, axis=1), scale=np.where(spread, spread, 1))
        for left_out in (some, scaled):
            variants = [trial.build(data, **change) for change in changes]
            if answer := variants[0].predict_left_out(left_out, variants):
                at_once, doubtful = answer
                sure = ~np.asarray(doubtful, bool)
                plain = [_each_left_out(trial, data, left_out, c)[sure] for c in changes]
                at_once = [each[sure] for each in at_once]
                self._require_equal("predict_left_out", at_once, plain, changes, data)

    def span_only(self, trial: Trial, data: Dataset) -> None:
        if depends_on_span_only(trial.build(data)):
            mixed = replace(data, X=np.cumsum(data.X, axis=1, dtype=float) + 3)
            first, second = (fitted(trial, each).predict(each.X) for each in (mixed, data))
            require(
                agree(first, second, self.tolerance),
                "it sets depends_on_span_only = True, but mixing the columns changes its output",
            )

    def _changes(self, trial: Trial) -> list[Change]:
        changes: list[Change] = [{}]
        for name, setting in trial.component.settings.items():
            if setting.details.one_pass:
                own = trial.parameters.get(name, setting.default)
                values = self.variants.get(name) or _nearby(setting, own)
                require(values, f"pass variants={{{name!r}: [...]}} with other values to try")
                changes += [{name: value} for value in values]
        return changes

    def _require_equal(
        self,
        method: str,
        at_once: Sequence[Array | Prediction],
        plain: list[Prediction],
        changes: list[Change],
        train: Dataset,
    ) -> None:
        require(len(at_once) == len(plain), f"{method} must return one answer for each variant")
        for answer, slow, change in zip(at_once, plain, changes, strict=True):
            quick = as_prediction(answer, len(slow), train.schema, train.y)
            differs = f"{method} differs from the plain loop" + (f" for {change}" if change else "")
            require(agree(quick.values, slow.values, self.tolerance), differs)
            if slow.class_scores is None:
                continue
            require(
                quick.class_scores is not None,
                f"{method} loses the class scores; return mlcore.Prediction(values, class_scores)",
            )
            require(
                quick.are_probabilities == slow.are_probabilities
                and agree(np.asarray(quick.class_scores), slow.class_scores, self.tolerance),
                f"in its class scores, {differs}",
            )


def _unscaled(data: Dataset) -> LeftOut:
    return LeftOut(data.X, data.y, np.arange(len(data)))


def _each_left_out(trial: Trial, data: Dataset, left_out: LeftOut, change: Change) -> Prediction:
    predictions = []
    for index, row in enumerate(left_out.rows):
        seen = replace(data, X=left_out.inputs(index))
        train = seen.take(np.arange(len(data)) != row)
        model = fitted(trial, train, **change)
        predictions.append(predict(model, seen.X[[row]], data.schema, train.y))
    return Prediction.join(predictions)


def _nearby(setting: Setting, value: Any) -> list[Any]:
    """Other valid values of a parameter, as far as its type tells."""
    candidates: list[Any] = []
    for option in alternatives(setting.annotation):
        if get_origin(option) is Literal:
            candidates += get_args(option)
        elif option is bool:
            candidates += [True, False]
        elif option in (int, float):
            base = value if isinstance(value, int | float) else 1
            steps = (1, base - 1, base + 2) if option is int else (base / 10, base * 10, 0.5)
            candidates += steps
    valid = []
    for candidate in candidates:
        with suppress(InputError):
            valid.append(setting.check(candidate, setting.name))
    return [candidate for candidate in dict.fromkeys(valid) if candidate != value]
