"""Every figure that `explore` reports, as plain JSON values."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Self

import numpy as np

from mlcore.components.notes import GiveawayNote
from mlcore.dataset import Array, Dataset
from mlcore.errors import InputError
from mlcore.exploration.distances import Distance, concentration, distances_to
from mlcore.exploration.explored_rows import ExploredRows
from mlcore.exploration.images import describe_images
from mlcore.exploration.options import Options
from mlcore.pages.columns import describe_columns, summaries
from mlcore.pages.moments import Moments
from mlcore.pages.plots import some_rows
from mlcore.pages.rows import cell_value

_FEWEST_POINTS = 3


@dataclass(frozen=True, eq=False)
class Findings:
    """The fields are the keys of the JSON form, which docs/explore-and-report.md describes."""

    config: dict[str, Any]
    parts: dict[str, dict[str, int]]
    labels: dict[str, dict[str, Any]]
    target: dict[str, Any]
    columns: list[dict[str, Any]]
    ranking: list[str]
    images: dict[str, Any] | None
    random_rows: list[int]
    examples: dict[str, int]
    rows: list[dict[str, Any]]
    distances: list[dict[str, Any]]
    concentration: dict[str, Any] | None
    notes: list[str]

    @classmethod
    def of(cls, view: ExploredRows, options: Options) -> Self:
        data, images, moments, distance = view.data, view.images, view.moments, options.distance
        chosen = [view.position(row) for row in dict.fromkeys(options.rows or ())]
        focus = options.focus_codes(data)
        seed, notes = view.config["seed"], [*map(str, data.notes), *map(str, view.checked)]
        leaks = {c for note in view.checked if isinstance(note, GiveawayNote) for c in note.columns}
        columns = describe_columns(data, moments)
        for column in columns:
            column["gives_away"] = column["name"] in leaks
        ranked = sorted(columns, key=lambda c: (c["gives_away"], -(c["separation"] or 0)))
        shuffled = np.random.default_rng(seed).permutation(len(data))
        examples = _examples(data, shuffled)
        pictured = None
        if images:
            pictured = describe_images(images, data, moments, focus, distance)
            pictured["examples"] = examples
        distances, concentrated = [], None
        try:
            points = _as_points(data)
        except InputError as error:
            notes.append(f"Distances are left out. {error}")
        else:
            if len(chosen) > 1:
                distances = _between(points(np.array(chosen)), data.rows[chosen], distance)
            if len(data) >= _FEWEST_POINTS:
                sample = some_rows(len(data), options.points, seed)
                labels = data.y[sample] if len(data.schema.classes) > 1 else None
                concentrated = concentration(
                    points(sample), labels, distance, seed, options.points, options.dimensions
                )
        target = {} if data.schema.classes else summaries(Moments.of(data.y[:, None]))[0]
        return cls(
            config={**view.config, "distance": distance},
            parts=_parts(view),
            labels=_labels(view),
            target={"name": data.schema.target, "task": data.schema.task, **target},
            columns=columns,
            ranking=[column["name"] for column in ranked],
            images=pictured,
            random_rows=data.rows[shuffled[: options.random_rows]].tolist(),
            examples=examples,
            rows=[_row(view, position) for position in chosen],
            distances=distances,
            concentration=concentrated,
            notes=notes,
        )

    def ranked_columns(self) -> list[dict[str, Any]]:
        by_name = {column["name"]: column for column in self.columns}
        return [by_name[name] for name in self.ranking]


def _examples(data: Dataset, shuffled: Array) -> dict[str, int]:
    """The first row of each class in that order."""
    if not data.schema.classes:
        return {}
    codes, first = np.unique(data.y[shuffled], return_index=True)
    return dict(zip(data.labels(codes), data.rows[shuffled[first]].tolist(), strict=True))


def needs_encoding(data: Dataset) -> bool:
    return bool(data.schema.categories or data.schema.dates or data.has_gaps)


def _parts(view: ExploredRows) -> dict[str, dict[str, int]]:
    stages = {"loaded": view.loaded, "selected": view.data}
    parts = {"train": False, "test": True} if view.loaded.has_parts else {}
    sizes = {
        part: {stage: int(np.sum(data.is_test == is_test)) for stage, data in stages.items()}
        for part, is_test in parts.items()
    }
    return sizes | {"all": {stage: len(data) for stage, data in stages.items()}}


def _labels(view: ExploredRows) -> dict[str, dict[str, Any]]:
    """A class that sampling lost is still listed, with no rows."""
    data, unsampled = view.data, view.unsampled
    if not data.schema.classes:
        return {}

    def counts(rows: Dataset, keep: Array | slice = slice(None)) -> dict[str, int]:
        sizes = np.bincount(rows.y[keep]).tolist()
        return dict(zip(rows.schema.classes, sizes, strict=False))

    after = counts(data)
    parts = {"train": ~data.is_test, "test": data.is_test} if data.has_parts else {}
    in_parts = {part: counts(data, keep) for part, keep in parts.items()}
    return {
        label: {
            "rows": after.get(label, 0),
            "share": after.get(label, 0) / len(data),
            "rows_before": before,
            "share_before": before / len(unsampled),
            **{part: sizes.get(label, 0) for part, sizes in in_parts.items()},
        }
        for label, before in counts(unsampled).items()
    }


def _row(view: ExploredRows, position: int) -> dict[str, Any]:
    data = view.data
    return {
        "row": int(data.rows[position]),
        "target": data.labels(data.y[[position]]).tolist()[0],
        "values": [cell_value(data, position, column) for column in range(data.X.shape[1])],
        "text": view.images.as_text(position) if view.images else None,
    }


def _as_points(data: Dataset) -> Callable[[Array], Array]:
    """From positions to the numbers that a model would get: gaps filled, categories one-hot."""
    if not needs_encoding(data):
        return data.X.__getitem__
    from mlcore.encoding import TableEncoder

    encoder = TableEncoder(data.schema).fit(data.X[~data.is_test] if data.has_parts else data.X)
    return lambda positions: encoder.transform(data.X[positions])


def _between(points: Array, rows: Array, distance: Distance) -> list[dict[str, Any]]:
    everyone = np.arange(len(points))
    matrix = [distances_to(point, points, everyone, distance) for point in points]
    return [
        {"rows": rows[[i, j]].tolist(), "distance": float(matrix[i][j])}
        for i, j in combinations(everyone, 2)
    ]
