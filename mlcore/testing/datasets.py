"""The checks of a dataset."""

from pathlib import Path

import numpy as np

from mlcore.components.context import Context
from mlcore.data.loading import as_dataset
from mlcore.dataset import Dataset
from mlcore.parameters.annotations import alternatives
from mlcore.testing.trial import Checks, Trial, require


def _load(trial: Trial) -> Dataset:
    return as_dataset(trial.build(None), Context(trial.registry))


def _inputs_unchanged(trial: Trial, _: None) -> None:
    values = trial.component.check(trial.parameters)
    settings = trial.component.settings.values()
    paths = [values[s.name] for s in settings if Path in alternatives(s.annotation)]
    roots = [Path(path) for path in paths if isinstance(path, str)]
    files = [file for root in roots for file in (root, *root.rglob("*")) if file.is_file()]
    before = [file.read_bytes() for file in files]
    _load(trial)
    for file, content in zip(files, before, strict=True):
        require(file.is_file() and file.read_bytes() == content, f"it changed {file}")


def _structure(trial: Trial, _: None) -> None:
    data = _load(trial)
    schema, rows = data.schema, len(data)
    require(
        data.X.shape == (rows, len(schema.columns))
        and len(np.unique(data.rows)) == len(data.is_test) == rows
        and (not schema.classes or np.isin(data.y, range(len(schema.classes))).all()),
        "X, y, rows and the schema do not fit together; build it with mlcore.make_dataset",
    )


def _determinism(trial: Trial, _: None) -> None:
    require(
        _load(trial).fingerprint == _load(trial).fingerprint,
        "two loads with one seed differ; draw from context.seed",
    )


def _label_spelling(trial: Trial, _: None) -> None:
    first_spelling: dict[str, str] = {}
    for label in _load(trial).schema.classes:
        other = first_spelling.setdefault(label.strip().casefold(), label)
        require(other == label, f"the labels {other!r} and {label!r} look like one class")


def _disjoint_parts(trial: Trial, _: None) -> None:
    data = _load(trial)
    if data.has_parts:
        trained = {row.tobytes() for row in data.X[~data.is_test]}
        require(
            not all(row.tobytes() in trained for row in data.X[data.is_test]),
            "every row of its test part is also in its training part",
        )


CHECKS: Checks = {
    "inputs_unchanged": _inputs_unchanged,
    "structure": _structure,
    "determinism": _determinism,
    "label_spelling": _label_spelling,
    "disjoint_parts": _disjoint_parts,
}
