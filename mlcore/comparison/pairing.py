"""Which runs were scored on the same rows, and so can be compared."""

from collections.abc import Sequence
from pathlib import PurePath

import numpy as np

from mlcore.storage.result import Result
from mlcore.storage.scored import borrow_predictions


def same_rows(results: Sequence[Result]) -> list[list[Result]]:
    """Group finished runs so that any two in a group were scored on the same rows and splits."""
    alike: dict[tuple[str, str], list[Result]] = {}
    for result in results:
        fingerprints = result.evaluation["fingerprint"], result.data["fingerprint"]
        alike.setdefault(fingerprints, []).append(result)
    by_splits: dict[str, list[list[list[Result]]]] = {}
    for (splits, _), runs in alike.items():
        groups = by_splits.setdefault(splits, [])
        for group in groups:
            if not any(why_apart(member[0], runs[0]) for member in group):
                group.append(runs)
                break
        else:
            groups.append([runs])
    position = {result: index for index, result in enumerate(results)}
    merged = (
        sorted((run for runs in group for run in runs), key=position.__getitem__)
        for groups in by_splits.values()
        for group in groups
    )
    return sorted(merged, key=lambda group: position[group[0]])


def why_apart(first: Result, second: Result) -> str | None:
    """None for the same data and splits, or for the same rows seen in another way."""
    same_data = first.data["fingerprint"] == second.data["fingerprint"]
    if first.evaluation["fingerprint"] != second.evaluation["fingerprint"]:
        return "the data was split differently" if same_data else "the data differs"
    if same_data or (_seen_otherwise(first, second) and _same_y(first, second)):
        return None
    return (
        "the data differs"
        if first.data["classes"] == second.data["classes"]
        else "the labels differ"
    )


def _seen_otherwise(first: Result, second: Result) -> bool:
    """Other columns, or one file that was read differently, as when a later release sees dates."""
    if first.data["columns"] != second.data["columns"]:
        return True
    files = {PurePath(str(run.config["dataset"].get("path"))).name for run in (first, second)}
    return len(files) == 1 and first.data["decisions"] != second.data["decisions"]


def _same_y(first: Result, second: Result) -> bool:
    return first.data["classes"] == second.data["classes"] and np.array_equal(
        borrow_predictions(first).actual, borrow_predictions(second).actual
    )
