"""Check a user's arrays, and describe them as a `Dataset`."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from mlcore.dataset import Array, Dataset, LabelType, Schema, Task, default_columns, read_only
from mlcore.errors import InputError
from mlcore.labels import encode_labels

_LABEL_TYPES: dict[str, LabelType] = {"i": "int", "u": "int", "f": "float", "b": "bool"}


def make_dataset(
    X: ArrayLike,
    y: ArrayLike,
    *,
    task: Task | None = None,
    columns: Sequence[str] | None = None,
    target: str = "target",
    categories: Mapping[str, Sequence[str]] | None = None,
    dates: Sequence[str] = (),
    texts: Sequence[str] = (),
    image_shape: tuple[int, int] | None = None,
    image_scale: float | None = None,
    mixed_units: bool = False,
    is_test: ArrayLike | None = None,
    rows: ArrayLike | None = None,
    unused: Mapping[str, Array] | None = None,
    decisions: Sequence[str] = (),
    notes: Sequence[str] = (),
    ids: Sequence[str] = (),
    label_type: LabelType | None = None,
) -> Dataset:
    """Check arrays and describe them as a `Dataset`.

    `X` has shape (rows,), (rows, columns) or, for images, (rows, height, width). `y` holds one
    label or number a row. Without `task`, see `guess_task`. The other arguments become the
    fields of `Dataset` and `Schema` with the same names.
    """
    values, targets = _as_numbers(X, "X"), np.asarray(_unmasked(y))
    if targets.ndim == 2 and targets.shape[1] == 1:
        targets = targets[:, 0]
    if not 1 <= values.ndim <= 3 or targets.shape != values.shape[:1] or values.size == 0:
        raise InputError(
            f"X has shape {values.shape} and y {targets.shape}: give X as (rows, columns) or "
            "(rows, height, width), with at least one of each, and one y for each row."
        )
    if values.ndim == 3:
        image_shape = (values.shape[1], values.shape[2])
    values = np.ascontiguousarray(values.reshape(len(values), -1))
    width = values.shape[1]
    names = tuple(map(str, columns)) if columns is not None else default_columns(width)
    if len(set(names)) != width or len(names) != width:
        raise InputError(f"X has {width} columns, so it needs {width} different column names.")
    if image_shape and math.prod(image_shape) != width:
        raise InputError(f"image_shape={list(image_shape)} does not fit {width} input columns.")
    if image_shape and image_scale is None and values.dtype == np.uint8 and values.max() > 1:
        image_scale = 256
    _refuse_unusable_cells(values, targets, names)

    task = task or guess_task(targets)
    label_type = label_type or _LABEL_TYPES.get(targets.dtype.kind, "text")
    classes: tuple[str, ...] = ()
    if task == "classification":
        targets, classes = encode_labels(targets)
    else:
        targets = _as_numbers(targets, f"For regression, {target}").astype(np.float64)
    schema = Schema(
        task=task,
        columns=names,
        classes=classes,
        target=target,
        categories={name: tuple(known) for name, known in (categories or {}).items()},
        image_shape=image_shape,
        image_scale=image_scale,
        mixed_units=mixed_units,
        dates=tuple(dates),
        texts=tuple(texts),
        label_type=label_type,
    )
    return Dataset(
        X=read_only(values),
        y=read_only(targets),
        schema=schema,
        rows=np.arange(len(values)) if rows is None else np.asarray(rows),
        is_test=np.zeros(len(values), bool) if is_test is None else np.asarray(is_test, bool),
        unused=dict(unused or {}),
        decisions=tuple(decisions),
        notes=tuple(notes),
        ids=tuple(ids),
    )


def guess_task(y: Array) -> Task:
    """Text is classes. So are whole numbers, when they are few or consecutive and each recurs."""
    if y.dtype.kind not in "iuf":
        return "classification"
    distinct = np.unique(y)
    count = len(distinct)
    if count <= 2:
        return "classification"
    if (distinct != np.round(distinct)).any():
        return "regression"
    numbered = distinct[0] in (0, 1) and distinct[-1] - distinct[0] == count - 1
    few = count <= 20 and 2 * count <= len(y)
    return (
        "classification"
        if few or (numbered and count <= 100 and 5 * count <= len(y))
        else "regression"
    )


def _as_numbers(values: ArrayLike, subject: str) -> Array:
    if hasattr(values, "toarray"):
        raise InputError(f"{subject} is sparse; pass its toarray().")
    try:
        array = np.asarray(_unmasked(values))
        if array.dtype.kind == "c":
            raise ValueError("it is complex")
        if array.dtype == bool:
            return array.view(np.uint8)
        return array if array.dtype.kind in "iuf" else array.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{subject} must hold real numbers: {error}") from None


def _unmasked(values: ArrayLike) -> ArrayLike:
    """NumPy would drop a mask, and bring back the values that it hides."""
    mask = getattr(values, "mask", None)
    if not (isinstance(mask, np.ndarray) and mask.any()):
        return values
    array = np.asarray(values)
    return np.where(mask, np.nan if array.dtype.kind in "biuf" else None, array)  # type: ignore[arg-type]


def _refuse_unusable_cells(X: Array, y: Array, columns: Sequence[str]) -> None:
    if X.dtype.kind == "f" and np.isinf(X).any():
        row, column = np.argwhere(np.isinf(X))[0]
        raise InputError(f"Row {row}, column {columns[column]} is infinite; NaN marks a gap.")
    if y.dtype.kind == "f":
        missing = np.flatnonzero(~np.isfinite(y)).tolist()
    elif y.dtype == object:
        missing = [row for row, value in enumerate(y) if value is None or value != value]
    else:
        missing = []
    if missing:
        raise InputError(f"y has no usable value in row {missing[0]}; leave such rows out.")
