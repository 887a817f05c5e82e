"""The checks of a feature step."""

import numpy as np

from mlcore.components.left_out import GroupsLeftOutRows, RescalesColumns
from mlcore.components.protocols import is_stateless
from mlcore.dataset import Array, Dataset
from mlcore.engine.features import as_matrix
from mlcore.testing.estimators import Apply, EstimatorChecks, scikit_learn
from mlcore.testing.trial import Checks, Trial, agree, require


def _fit(trial: Trial, data: Dataset) -> Apply:
    step = trial.build(data)
    step.fit(data.X, data.y)
    return lambda X: as_matrix(step.transform(X), len(X))


def _stateless(trial: Trial, data: Dataset) -> None:
    step = trial.build(data)
    if is_stateless(step):
        step.fit(np.zeros_like(data.X[:2]), np.zeros_like(data.y[:2]))
        require(
            agree(as_matrix(step.transform(data.X), len(data)), _fit(trial, data)(data.X)),
            "it sets stateless = True, but its output depends on the rows it was fitted on",
        )


def _without(trial: Trial, data: Dataset, row: int) -> Array:
    """Every row, as the step puts it out when fitted on all but one."""
    return _fit(trial, data.take(np.arange(len(data)) != row))(data.X)


def _left_out_scaling(trial: Trial, data: Dataset) -> None:
    step = trial.build(data)
    if isinstance(step, RescalesColumns):
        shift, scale = step.left_out_scaling(data.X)
        for row in np.flatnonzero(~np.isnan(scale).any(axis=1)).tolist():
            require(
                agree((data.X - shift[row]) / scale[row], _without(trial, data, row)),
                f"left_out_scaling differs from a fit without row {row}",
            )


def _left_out_groups(trial: Trial, data: Dataset) -> None:
    step = trial.build(data)
    groups = step.left_out_groups(data.X, False) if isinstance(step, GroupsLeftOutRows) else None
    first_output: dict[int, Array] = {}
    for row, group in enumerate(() if groups is None else groups):
        output = _without(trial, data, row)
        require(
            agree(output, first_output.setdefault(group, output)),
            f"left_out_groups puts row {row} with rows whose absence gives another fit",
        )


CHECKS: Checks = {
    **EstimatorChecks(_fit).by_name(),
    "stateless": _stateless,
    "left_out_scaling": _left_out_scaling,
    "left_out_groups": _left_out_groups,
    "scikit_learn": scikit_learn,
}
