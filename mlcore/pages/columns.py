"""Each column's figures, and how much it says about the target."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from mlcore.dataset import Array, Dataset
from mlcore.pages.moments import GroupMoments, Moments
from mlcore.pages.rows import date_text

_MOST_BY_CLASS = 1000
_FEWEST_ROWS_A_GROUP = 10


def describe_columns(data: Dataset, moments: GroupMoments) -> list[dict[str, Any]]:
    """In the dataset's order. `separation` is a share of variance, from 0 to 1."""
    schema, overall = data.schema, moments.overall
    figures = summaries(overall)
    between = _share_between_classes(moments)
    by_class = _by_class(schema.classes, moments, between)
    columns = []
    for position, name in enumerate(schema.columns):
        kind = schema.kind(name)
        column: dict[str, Any] = {
            "name": name,
            "kind": kind,
            "gaps": len(data) - int(overall.count[position]),
        }
        if kind == "text":
            column |= _describe_text(data, position)
        elif kind == "category":
            column |= _describe_categories(data, position)
        elif schema.classes:
            own = by_class.get(position)
            column |= {"separation": between[position], **figures[position], "by_class": own}
        else:
            explained = overall.varies[position] and _r_squared(*_known(data, position))
            column |= {"separation": _share(explained), **figures[position]}
        if kind == "date":
            column = _as_dates(column)
            column["separation"] = max(column["separation"], _by_calendar(data, position))
        columns.append(column)
    return columns


def _as_dates(column: dict[str, Any]) -> dict[str, Any]:
    """The first and last date stand in for figures that would count days."""
    ends = {"first": column["min"], "last": column["max"]}
    return {key: column[key] for key in ("name", "kind", "gaps", "separation")} | {
        key: None if days is None else date_text(days) for key, days in ends.items()
    }


def _describe_text(data: Dataset, position: int) -> dict[str, Any]:
    """Taken as categories, texts that all differ would seem to explain everything."""
    texts = data.schema.categories[data.schema.columns[position]]
    words = np.array([len(text.split()) for text in texts])
    codes = _known(data, position)[0].astype(np.intp)
    return {"separation": None, "words": float(words[codes].mean()) if len(codes) else 0.0}


def _by_class(
    classes: Sequence[str], moments: GroupMoments, separations: Sequence[float]
) -> dict[int, dict[str, Any]]:
    """By position, for the columns that separate best: large images would make millions."""
    best = np.argsort(-np.array(separations), kind="stable")[:_MOST_BY_CLASS]
    pairs = zip(classes, moments.by_class, strict=False)
    figures = {label: summaries(own, best) for label, own in pairs}
    return {
        position: {label: own[rank] for label, own in figures.items()}
        for rank, position in enumerate(best.tolist())
    }


def summaries(
    moments: Moments, columns: Array | slice = slice(None)
) -> list[dict[str, float | None]]:
    """A column without values has None for every figure."""
    mean, deviation = np.where(moments.varies, moments.mean, moments.lowest), moments.deviation
    keys = ("mean", "deviation", "low", "high", "min", "max")
    figures = np.array(
        [mean, deviation, mean - deviation, mean + deviation, moments.lowest, moments.highest]
    )
    usable = figures[:, columns].astype(object)
    usable[(~np.isfinite(figures) | (moments.count == 0))[:, columns]] = None
    return [dict(zip(keys, column, strict=True)) for column in usable.T.tolist()]


def _share_between_classes(moments: GroupMoments) -> list[float]:
    """Eta squared, which orders complete columns as the ANOVA F does."""
    overall = moments.overall
    between = sum(own.count * (own.mean - overall.mean) ** 2 for own in moments.by_class)
    return list(map(_share, np.where(overall.varies, between / overall.squares, 0).tolist()))


def _describe_categories(data: Dataset, position: int) -> dict[str, Any]:
    names = data.schema.categories[data.schema.columns[position]]
    values, y = _known(data, position)
    present, counts = np.unique(values, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    categories = {names[int(present[i])]: int(counts[i]) for i in order}
    return {"separation": _by_groups(values, y, data), "categories": categories}


def _by_calendar(data: Dataset, position: int) -> float:
    """What the hour, the weekday or the month says, which a trend over time would miss."""
    days, y = _known(data, position)
    months = np.floor(days).astype(np.int64).astype("M8[D]").astype("M8[M]").astype(np.int64)
    parts = np.round(days * 86_400) // 3600 % 24, np.floor(days) % 7, months % 12
    filled = (part for part in parts if len(part) >= _FEWEST_ROWS_A_GROUP * len(np.unique(part)))
    return max((_by_groups(part, y, data) for part in filled), default=0.0)


def _by_groups(groups: Array, y: Array, data: Dataset) -> float:
    _, codes, counts = np.unique(groups, return_inverse=True, return_counts=True)
    if not 1 < len(counts) < len(y):
        return 0.0
    if data.schema.classes:
        explained = _cramers_v_squared(codes, y)
    else:
        explained = _r_squared((np.bincount(codes, y) / counts)[codes], y)
    # Every group explains something by chance. As in adjusted R², those beyond two pay for it.
    return _share(1 - (1 - explained) * (len(y) - 2) / (len(y) - len(counts)))


def _cramers_v_squared(codes: Array, y: Array) -> float:
    """Equal to eta squared when there are two categories, so both kinds share one ranking."""
    in_category, in_class = np.bincount(codes), np.bincount(y)
    cells, counts = np.unique(codes * len(in_class) + y, return_counts=True)
    category, label = np.divmod(cells, len(in_class))
    phi_squared = np.sum(counts**2 / (in_category[category] * in_class[label])) - 1
    freedom = min(len(in_category), int(np.count_nonzero(in_class))) - 1
    return float(phi_squared / max(freedom, 1))


def _r_squared(x: Array, y: Array) -> float:
    spans = np.ptp(x), np.ptp(y)
    if not all(spans):
        return 0.0
    x, y = (x - x.mean()) / spans[0], (y - y.mean()) / spans[1]
    return float((x @ y) ** 2 / ((x @ x) * (y @ y)))


def _known(data: Dataset, position: int) -> tuple[Array, Array]:
    values = data.X[:, position].astype(np.float64)
    known = ~np.isnan(values)
    return values[known], data.y[known]


def _share(value: float) -> float:
    return min(max(float(value), 0.0), 1.0) if math.isfinite(value) else 0.0
