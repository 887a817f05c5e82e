"""`select`: narrow any dataset to a part, a sample and some classes."""

from dataclasses import replace
from typing import Annotated, Literal

import numpy as np

from mlcore.components.context import Context
from mlcore.components.declaration import Component
from mlcore.dataset import Array, Dataset, read_only
from mlcore.errors import InputError
from mlcore.labels import positive_label, sort_labels
from mlcore.parameters.parameter import Parameter


def select(
    data: Dataset,
    context: Context,
    part: Annotated[Literal["all", "train", "test"], "one of the dataset's own parts"] = "all",
    take: Annotated[
        int | float | None, Parameter("a row count, or a fraction, of each part", above=0)
    ] = None,
    sample: Annotated[Literal["random", "first", "stratified"], "which rows to take"] = "random",
    classes: Annotated[list[str] | None, "the labels to keep"] = None,
    positive: Annotated[str | None, "one label to set against the rest"] = None,
) -> Dataset:
    """Narrow the dataset, in the order of these parameters; rows keep their order."""
    schema = data.schema
    by_class = {"classes": classes, "positive": positive, "sample": sample == "stratified" or None}
    for key, value in by_class.items():
        if value is not None and schema.task == "regression":
            raise InputError(f"select.{key} needs classes, but {schema.target} holds numbers.")

    keep = _part(data, part)
    if take is not None:
        keep = _sample_parts(data, keep, take, sample, np.random.RandomState(context.seed))
    if classes is not None:
        wanted = [schema.class_index(label, "classes") for label in classes]
        keep = keep[np.isin(data.y[keep], wanted)]
    if len(keep) == 0:
        raise InputError("The selection leaves no rows. Raise take, or name more classes.")
    if len(keep) < len(data):
        data = data.take(keep)
    if schema.task == "regression":
        return data
    data = _relabel(data, schema.classes)
    if positive is not None:
        data = _against_rest(data, positive)
    positive = positive or positive_label(data.schema.classes, np.bincount(data.y).tolist())
    return replace(data, schema=replace(data.schema, positive_class=positive))


def _part(data: Dataset, part: str) -> Array:
    if part == "all":
        return np.arange(len(data))
    if not data.has_parts:
        raise InputError(f"part={part}: this dataset has no parts of its own; use part=all.")
    return np.flatnonzero(data.is_test == (part == "test"))


def _sample_parts(
    data: Dataset, keep: Array, take: float, sample: str, random: np.random.RandomState
) -> Array:
    if isinstance(take, float) and take > 1:
        raise InputError(f"take={take}: give a fraction up to 1.0, or a whole number of rows.")
    taken = []
    for in_test in (False, True):
        rows = keep[data.is_test[keep] == in_test]
        count = round(take * len(rows)) if isinstance(take, float) else min(int(take), len(rows))
        if sample != "first":
            rows = random.permutation(rows)
        if sample == "stratified":
            rows = rows[stratified_order(data.y[rows])]
        taken.append(rows[:count])
    return np.sort(np.concatenate(taken))


def stratified_order(y: Array) -> Array:
    """An order of rows whose every prefix holds the classes in nearly their overall shares."""
    _, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
    by_class = np.argsort(codes, kind="stable")
    rank = np.empty(len(y))
    rank[by_class] = np.arange(len(y)) - np.repeat(np.cumsum(counts) - counts, counts)
    return np.argsort((rank + 0.5) / counts[codes], kind="stable")


def _against_rest(data: Dataset, positive: str) -> Dataset:
    data.schema.class_index(positive, "positive")
    rest = "others" if positive == "rest" else "rest"
    data = _relabel(data, tuple(c if c == positive else rest for c in data.schema.classes))
    return replace(data, schema=replace(data.schema, positive=positive))


def _relabel(data: Dataset, names: tuple[str, ...]) -> Dataset:
    """Give class i the label `names[i]`, and renumber the labels that still have rows."""
    classes = sort_labels(names[code] for code in np.flatnonzero(np.bincount(data.y)))
    if classes == names:
        return data
    position = {label: code for code, label in enumerate(classes)}
    y = np.array([position.get(name, -1) for name in names])[data.y]
    return replace(data, y=read_only(y), schema=replace(data.schema, classes=classes))


SELECT = Component("select", "select", select)
