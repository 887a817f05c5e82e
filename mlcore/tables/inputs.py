"""Choose a table's input columns, and say why the others are left out."""

import re
from dataclasses import dataclass, field

import numpy as np

from mlcore.dataset import Array
from mlcore.errors import InputError, listing
from mlcore.tables.columns import (
    holds_numbers,
    is_id_name,
    is_mostly_distinct,
    is_row_counter,
    read_categories,
    read_numbers,
)
from mlcore.tables.options import ColumnOptions
from mlcore.tables.table import Table

_SEVERAL_NUMBERS = re.compile(r"-?[\d.,]+\s+-?[\d.,]+(\s|$)")
_COUNTER = "a row counter"


@dataclass
class Inputs:
    values: dict[str, Array] = field(default_factory=dict)
    categories: dict[str, list[str]] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)
    """The reason for each column that is no input."""


def choose_inputs(table: Table, target: str, options: ColumnOptions) -> Inputs:
    drop, keep, categorical = (
        {table.find(column, key) for column in getattr(options, key) or ()}
        for key in ("drop", "keep", "categorical")
    )
    for name in sorted(drop & keep):
        raise InputError(f"Column {name} is in both drop and keep. Take it out of one.")
    inputs = Inputs()
    for name in table.columns:
        if name == target:
            continue
        is_kept = name in keep or name in categorical
        if name in drop or (is_id_name(name) and not is_kept):
            inputs.left_out[name] = "dropped" if name in drop else "an id"
            continue
        categories = None
        if name not in categorical and holds_numbers(table, name):
            values = read_numbers(table, name, f"read it as text with categorical={name}")
        else:
            values, categories = read_categories(table, name)
            if not is_kept:
                _refuse_unsplit(table, name, categories)
        if not is_kept and (reason := _reason_to_leave_out(table, name, values, categories)):
            inputs.left_out[name] = reason
            continue
        inputs.values[name] = values
        if categories is not None:
            inputs.categories[name] = categories
    if not inputs.values:
        _use_counters(table, target, inputs)
    return inputs


def _reason_to_leave_out(
    table: Table, name: str, values: Array, categories: list[str] | None
) -> str | None:
    if np.isnan(values[0]) and np.isnan(values).all():
        return "empty"
    if categories is None:
        return _COUNTER if is_row_counter(table, name, values) else None
    return "mostly distinct text" if is_mostly_distinct(values, categories) else None


def _refuse_unsplit(table: Table, name: str, categories: list[str]) -> None:
    """Several numbers in every cell of a nameless column mean that the separator is another."""
    is_nameless = not table.has_header or _SEVERAL_NUMBERS.match(name)
    if is_nameless and categories and all(map(_SEVERAL_NUMBERS.match, categories)):
        problem = f"holds several numbers. Give sep=space, or drop={name} if that is right."
        raise table.cell_error(name, 0, problem)


def _use_counters(table: Table, target: str, inputs: Inputs) -> None:
    """With nothing else to learn from, 1, 2, 3 is a measurement such as the day."""
    for name in [name for name, reason in inputs.left_out.items() if reason == _COUNTER]:
        inputs.values[name] = read_numbers(table, name)
        del inputs.left_out[name]
    if not inputs.values:
        reasons = listing(f"{name} ({reason})" for name, reason in inputs.left_out.items())
        fix = f"Left out: {reasons}; keep= uses one." if reasons else "Is sep= needed?"
        raise InputError(f"{table.source} has no input column beside the target {target}. {fix}")
