"""A model's shortcuts, against the plain loop."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal, get_args, get_origin

import numpy as np

from mlcore.components.declaration import Setting
from mlcore.components.protocols import LeavesOneOut, LeavesOneOutVariants, PredictsVariants
from mlcore.dataset import Array, Dataset
from mlcore.errors import InputError
from mlcore.parameters.annotations import alternatives
from mlcore.scoring.prediction import Prediction
from mlcore.testing.trial import Trial, agree, require


def fitted(trial: Trial, data: Dataset, **changed: Any) -> Any:
    model = trial.build(data, **changed)
    model.fit(data.X, data.y)
    return model


def leave_one_out(trial: Trial, data: Dataset) -> None:
    model = trial.build(data)
    if isinstance(model, LeavesOneOut):
        at_once = model.leave_one_out(data.X, data.y)
        if at_once is not None:
            _require_equal("leave_one_out", [at_once], [_each_left_out(trial, data)], [{}])


def one_pass(trial: Trial, data: Dataset, given: Mapping[str, Sequence[Any]]) -> None:
    model = trial.build(data)
    if not isinstance(model, PredictsVariants | LeavesOneOutVariants):
        return
    changes: list[dict[str, Any]] = [{}]
    for name, setting in trial.component.settings.items():
        if setting.details.one_pass:
            values = given.get(name) or _nearby(
                setting, trial.parameters.get(name, setting.default)
            )
            require(values, f"pass variants={{{name!r}: [...]}} with other values to try")
            changes += [{name: value} for value in values]

    def variants() -> list[Any]:
        return [trial.build(data, **changed) for changed in changes]

    if isinstance(model, PredictsVariants):
        train, test = data.take(np.arange(len(data)) % 3 > 0), data.X[::3]
        plain = [fitted(trial, train, **changed).predict(test) for changed in changes]
        # In a sweep, any of the variants may be the one that is fitted.
        for changed in changes:
            at_once = fitted(trial, train, **changed).predict_variants(test, variants())
            _require_equal("predict_variants", at_once, plain, changes)
    if isinstance(model, LeavesOneOutVariants):
        left_out = model.leave_one_out_variants(data.X, data.y, variants())
        if left_out is not None:
            plain = [_each_left_out(trial, data, **changed) for changed in changes]
            _require_equal("leave_one_out_variants", left_out, plain, changes)


def _each_left_out(trial: Trial, data: Dataset, **changed: Any) -> Array:
    rows = np.arange(len(data))
    models = (fitted(trial, data.take(rows != row), **changed) for row in rows)
    return np.concatenate([model.predict(data.X[[row]]) for row, model in enumerate(models)])


def _require_equal(
    method: str,
    at_once: Sequence[Array | Prediction],
    plain: list[Array],
    changes: list[dict[str, Any]],
) -> None:
    require(len(at_once) == len(plain), f"{method} must return one array for each variant")
    for quick, slow, changed in zip(at_once, plain, changes, strict=True):
        require(
            agree(
                np.ravel(quick.values if isinstance(quick, Prediction) else quick), np.ravel(slow)
            ),
            f"{method} differs from the plain loop" + (f" for {changed}" if changed else ""),
        )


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
