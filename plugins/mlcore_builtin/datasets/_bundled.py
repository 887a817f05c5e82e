"""The small datasets that ship inside scikit-learn."""

from typing import Any

import mlcore


def from_bunch(bunch: Any, **described: Any) -> mlcore.Dataset:
    """A `Dataset` from a scikit-learn loader's result, with its classes by name."""
    described.setdefault("columns", bunch.feature_names)
    if "target_names" not in bunch:
        return mlcore.make_dataset(bunch.data, bunch.target, task="regression", **described)
    labels = bunch.target_names[bunch.target]
    return mlcore.make_dataset(bunch.data, labels, task="classification", **described)
