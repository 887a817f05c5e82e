"""Support vector machines with the models of scikit-learn's `SVC` and `SVR`."""

from typing import Any, Self

import numpy as np
from sklearn.svm import SVC, SVR

import mlcore


def _describe(model: Any) -> dict[str, Any]:
    learned = {
        "support_vectors": len(model.support_),
        "text": [f"{len(model.support_):,} support vectors, {model.kernel} kernel"],
    }
    if model.kernel == "linear":
        learned |= {"coef": model.coef_.tolist(), "intercept": model.intercept_.tolist()}
    return learned


class SupportVectorClassifier(SVC):
    def fit(self, X: mlcore.Array, y: mlcore.Array) -> Self:
        self.classes_ = np.unique(y)
        if len(self.classes_) > 1:
            super().fit(X, y)
        return self

    def predict(self, X: mlcore.Array) -> Any:
        return super().predict(X) if len(self.classes_) > 1 else self.classes_.repeat(len(X))

    def describe(self) -> dict[str, Any]:
        return _describe(self) if len(self.classes_) > 1 else {}


class SupportVectorRegressor(SVR):
    def describe(self) -> dict[str, Any]:
        return _describe(self)
