"""One split, for `holdout` and `swap`."""

from typing import Annotated

import numpy as np

import mlcore
from mlcore_builtin.evaluators._splitting import note_merged_parts, own_parts, shuffled
from mlcore_builtin.groups import Groups, find_groups, repeated_id

TestSize = Annotated[
    int | float | None,
    mlcore.Parameter(
        "test rows, or their fraction; unset, the dataset's own parts or 0.25", above=0
    ),
]
Shuffle = Annotated[bool, "shuffle before splitting; else the last rows are the test rows"]
Stratify = Annotated[bool, "keep each class's share equal on both sides"]

_USUAL_SIZE = 0.25


def split_once(
    data: mlcore.Dataset,
    context: mlcore.Context,
    test_size: float | None,
    shuffle: bool,
    stratify: bool,
    groups: str | None,
) -> mlcore.Evaluation:
    """Its description says only how the rows were split."""
    is_named = groups not in (None, "none")
    if test_size is None and data.has_parts and not is_named:
        if stratify or not shuffle:
            context.note(
                "shuffle and stratify have no effect on the dataset's own parts; "
                "test_size=0.25 splits the rows anew."
            )
        return in_own_parts(data, context, groups)
    if stratify and not (data.schema.classes and shuffle):
        raise mlcore.InputError("stratify=true needs a target of classes, and shuffle=true.")
    note_merged_parts(data, context)
    # Without shuffling, the order of the rows is what matters, as for a forecast.
    found = find_groups(data, context, groups) if shuffle or is_named else None
    if found:
        split = _split_groups(data, found, test_size, shuffle, stratify, context.seed)
        how = f"{'shuffled' if shuffle else 'last groups held out'}, grouped by {found}"
        return shuffled([split], how, found)
    split = _split_rows(data, context, test_size, shuffle, stratify)
    if not shuffle:
        return mlcore.Evaluation([split], "last rows held out", inner={"name": "rolling"})
    return shuffled([split], "stratified" if stratify else "shuffled", None)


def in_own_parts(
    data: mlcore.Dataset, context: mlcore.Context, groups: str | None
) -> mlcore.Evaluation:
    split = own_parts(data)
    found = repeated_id(data) if groups is None else None
    if found and (shared := np.intersect1d(found.codes[split.train], found.codes[split.test])).size:
        context.note(
            f"{len(shared):,} values of {found} occur in both the training and the test part, so "
            f"the score may be too high. {mlcore.shell_argument('groups', found.column)} splits "
            "the rows anew and keeps each together."
        )
        found = None
    return shuffled([split], "the dataset's own parts", found)


def count_test_rows(test_size: float | None, rows: int) -> int:
    size = _USUAL_SIZE if test_size is None else test_size
    count = size if isinstance(size, int) else int(np.ceil(size * rows))
    if count >= rows:
        raise _cannot_split(size, rows, "a row")
    return count


def _split_rows(
    data: mlcore.Dataset,
    context: mlcore.Context,
    test_size: float | None,
    shuffle: bool,
    stratify: bool,
) -> mlcore.Split:
    from sklearn.model_selection import train_test_split

    size = _USUAL_SIZE if test_size is None else test_size
    rows, lone, labels = np.arange(len(data)), np.arange(0), None
    if stratify:
        is_lone = np.bincount(data.y)[data.y] == 1
        if is_lone.any():
            context.note("A class with one row cannot be stratified, so that row is for training.")
        rows, lone, labels = rows[~is_lone], rows[is_lone], data.y[~is_lone]
    try:
        train, test = train_test_split(
            rows, test_size=size, random_state=context.seed, shuffle=shuffle, stratify=labels
        )
    except ValueError:
        each = "a row of every class" if stratify else "a row"
        raise _cannot_split(size, len(rows), each) from None
    return mlcore.Split(np.concatenate([train, lone]), test)


def _split_groups(
    data: mlcore.Dataset,
    groups: Groups,
    test_size: float | None,
    shuffle: bool,
    stratify: bool,
    seed: int,
) -> mlcore.Split:
    """Whole groups go to the test side, until it is as near to its size as they allow."""
    if len(groups) < 2:
        raise mlcore.InputError(f"All rows have the same value of {groups}, so none can be tested.")
    _, first_rows, sizes = np.unique(groups.codes, return_index=True, return_counts=True)
    if shuffle:
        order = np.random.RandomState(seed).permutation(len(groups))
    else:
        order = np.argsort(-first_rows)
    labels = data.y[first_rows]
    # Among few groups, chance could put all those of one class on one side.
    if stratify or (shuffle and data.schema.classes and (labels[groups.codes] == data.y).all()):
        order = order[mlcore.stratified_order(labels[order])]
    excess = np.cumsum(sizes[order])[:-1] - count_test_rows(test_size, len(data))
    is_test = np.isin(groups.codes, order[: np.abs(excess).argmin() + 1])
    return mlcore.Split(np.flatnonzero(~is_test), np.flatnonzero(is_test))


def _cannot_split(size: float, rows: int, each: str) -> mlcore.InputError:
    return mlcore.InputError(
        f"test_size={size} cannot split {rows:,} rows. Give a fraction below 1 or a number of "
        f"rows that leaves {each} on each side."
    )
