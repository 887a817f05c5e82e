"""Models that ignore the columns."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from sklearn.dummy import DummyClassifier, DummyRegressor

from mlcore import Array, LeftOut, Prediction


class MostFrequentClass(DummyClassifier):
    """The first of the most frequent classes, with the training shares as probabilities."""

    reads_categories = True

    def __init__(self) -> None:
        super().__init__(strategy="prior")

    def predict_left_out(
        self, left_out: LeftOut, variants: Sequence[Self]
    ) -> tuple[list[Prediction], Array]:
        classes, sizes = np.unique(left_out.y, return_counts=True)
        others = sizes - (left_out.y[left_out.rows, None] == classes)
        prediction = Prediction(classes[others.argmax(axis=1)], others / (len(left_out.y) - 1))
        return [prediction] * len(variants), np.zeros(len(prediction), bool)


class Mean(DummyRegressor):
    """The mean of the training targets."""

    reads_categories = True

    def __init__(self) -> None:
        super().__init__(strategy="mean")

    def predict_left_out(
        self, left_out: LeftOut, variants: Sequence[Self]
    ) -> tuple[list[Array], Array]:
        mean = left_out.y.mean()
        means = mean + (mean - left_out.y[left_out.rows]) / (len(left_out.y) - 1)
        return [means] * len(variants), np.zeros(len(means), bool)
