"""Support vector machines with the models of scikit-learn's `SVC` and `SVR`."""

from .classifier import SupportVectorClassifier
from .regressor import SupportVectorRegressor

__all__ = ["SupportVectorClassifier", "SupportVectorRegressor"]
