"""Turn a table into plain numbers, each column by its kind, learning from training rows only.

Saved models name this module as the home of `TableEncoder`.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Self

import numpy as np

from mlcore.dataset import Array, Origin, Schema
from mlcore.encoding.categories import MANY_CATEGORIES, Codes, OneHot, TargetMeans
from mlcore.encoding.column import ColumnEncoder
from mlcore.encoding.dates import CalendarParts, CalendarWaves
from mlcore.encoding.left_out import left_out_groups
from mlcore.encoding.texts import Terms
from mlcore.errors import InputError

MOST_CELLS = 250_000_000


class TableEncoder:
    """Encode every column in its place, and describe the result in `schema_`.

    A number, or a date's elapsed days, stays as it is, with the training median for a gap. Any
    column with gaps in the training rows gets an indicator of them. With `keeps_codes`, gaps and
    up to `max_categories` category codes pass through, for a model that reads them itself.
    `whole_dates` chooses `CalendarParts` over `CalendarWaves`.
    """

    def __init__(
        self,
        schema: Schema,
        keeps_codes: bool = False,
        max_categories: int | None = None,
        whole_dates: bool = False,
        fills_gaps: bool = True,
    ) -> None:
        self.schema = schema
        self.keeps_codes = keeps_codes
        self.max_categories = max_categories
        self.whole_dates = whole_dates
        self.fills_gaps = fills_gaps and not keeps_codes

    def fit(self, X: Array, y: Array | None = None) -> Self:
        self._fit(X, y)
        return self

    def fit_transform(self, X: Array, y: Array | None = None) -> Array:
        """Unlike `transform`, this keeps each row's own target out of what it is encoded as."""
        return self._assemble(X, self._fit(X, y))

    def transform(self, X: Array) -> Array:
        blocks = [
            encoder.transform(X[:, position], self._texts(position))
            for position, _, encoder in self.encoders_
        ]
        return self._assemble(X, blocks)

    def left_out_groups(self, X: Array, span_only: bool) -> Array | None:
        # With its indicator beside it, a gap's fill adds nothing to the span of the columns.
        fill_matters = not span_only or bool(self.schema.image_shape)
        most = min(MANY_CATEGORIES, self.max_categories or MANY_CATEGORIES)
        return left_out_groups(X, self.schema, most, fill_matters)

    def _fit(self, X: Array, y: Array | None) -> list[Array]:
        """Lay out the output, and return the block that each of `encoders_` makes of `X`."""
        schema = self.schema
        # An image stays an image, so its gaps are only filled.
        marks_gaps = not (self.keeps_codes or schema.image_shape)
        is_marked = np.asarray(np.isnan(X).any(axis=0)) & marks_gaps
        # Each of these three holds a position in the input, and where it goes in the output.
        numbers, gaps = [], []
        self.encoders_: list[tuple[int, int, ColumnEncoder]] = []
        blocks: list[Array] = []
        columns: list[tuple[str, Origin]] = []
        for position, name in enumerate(schema.columns):
            values, kind = X[:, position], schema.kind(name)
            if kind in ("number", "date"):
                numbers.append((position, len(columns)))
                columns.append((name, Origin(name, "elapsed" if kind == "date" else "value")))
            for encoder in self._encoders(name, values, y):
                blocks.append(encoder.fit_transform(values, self._texts(position)))
                self.encoders_.append((position, len(columns), encoder))
                columns += encoder.columns(name, self._texts(position))
            if is_marked[position]:
                gaps.append((position, len(columns)))
                columns.append((f"{name} is missing", Origin(name, "gap")))
            if len(X) * len(columns) > MOST_CELLS:
                raise InputError(
                    f"Encoding the columns up to {name} would make {len(columns):,} columns of "
                    f"{len(X):,} rows; the limit is {MOST_CELLS:,} cells. Use fewer rows with "
                    "take=, or fewer columns with drop=."
                )
        self.numbers_, self.gaps_, self.width_ = _pairs(numbers), _pairs(gaps), len(columns)
        self.fill_ = _medians(X[:, self.numbers_[0]]) if self.fills_gaps else None
        names, origins = zip(*columns, strict=True)
        coded = {name: schema.categories[name] for name in names if name in schema.categories}
        self.schema_ = replace(
            schema, columns=names, origins=origins, categories=coded, dates=(), texts=()
        )
        return blocks

    def _encoders(self, name: str, values: Array, y: Array | None) -> Iterator[ColumnEncoder]:
        kind = self.schema.kind(name)
        if kind == "date":
            yield CalendarParts(self.keeps_codes) if self.whole_dates else CalendarWaves()
        elif kind == "text":
            yield Terms("words")
        elif kind == "category":
            yield Codes(self.max_categories) if self.keeps_codes else OneHot()
            is_bounded = not self.keeps_codes or self.max_categories is not None
            could_be_many = is_bounded and len(self.schema.categories[name]) > MANY_CATEGORIES
            if could_be_many and len(np.unique(values[~np.isnan(values)])) > MANY_CATEGORIES:
                yield Terms("spelling")
                if y is not None:
                    yield TargetMeans(y, self.schema.classes)

    def _texts(self, position: int) -> tuple[str, ...]:
        return self.schema.categories.get(self.schema.columns[position], ())

    def _assemble(self, X: Array, blocks: list[Array]) -> Array:
        numbers = X[:, self.numbers_[0]]
        if self.fill_ is not None:
            numbers = np.where(np.isnan(numbers), self.fill_, numbers)
        # Columns are written as the rows of the transpose, which is several times quicker.
        encoded = np.empty((self.width_, len(X)))
        encoded[self.numbers_[1]] = numbers.T
        encoded[self.gaps_[1]] = np.isnan(X[:, self.gaps_[0]]).T
        for (_, start, _), block in zip(self.encoders_, blocks, strict=True):
            encoded[start : start + block.shape[1]] = block.T
        return np.ascontiguousarray(encoded.T)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(_from_format_1(**state) if "seen_" in state else state)


def _from_format_1(schema: Schema, fill_: Array, seen_: dict[str, Array], **_: Any) -> Any:
    """Format 1 knew numbers and one-hot categories, and filled the gaps of both."""
    numbers, encoders, width = [], [], 0
    for position, name in enumerate(schema.columns):
        if name in seen_:
            encoders.append((position, width, OneHot(seen_[name], fill_[position])))
        else:
            numbers.append((position, width))
        width += len(seen_[name]) if name in seen_ else 1
    return {
        "schema": schema,
        "encoders_": encoders,
        "numbers_": _pairs(numbers),
        "gaps_": _pairs([]),
        "width_": width,
        "fill_": fill_[_pairs(numbers)[0]],
    }


def _pairs(pairs: list[tuple[int, int]]) -> Array:
    """The first of each pair in one row, and the second in another."""
    return np.array(pairs, np.intp).reshape(-1, 2).T


def _medians(X: Array) -> Array:
    """Each column's median, or 0 if it has no value. One sort is quicker than `np.nanmedian`."""
    ordered = np.sort(np.ascontiguousarray(X.T, np.float64))
    counts, each = np.count_nonzero(~np.isnan(ordered), axis=1), np.arange(len(ordered))
    middle: Array = ordered[each, (counts - 1) // 2] / 2 + ordered[each, counts // 2] / 2
    return np.nan_to_num(middle)
