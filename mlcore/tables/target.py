"""Which column is the target, and whether it holds classes or numbers."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from mlcore.arrays import guess_task
from mlcore.dataset import Array, LabelType, Task
from mlcore.errors import InputError
from mlcore.tables.columns import holds_numbers, read_numbers
from mlcore.tables.table import Table, is_numeric
from mlcore.tables.units import read_amounts, unit_sign, unit_words

_ZERO_PADDED = "0[0-9]+"
_LABEL_NAME = re.compile("(?i)label|class|target|digit|y")
_MOST_CLASSES_UNASKED = 20
_LABEL_FORMS: dict[LabelType, re.Pattern[str]] = {
    "bool": re.compile("(?i)true|false"),
    "int": re.compile("0|-?[1-9][0-9]{0,17}"),
    "float": re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?"),
}


def default_target(table: Table, is_image: bool) -> str:
    """The last column; but images are often saved label first, and end in a blank corner."""
    names = list(table.columns)
    first, last = names[0], table.last if table.last in names else names[-1]
    if not is_image or _LABEL_NAME.fullmatch(last) or not holds_numbers(table, last):
        return last
    if _LABEL_NAME.fullmatch(first) or not holds_numbers(table, first):
        return first
    commonest = {name: table.columns[name].value_counts().max() for name in (first, last)}
    return first if commonest[last] > max(0.9 * len(table), commonest[first]) else last


def target_unit(table: Table, name: str) -> str:
    words = unit_words(table, name)
    return words[0] if len(words) == 1 else unit_sign(table, name)


def find_task(table: Table, name: str) -> Task:
    # A few values such as 3 stars are labels.
    if len(unit_words(table, name)) == 1 and table.columns[name].nunique() > _MOST_CLASSES_UNASKED:
        return "regression"
    if not _holds_amounts(table, name):
        labels = read_labels(table, name).dropna()
        if (distinct := labels.nunique()) > max(_MOST_CLASSES_UNASKED, len(labels) / 2):
            raise InputError(
                f"The target {name} has {distinct:,} different texts in {len(labels):,} rows. "
                "Choose another column with target=, or insist with task=classification."
            )
        return "classification"
    values = read_numbers(table, name, "task")
    return guess_task(values[~np.isnan(values)])


def read_target(table: Table, name: str, task: Task, unit: str) -> pd.Series:
    """Numbers, or labels as spelled; NaN where a row has no target."""
    if task == "regression":
        return pd.Series(read_amounts(table, name, unit))
    return read_labels(table, name)


def label_type(labels: Sequence[str]) -> LabelType:
    """The type that pandas gives these labels when it reads them from a file."""
    return next(
        (kind for kind, form in _LABEL_FORMS.items() if all(map(form.fullmatch, labels))), "text"
    )


def read_labels(table: Table, name: str) -> pd.Series:
    text = table.text(name)
    return text.mask(text.isin(table.gap_words(name, _holds_amounts(table, name))))


def join_targets(parts: Sequence[pd.Series], task: Task) -> Array:
    """The parts as one array, in which 1 and 1.0 are the same label, spelled as it came first."""
    joined = pd.concat(parts)
    if task == "regression":
        return np.asarray(joined, np.float64)
    positions, labels = pd.factorize(joined)
    first: dict[str, str] = {}
    merged = [first.setdefault(re.sub(r"^(-?\d+)[.,]0+$", r"\1", text), text) for text in labels]
    return np.asarray(np.array(merged, dtype=object)[positions])


def _holds_amounts(table: Table, name: str) -> bool:
    """Numbers, but not codes such as 01."""
    column = table.columns[name]
    is_padded = not is_numeric(column) and column.str.fullmatch(_ZERO_PADDED).any()
    return not is_padded and holds_numbers(table, name)
