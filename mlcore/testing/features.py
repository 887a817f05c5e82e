"""The checks of a feature step."""

import numpy as np

from mlcore.components.protocols import is_stateless
from mlcore.dataset import Dataset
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


CHECKS: Checks = {
    **EstimatorChecks(_fit).by_name(),
    "stateless": _stateless,
    "scikit_learn": scikit_learn,
}
