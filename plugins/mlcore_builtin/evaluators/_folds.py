"""Shuffled folds, for `kfold` and `curve`."""

import warnings

import numpy as np

import mlcore
from mlcore_builtin.evaluators._splitting import note_merged_parts, refuse_too_many_splits, shuffled
from mlcore_builtin.groups import Groups


def split_in_folds(
    data: mlcore.Dataset, context: mlcore.Context, folds: int, repeats: int, groups: Groups | None
) -> mlcore.Evaluation:
    """Stratified where the classes allow it."""
    from sklearn.model_selection import GroupKFold, KFold, StratifiedGroupKFold, StratifiedKFold

    note_merged_parts(data, context)
    units = len(groups or data)
    if folds > units:
        what = f"values of {groups}" if groups else "rows"
        raise mlcore.InputError(f"folds={folds} is more than the {units:,} {what}; lower it.")
    refuse_too_many_splits(folds * repeats, data, "Lower folds or repeats.")
    stratified = bool(data.schema.classes) and np.bincount(data.y).max() >= folds
    if groups:
        splitter = StratifiedGroupKFold if stratified else GroupKFold
    else:
        splitter = StratifiedKFold if stratified else KFold
    # One generator for all repeats gives the splits of scikit-learn's Repeated* splitters.
    random = np.random.RandomState(context.seed)
    with warnings.catch_warnings():
        # A class with fewer rows than folds is simply absent from some test folds.
        warnings.filterwarnings("ignore", "The least populated class|The number of unique classes")
        splits = [
            mlcore.Split(train, test)
            for _ in range(repeats)
            for train, test in splitter(folds, shuffle=True, random_state=random).split(
                data.y, data.y, groups.codes if groups else None
            )
            if len(test)
        ]
    description = f"{folds} {'stratified' if stratified else 'shuffled'} folds"
    description += f", grouped by {groups}" if groups else ""
    description += f", repeated {repeats} times" if repeats > 1 else ""
    return shuffled(splits, description, groups, folds)
