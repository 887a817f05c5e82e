"""The two ways of splitting that the evaluators build on."""

import warnings
from typing import Annotated, Any

import numpy as np

import mlcore

TestSize = Annotated[
    int | float | None,
    mlcore.Parameter(
        "test rows, or their fraction; unset, the dataset's own parts or 0.25", above=0
    ),
]
Shuffle = Annotated[bool, "shuffle before splitting; else the last rows are the test rows"]
Stratify = Annotated[bool, "keep each class's share equal on both sides"]
FoldCount = Annotated[int, mlcore.Parameter("number of folds", minimum=2, maximum=1000)]
Groups = Annotated[str | None, "a column whose rows of equal value stay in one fold"]


def own_parts(data: mlcore.Dataset) -> mlcore.Split:
    return mlcore.Split(np.flatnonzero(~data.is_test), np.flatnonzero(data.is_test))


def note_merged_parts(data: mlcore.Dataset, context: mlcore.Context) -> None:
    if data.has_parts:
        context.note("The dataset's own train and test parts were merged, then split anew.")


def split_once(
    data: mlcore.Dataset,
    context: mlcore.Context,
    test_size: float | None,
    shuffle: bool,
    stratify: bool,
) -> tuple[mlcore.Split, str]:
    """One split, and its description."""
    if test_size is None and data.has_parts:
        if stratify or not shuffle:
            context.note(
                "shuffle and stratify have no effect on the dataset's own parts; "
                "test_size=0.25 splits the rows anew."
            )
        return own_parts(data), "the dataset's own parts"
    from sklearn.model_selection import train_test_split

    note_merged_parts(data, context)
    size = 0.25 if test_size is None else test_size
    rows, lone, labels = np.arange(len(data)), np.arange(0), None
    if stratify:
        if not (data.schema.classes and shuffle):
            raise mlcore.InputError("stratify=true needs a target of classes, and shuffle=true.")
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
        raise mlcore.InputError(
            f"test_size={size} cannot split {len(rows):,} rows. Give a fraction below 1 or a "
            f"number of rows that leaves {each} on each side."
        ) from None
    how = "stratified" if stratify else "shuffled" if shuffle else "last rows held out"
    return mlcore.Split(np.concatenate([train, lone]), test), how


def split_in_folds(
    data: mlcore.Dataset, context: mlcore.Context, folds: int, repeats: int, groups: str | None
) -> mlcore.Evaluation:
    """Shuffled folds, stratified where the classes allow it."""
    from sklearn import model_selection

    note_merged_parts(data, context)
    column, membership = (None, None) if groups is None else _group_codes(data, groups)
    units = len(data) if membership is None else int(membership.max()) + 1
    if folds > units:
        what = "rows" if column is None else f"values of {column}"
        raise mlcore.InputError(f"folds={folds} is more than the {units:,} {what}; lower it.")
    stratified = bool(data.schema.classes) and np.bincount(data.y).max() >= folds
    splitter: Any = {
        (False, False): model_selection.KFold,
        (True, False): model_selection.StratifiedKFold,
        (False, True): model_selection.GroupKFold,
        (True, True): model_selection.StratifiedGroupKFold,
    }[bool(stratified), column is not None]
    # One generator for all repeats gives the splits of scikit-learn's Repeated* splitters.
    random = np.random.RandomState(context.seed)
    with warnings.catch_warnings():
        # A class with fewer rows than folds is simply absent from some test folds.
        warnings.filterwarnings("ignore", "The least populated class|The number of unique classes")
        splits = [
            mlcore.Split(train, test)
            for _ in range(repeats)
            for train, test in splitter(folds, shuffle=True, random_state=random).split(
                data.y, data.y, membership
            )
            if len(test)
        ]
    description = f"{folds} {'stratified' if stratified else 'shuffled'} folds"
    description += f", grouped by {column}" if column else ""
    description += f", repeated {repeats} times" if repeats > 1 else ""
    hidden = (column,) if column else ()
    return mlcore.Evaluation(
        splits, description, hidden_columns=hidden, grouped=bool(column), groups=membership
    )


def _group_codes(data: mlcore.Dataset, groups: str) -> tuple[str, mlcore.Array]:
    import pandas as pd

    if groups in data.unused:
        name, values = groups, data.unused[groups]
    else:
        position = data.schema.column_index(groups, "groups")
        name, values = data.schema.columns[position], data.X[:, position]
    codes, _ = pd.factorize(values, sort=True)
    if codes.min() < 0:
        row = data.rows[codes.argmin()]
        raise mlcore.InputError(f"groups={groups}: row {row} has no value, so it has no group.")
    return name, codes
