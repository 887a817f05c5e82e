"""The data of an experiment, and what is known about its columns."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mlcore.errors import InputError, suggest

Array: TypeAlias = NDArray[Any]
Task: TypeAlias = Literal["classification", "regression"]
ColumnKind: TypeAlias = Literal["number", "category", "date", "text"]
LabelType: TypeAlias = Literal["text", "int", "float", "bool"]
Role: TypeAlias = Literal[
    "value", "category", "gap", "elapsed", "calendar", "text", "derived", "unitless"
]

MILLISECONDS_A_DAY = 86_400_000

_FINGERPRINTED = (
    *("task", "columns", "classes", "target", "positive", "categories"),
    *("image_shape", "image_scale", "mixed_units"),
)


@dataclass(frozen=True)
class Origin:
    """Where a column of a model's input came from: it holds `(source - shift) / scale`.

    | `role` | The source is |
    |---|---|
    | `value` | the user's column itself, perhaps with its gaps filled |
    | `category` | 1 where the column holds `category` (None for the rare ones together), else 0 |
    | `gap` | 1 where the column has a gap, else 0 |
    | `elapsed` | a date, as days since the start of 1970 |
    | `calendar` | a part of a date, such as its month |
    | `text` | one of the numbers that stand for a text |
    | `derived` | something that a feature step computed |
    | `unitless` | some other number that needs no scaling |

    `column` is None where no single column of the user's is the source.
    """

    column: str | None
    role: Role = "value"
    category: str | None = None
    shift: float = 0.0
    scale: float = 1.0

    @property
    def has_unit(self) -> bool:
        """Whether scaling applies; encoding gives the other columns a scale that suits them."""
        return self.role in ("value", "elapsed", "derived")

    def rescaled(self, shift: float, scale: float) -> Self:
        """The origin of `(this column - shift) / scale`."""
        if (shift, scale) == (0, 1):
            return self
        return replace(self, shift=self.shift + shift * self.scale, scale=self.scale * scale)


@dataclass(frozen=True)
class Schema:
    """What a component may know about the data without seeing a row."""

    task: Task = "classification"
    columns: tuple[str, ...] = ()
    """One name a column; empty when a component is built without a dataset."""
    classes: tuple[str, ...] = ()
    """Labels in order. A model is given, and predicts, positions in this tuple."""
    target: str = "target"
    positive: str | None = None
    """The label that `select.positive` set against the rest."""
    categories: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The values of each categorical column, whose cells hold positions in that tuple."""
    image_shape: tuple[int, int] | None = None
    image_scale: float | None = None
    """The span of a pixel when the format fixes it: 256 for 8-bit images."""
    mixed_units: bool = False
    """Whether columns differ in unit, so that distances need scaling."""
    dates: tuple[str, ...] = ()
    """The columns of dates or times, whose cells hold days since the start of 1970."""
    texts: tuple[str, ...] = ()
    """The columns of free text. They are among `categories` too, which holds their texts."""
    positive_class: str | None = None
    """Of two classes, the one that sensitivity, a threshold and an effect refer to."""
    label_type: LabelType = "text"
    """The type that the labels had; predictions in Python come back in it."""
    origins: tuple[Origin, ...] = ()
    """One a column, once encoding or a feature step has changed any. Read them with `origin`."""

    def origin(self, position: int) -> Origin:
        """How the column at this position relates to the user's own."""
        return self.origins[position] if self.origins else Origin(self.columns[position])

    def unitless_positions(self) -> tuple[int, ...]:
        """The columns that scaling leaves alone, such as the 0s and 1s of a category."""
        return tuple(i for i, origin in enumerate(self.origins) if not origin.has_unit)

    def without_texts(self) -> Self:
        """Less the cells of free text, which a saved model has no need to carry."""
        return replace(self, categories={**self.categories, **dict.fromkeys(self.texts, ())})

    def kind(self, column: str) -> ColumnKind:
        if column in self.texts:
            return "text"
        if column in self.dates:
            return "date"
        return "category" if column in self.categories else "number"

    def identity(self) -> dict[str, Any]:
        """The fields that a fingerprint covers.

        Stored runs are matched by fingerprint, so these names and their order never change. A new
        field joins only where it differs from its default.
        """
        later = [name for name in ("dates", "texts") if getattr(self, name)]
        return {name: getattr(self, name) for name in (*_FINGERPRINTED, *later)}

    def column_index(self, column: str | int, key: str = "column") -> int:
        """Find a column by name or by position (`406` or `x406`); `key` names it in errors."""
        text = str(column)
        if text in self.columns:
            return self.columns.index(text)
        position = text.removeprefix("x")
        if position.isdecimal() and (not self.columns or int(position) < len(self.columns)):
            return int(position)
        raise InputError(f"{key}: there is no column {text!r}. {suggest(text, self.columns)}")

    def labels(self, y: Array) -> Array:
        """Positions in `classes` as their texts; numbers as they are."""
        return np.array(self.classes, dtype=object)[y] if self.classes else y

    def class_index(self, label: str, key: str = "label") -> int:
        """Find a class by its text; `key` names it in errors."""
        if label not in self.classes:
            raise InputError(f"{key}: there is no label {label!r}. {suggest(label, self.classes)}")
        return self.classes.index(label)


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows of numbers with a target each. Build one with `make_dataset`."""

    X: Array
    """Shape (rows, columns), read-only, in any real dtype; NaN marks a gap."""
    y: Array
    """Positions in `schema.classes`, or float64 values for regression."""
    schema: Schema
    rows: Array
    """Each row's position in the dataset as loaded."""
    is_test: Array
    """Which rows the dataset itself sets aside for testing."""
    unused: Mapping[str, Array] = field(default_factory=dict)
    """Columns that are no input, such as identifiers; they can still group rows."""
    decisions: tuple[str, ...] = ()
    """How the source was read, printed with every run."""
    notes: tuple[str, ...] = ()
    """What the user should know before trusting a score."""
    ids: tuple[str, ...] = ()
    """The unused columns that look like identifiers; one that repeats keeps its rows together."""

    def __len__(self) -> int:
        return len(self.y)

    @property
    def has_parts(self) -> bool:
        """Whether rows of both the dataset's own training and test parts are present."""
        return bool(self.is_test.any() and not self.is_test.all())

    @cached_property
    def has_gaps(self) -> bool:
        return self.X.dtype.kind == "f" and bool(np.isnan(self.X.min()))

    @cached_property
    def fingerprint(self) -> str:
        """A digest of everything here that can change a result."""
        digest = hashlib.sha256(json.dumps([self.schema.identity(), self.X.dtype.str]).encode())
        for array in (self.X, self.y, self.rows, self.is_test):
            digest.update(np.ascontiguousarray(array).data)
        # Unused columns count because an evaluator may group rows by them.
        for values in self.unused.values():
            is_text = values.dtype == object
            digest.update(repr(values.tolist()).encode() if is_text else values.tobytes())
        return digest.hexdigest()[:32]

    def labels(self, y: Array) -> Array:
        """Targets or predictions as the user knows them: label texts, or the numbers."""
        return self.schema.labels(y)

    def column_name(self, column: str | int, key: str = "column") -> str:
        """Find an input or unused column by name, or an input by position; `key` is for errors."""
        text, names = str(column), (*self.schema.columns, *self.unused)
        if text in names:
            return text
        if text.removeprefix("x").isdecimal():
            return self.schema.columns[self.schema.column_index(column, key)]
        raise InputError(f"{key}: there is no column {text!r}. {suggest(text, names)}")

    def column(self, column: str | int, key: str = "column") -> Array:
        """The cells of any column that `column_name` finds, as the user knows them.

        They are numbers with NaN for a gap, texts with None, or `datetime64` with NaT.
        """
        name = self.column_name(column, key)
        if name in self.unused:
            return self.unused[name]
        values = self.X[:, self.schema.columns.index(name)]
        if name in self.schema.dates:
            return as_datetimes(values)
        if name in self.schema.categories:
            texts = np.array([*self.schema.categories[name], None], dtype=object)
            return texts[np.where(np.isnan(values), len(texts) - 1, values).astype(np.intp)]
        return values

    def take(self, keep: Array) -> Self:
        """The rows chosen by a mask or by positions, with the schema unchanged."""
        return replace(
            self,
            X=read_only(self.X[keep]),
            y=read_only(self.y[keep]),
            rows=self.rows[keep],
            is_test=self.is_test[keep],
            unused={name: values[keep] for name, values in self.unused.items()},
        )

    def with_notes(self, notes: Sequence[str]) -> Self:
        return replace(self, notes=(*self.notes, *notes)) if notes else self

    def without(self, columns: Sequence[str]) -> Self:
        """The same rows with the named input columns moved to `unused`."""
        names = self.schema.columns
        kept = [i for i, name in enumerate(names) if name not in columns]
        if len(kept) == len(names):
            return self
        if not kept:
            raise InputError(f"No input column is left without {', '.join(columns)}.")
        moved = {name: self.column(name) for name in names if name in columns}
        schema = replace(
            self.schema,
            columns=tuple(names[i] for i in kept),
            categories={c: v for c, v in self.schema.categories.items() if c not in columns},
            dates=tuple(name for name in self.schema.dates if name not in columns),
            texts=tuple(name for name in self.schema.texts if name not in columns),
            origins=tuple(self.schema.origins[i] for i in kept) if self.schema.origins else (),
            image_shape=None,
        )
        X = read_only(self.X.take(kept, axis=1))
        return replace(self, X=X, schema=schema, unused={**self.unused, **moved})


def describe_target(schema: Schema) -> str:
    """What the target holds, for a message: "3 classes" or "numbers"."""
    return f"{len(schema.classes):,} classes" if schema.classes else "numbers"


def as_datetimes(days: Array) -> Array:
    """Days since the start of 1970 as `datetime64`, rounded so that 1:00 is never 0:59:59.999."""
    return np.round(days.astype(np.float64) * MILLISECONDS_A_DAY).astype("datetime64[ms]")


def read_only(array: Array) -> Array:
    """A view that cannot be written, so that no job can change the data of the next."""
    view = array.view()
    view.flags.writeable = False
    return view


def default_columns(width: int) -> tuple[str, ...]:
    return tuple(f"x{i}" for i in range(width))
