"""The checks of an evaluator."""

import numpy as np

from mlcore.dataset import Dataset
from mlcore.engine.folds import as_evaluation, check_splits
from mlcore.testing.samples import respelled, writable
from mlcore.testing.trial import Checks, Trial, require


def _splits(trial: Trial, data: Dataset) -> list[tuple[list[int], list[int], bool]]:
    splits = as_evaluation(trial.build(data)).splits
    return [(split.train.tolist(), split.test.tolist(), split.scored) for split in splits]


def _inputs_unchanged(trial: Trial, data: Dataset) -> None:
    copy = writable(data)
    _splits(trial, copy)
    require(copy.fingerprint == data.fingerprint, "it changed the dataset, which other jobs share")


def _disjoint_splits(trial: Trial, data: Dataset) -> None:
    evaluation = as_evaluation(trial.build(data))
    check_splits(evaluation, len(data))
    require(
        all(len(np.unique(split.test)) == len(split.test) for split in evaluation.splits),
        "a split tests the same row twice",
    )


def _determinism(trial: Trial, data: Dataset) -> None:
    require(
        _splits(trial, data) == _splits(trial, data),
        "two calls with one seed give different splits; draw from context.seed",
    )


def _label_spelling(trial: Trial, data: Dataset) -> None:
    require(
        _splits(trial, respelled(data)) == _splits(trial, data),
        "its splits change when the classes are renamed",
    )


CHECKS: Checks = {
    "inputs_unchanged": _inputs_unchanged,
    "disjoint_splits": _disjoint_splits,
    "determinism": _determinism,
    "label_spelling": _label_spelling,
}
