"""Choose a table's input columns and their kinds, and say why the others are left out."""

import re
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from mlcore.dataset import Array
from mlcore.errors import InputError, listing
from mlcore.parameters.spelling import shell_argument
from mlcore.tables.columns import (
    holds_codes,
    holds_numbers,
    is_free_text,
    is_id_name,
    is_mostly_distinct,
    is_row_counter,
    read_categories,
    read_numbers,
    read_texts,
)
from mlcore.tables.dates import holds_dates, read_dates
from mlcore.tables.options import ColumnOptions, is_decided
from mlcore.tables.table import Table
from mlcore.tables.units import first_word, read_amounts, unit_sign, unit_words

DROPPED, NOT_CHOSEN, COUNTER = "dropped", "not among the inputs", "a row counter"
_SEVERAL_NUMBERS = re.compile(r"-?[\d.,]+\s+-?[\d.,]+(\s|$)")
_KINDS = ("categorical", "dates", "text", "units")


@dataclass
class Inputs:
    values: dict[str, Array] = field(default_factory=dict)
    categories: dict[str, list[str]] = field(default_factory=dict)
    texts: list[str] = field(default_factory=list)
    dates: dict[str, bool | None] = field(default_factory=dict)
    """For each column of dates, whether the day comes first, where that matters."""
    units: dict[str, str] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)
    """The reason for each column that is no input."""
    notes: list[str] = field(default_factory=list)


def choose_inputs(table: Table, target: str, options: ColumnOptions) -> Inputs:
    named = {
        key: {table.find(column, key) for column in getattr(options, key) or ()}
        for key in ("drop", "keep", "inputs", *_KINDS)
    }
    for one, other in [("drop", "keep"), ("drop", "inputs"), *combinations(_KINDS, 2)]:
        for name in sorted(named[one] & named[other]):
            raise InputError(f"Column {name} is in both {one} and {other}. Take it out of one.")
    if target in named["inputs"]:
        raise InputError(
            f"Column {target} is the target, so it cannot be among the inputs. Take it out, or "
            "name the column to predict with target=."
        )
    kinds = {name: kind for kind in _KINDS for name in named[kind]}
    kept = {*kinds, *named["keep"], *named["inputs"]}
    inputs = Inputs()
    for name in table.columns:
        if name == target:
            continue
        if name in named["drop"]:
            inputs.left_out[name] = DROPPED
        elif options.inputs is not None and name not in named["inputs"] | named["keep"]:
            inputs.left_out[name] = NOT_CHOSEN
        elif is_id_name(name) and name not in kept:
            inputs.left_out[name] = "an id"
        else:
            _add_column(inputs, table, name, kinds.get(name), name in kept, options)
    if not inputs.values:
        _use_counters(table, target, inputs)
    return inputs


def _add_column(
    inputs: Inputs, table: Table, name: str, kind: str | None, is_kept: bool, options: ColumnOptions
) -> None:
    if kind == "dates" or (not kind and is_decided(options.dates) and holds_dates(table, name)):
        dates = read_dates(table, name)
        inputs.values[name], inputs.dates[name] = dates.days, dates.day_first
        return
    words = unit_words(table, name) if not kind and is_decided(options.units) else []
    word = words[0] if len(words) == 1 else ""
    if kind == "units":
        word = first_word(table, name)
    is_amount = not kind and holds_numbers(table, name) and not holds_codes(table, name)
    if word or kind == "units" or is_amount:
        unit = word or unit_sign(table, name)
        values = read_amounts(table, name, unit or None, "categorical")
        if not is_kept and _is_empty(values):
            inputs.left_out[name] = "empty"
        elif not is_kept and not unit and is_row_counter(table, name, values):
            inputs.left_out[name] = COUNTER
        else:
            inputs.values[name] = values
            if unit:
                inputs.units[name] = unit
        return

    values, categories = read_categories(table, name)
    if not is_kept:
        _refuse_unsplit(table, name, categories)
    if words:
        inputs.notes.append(
            f"Column {name} mixes the units {listing(words, 4)}, so it is not read as numbers. "
            "Convert it to one unit if it is an amount."
        )
    is_guess = not kind and name not in table.nominal and is_decided(options.text)
    if kind == "text" or (is_guess and is_free_text(name, values, categories)):
        inputs.values[name], inputs.categories[name] = read_texts(table, name)
        inputs.texts.append(name)
    elif not is_kept and _is_empty(values):
        inputs.left_out[name] = "empty"
    elif not is_kept and is_mostly_distinct(values, categories):
        inputs.left_out[name] = "mostly distinct text"
    else:
        inputs.values[name], inputs.categories[name] = values, categories


def _is_empty(values: Array) -> bool:
    return bool(np.isnan(values[0]) and np.isnan(values).all())


def _refuse_unsplit(table: Table, name: str, categories: list[str]) -> None:
    """Several numbers in every cell of a nameless column mean that the separator is another."""
    is_nameless = not table.has_header or _SEVERAL_NUMBERS.match(name)
    if is_nameless and categories and all(map(_SEVERAL_NUMBERS.match, categories)):
        drop = shell_argument("drop", name)
        raise table.cell_error(
            name, 0, f"holds several numbers. Give sep=space, or {drop} if that is right."
        )


def _use_counters(table: Table, target: str, inputs: Inputs) -> None:
    """With nothing else to learn from, 1, 2, 3 is a measurement such as the day."""
    for name in [name for name, reason in inputs.left_out.items() if reason == COUNTER]:
        inputs.values[name] = read_numbers(table, name)
        del inputs.left_out[name]
    if not inputs.values:
        reasons = listing(f"{name} ({reason})" for name, reason in inputs.left_out.items())
        fix = f"Left out: {reasons}. keep=NAME uses one, and text=NAME reads it as free text."
        raise InputError(
            f"{table.source} has no input column beside the target {target}. "
            f"{fix if reasons else 'Is sep= needed?'}"
        )
