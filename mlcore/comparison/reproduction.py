"""Whether a repeated run reproduces the stored one, and what changed between them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlcore.config.settings import OPERATIONAL
from mlcore.parameters.spelling import flatten, spell
from mlcore.storage.records import DataSummary
from mlcore.storage.result import Result
from mlcore.storage.scored import borrow_predictions

_ROUNDING = 1e-9
"""As a share of the largest prediction: what another processor or BLAS may change."""
_SCORE_ROUNDING = 1e-4
"""Class scores come from solvers that stop at a tolerance."""


@dataclass(frozen=True)
class Reproduction:
    stored: Result
    repeated: Result
    difference: str | None
    """How the outcome differs; None when it reproduces."""
    changes: list[str]

    def to_dict(self) -> dict[str, Any]:
        return {
            "stored": self.stored.id,
            "id": self.repeated.id,
            "reproduces": self.difference is None,
            "difference": self.difference,
            "changes": self.changes,
        }


def check_reproduction(stored: Result, repeated: Result) -> Reproduction:
    return Reproduction(
        stored, repeated, _difference(stored, repeated), [*_changes(stored, repeated)]
    )


def _difference(stored: Result, repeated: Result) -> str | None:
    if repeated.error:
        return f"it failed{' again' if stored.error else ''}: {repeated.error}"
    if stored.error:
        return f"it finished, where the stored run failed: {stored.error}"
    old, new = borrow_predictions(stored), borrow_predictions(repeated)
    if not (np.array_equal(old.row, new.row) and np.array_equal(old.fold, new.fold)):
        return "other rows were scored"
    if not np.array_equal(old.actual, new.actual):
        return "the targets of the scored rows differ"
    if stored.data["task"] == "regression":
        tolerance = _ROUNDING * np.abs(old.predicted).max()
        differing = np.count_nonzero(np.abs(old.predicted - new.predicted) > tolerance)
    else:
        differing = np.count_nonzero(old.predicted != new.predicted)
    if not differing and old.class_scores is not None and new.class_scores is not None:
        is_same = old.class_scores.shape == new.class_scores.shape and np.allclose(
            old.class_scores, new.class_scores, rtol=_SCORE_ROUNDING, atol=_SCORE_ROUNDING
        )
        return None if is_same else "the labels are the same, but the class scores differ"
    return f"{differing:,} of {len(old):,} predictions differ" if differing else None


def _changes(stored: Result, repeated: Result) -> Iterator[str]:
    if stored.data and repeated.data and stored.data["fingerprint"] != repeated.data["fingerprint"]:
        yield f"the data: {_data_change(stored.data, repeated.data)}"
    for name, digest in stored.code.items():
        if repeated.code.get(name, digest) != digest:
            yield f"the code behind {name}"
    for package, version in stored.versions.items():
        if repeated.versions.get(package, version) != version:
            yield f"the version of {package}: {version}, now {repeated.versions[package]}"
    old, new = flatten(stored.config), flatten(repeated.config)
    # A failed run's config may still name a step that only chooses another.
    if stored.status == repeated.status:
        for key in sorted(new.keys() - old.keys() - {*OPERATIONAL}):
            yield f"the defaults: {key}={spell(new[key])} is new"
        for key in sorted(old.keys() - new.keys()):
            yield f"the parameters: {key}={spell(old[key])} no longer exists"


def _data_change(old: DataSummary, new: DataSummary) -> str:
    if old["rows"] != new["rows"]:
        return f"{old['rows']:,} rows, now {new['rows']:,}"
    altered = (f"other {key}" for key in ("columns", "classes") if old.get(key) != new.get(key))
    return next(altered, "other values")
