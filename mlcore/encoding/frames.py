"""Give a user's own Pipeline a DataFrame like the one that they passed, in place of our codes.

The frame is rebuilt from the rows at hand, so splits, shuffled columns and new rows all work as
they do for any model.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self, TypeVar, cast

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.metaestimators import available_if

from mlcore.dataset import Array, Dataset, Schema
from mlcore.errors import InputError, listing

_Method = TypeVar("_Method", bound=Callable[..., Any])


@dataclass(frozen=True)
class FrameColumn:
    """How a column looked in the user's DataFrame, in types that a saved model can hold."""

    label: str | int
    dtype: str
    levels: Mapping[str | float, Any]
    """Its values by their text, if they are categories or no strings, or by their amount."""
    is_ordered: bool = False
    date_format: str | None = None
    largest: float = 0
    """Of a column of numbers. Should they be dates, it tells which way they count."""

    def restore(self, cells: pd.Series) -> pd.Series:
        if self.levels:
            known = self.levels
            cells = cells.map(lambda cell: known.get(cell, cell), na_action="ignore")
        dtype = pd.api.types.pandas_dtype(self.dtype)
        if isinstance(dtype, pd.CategoricalDtype):
            # New rows may bring categories of their own.
            levels = list(dict.fromkeys([*self.levels.values(), *cells.dropna().unique()]))
            return cells.astype(pd.CategoricalDtype(levels, self.is_ordered))
        if isinstance(dtype, pd.DatetimeTZDtype):
            return cells.dt.tz_localize(dtype.tz, ambiguous=True).astype(dtype)
        if dtype.kind == "m" and cells.dtype.kind == "f":
            cells = pd.to_timedelta(cells, "h").dt.round("us")
        elif dtype.kind in "iuf" and cells.dtype.kind == "M":
            cells = self._dates_as_numbers(cells)
        elif dtype.kind in "iuf":
            cells = pd.to_numeric(cells)
        elif dtype.kind == "O" and cells.dtype.kind == "M":
            cells = cells.dt.strftime(self.date_format or "%Y-%m-%d %H:%M:%S")
        if isinstance(dtype, np.dtype) and dtype.kind in "biu":
            # New rows may have a gap or a fraction where the training rows had none.
            is_whole = cells.notna().all() and (cells == cells.astype(dtype)).all()
            return cells.astype(dtype) if is_whole else cells
        return cells.astype(dtype).where(cells.notna())

    def _dates_as_numbers(self, times: pd.Series) -> pd.Series:
        """As a year, Excel's count of days, 20200131, or Unix time in seconds or milliseconds."""
        if self.largest < 1e4:
            return times.dt.year
        if self.largest < 1e5:
            return (times - pd.Timestamp("1899-12-30")) / pd.Timedelta(days=1)
        if self.largest < 1e8:
            return pd.to_numeric(times.dt.strftime("%Y%m%d"))
        milliseconds = (times - pd.Timestamp(0)) // pd.Timedelta(milliseconds=1)
        return milliseconds / 1000 if self.largest <= 1e10 else milliseconds


def _if_offered(method: _Method) -> _Method:
    """The wrapper has this method only if the user's object does."""
    return cast(
        _Method, available_if(lambda self: hasattr(self.estimator, method.__name__))(method)
    )


class OnFrame(BaseEstimator):
    """A model or a feature step that does its own encoding. Without `columns` it gets an array."""

    reads_table = True
    mixed_units = False

    def __init__(
        self, estimator: Any, schema: Schema, columns: Mapping[str, FrameColumn] | None
    ) -> None:
        self.estimator = estimator
        self.schema = schema
        self.columns = columns

    def fit(self, X: Array, y: Array) -> Self:
        with self._naming_absent_columns():
            self.estimator.fit(self._input(X), y)
        return self

    @_if_offered
    def fit_transform(self, X: Array, y: Array) -> Any:
        with self._naming_absent_columns():
            return self.estimator.fit_transform(self._input(X), y)

    def transform(self, X: Array) -> Any:
        return self.estimator.transform(self._input(X))

    def predict(self, X: Array) -> Any:
        return self.estimator.predict(self._input(X))

    @_if_offered
    def predict_proba(self, X: Array) -> Any:
        return self.estimator.predict_proba(self._input(X))

    @_if_offered
    def decision_function(self, X: Array) -> Any:
        return self.estimator.decision_function(self._input(X))

    @property
    def classes_(self) -> Any:
        return self.estimator.classes_

    def get_feature_names_out(self, input_features: object = None) -> Any:
        return self.estimator.get_feature_names_out()

    def _input(self, X: Array) -> Any:
        if self.columns is None:
            return X
        if self.schema.origins:
            # A feature step has been at work, so these are no longer the user's values.
            return pd.DataFrame(X, columns=list(self.schema.columns))
        rows = np.arange(len(X))
        table, frame = Dataset(X, rows, self.schema, rows, rows < 0), {}
        for name in self.schema.columns:
            cells = pd.Series(table.column(name))
            if column := self.columns.get(name):
                frame[column.label] = column.restore(cells)
            else:
                frame[name] = cells.where(cells.notna())
        return pd.DataFrame(frame)

    @contextmanager
    def _naming_absent_columns(self) -> Iterator[None]:
        try:
            yield
        except (KeyError, ValueError) as error:
            said = f"{error} {error.__cause__}"
            absent = [
                name
                for name, column in (self.columns or {}).items()
                if name not in self.schema.columns and repr(column.label) in said
            ]
            if not absent:
                raise
            raise InputError(
                f"The pipeline asks for {listing(absent)}, which is not among the inputs: it is "
                "the target, groups the rows, was dropped, or looks like an id. To use an id, "
                f"add keep={absent!r}."
            ) from None
