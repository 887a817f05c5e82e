"""What a feature step does to the units and the meaning of its columns."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlcore.dataset import Array, Origin, Schema, default_columns

# scikit-learn's classes declare nothing, so these go by its packages.
_NEED_SCALE = {
    *("cluster", "cross_decomposition", "decomposition", "kernel_approximation", "manifold"),
    *("neighbors", "random_projection"),
}
_SET_SCALE = {"compose", "discriminant_analysis", "pipeline", "preprocessing"}
_EXCEPTIONS = {"FunctionTransformer": None, "PolynomialFeatures": True}
"""The `mixed_units` of the classes in those packages that set no scale."""


@dataclass(frozen=True)
class Steps:
    """Fitted steps, to be applied in order."""

    steps: list[Any]


def units_of(step: Any) -> tuple[bool, bool | None]:
    """Whether a step needs scaled input, and whether its output has mixed units.

    A step tells the second in `mixed_units`. None means that its output is as its input was.
    """
    package = _scikit_learn_package(step)
    if package is None:
        return False, getattr(step, "mixed_units", None)
    if package in _SET_SCALE:
        return False, _EXCEPTIONS.get(type(step).__name__, False)
    return package in _NEED_SCALE, None


def imputes(step: Any) -> bool:
    """Whether a step is there to fill gaps, so that encoding must leave them."""
    return _scikit_learn_package(step) == "impute"


def _scikit_learn_package(step: Any) -> str | None:
    library, _, module = type(step).__module__.partition(".")
    return module.partition(".")[0] if library == "sklearn" else None


def output_schema(step: Any, schema: Schema, before: Array, after: Array) -> Schema:
    """The schema of `after`, which a fitted step made of rows `before` that have `schema`."""
    try:
        names = tuple(map(str, step.get_feature_names_out(np.array(schema.columns, dtype=object))))
    except AttributeError:
        names = default_columns(after.shape[1])
    if getattr(step, "keeps_image_shape", False) and schema.image_shape:
        names = schema.columns
    if names == schema.columns and getattr(step, "reads_categories", False):
        return schema
    return replace(
        schema,
        columns=names,
        origins=tuple(_origins(step, schema, names, before, after)),
        categories={},
        dates=(),
        texts=(),
        image_shape=schema.image_shape if names == schema.columns else None,
        image_scale=None,
    )


def _origins(
    step: Any, schema: Schema, names: tuple[str, ...], before: Array, after: Array
) -> list[Origin]:
    given = [schema.origin(position) for position in range(len(schema.columns))]
    if hasattr(step, "get_origins_out"):
        return list(step.get_origins_out(given))
    if hasattr(step, "get_support"):
        return [given[position] for position in step.get_support(indices=True)]
    # A column that keeps its name, or for want of names its place, keeps its source.
    keeps_places = not hasattr(step, "get_feature_names_out") and len(names) == len(given)
    places = {name: i for i, name in enumerate(names if keeps_places else schema.columns)}
    sources = {i: places[name] for i, name in enumerate(names) if name in places}
    origins = [Origin(None, "derived")] * len(names)
    for i, source in sources.items():
        origin = given[source]
        origins[i] = Origin(origin.column, "derived" if origin.has_unit else "unitless")
    # Pixels are too many to compare, and the codes of categories have no unit to keep.
    if not (schema.image_shape or schema.categories):
        found = _shifts_and_scales(before[:, list(sources.values())], after[:, list(sources)])
        for (i, source), (shift, scale) in zip(sources.items(), found.T.tolist(), strict=True):
            if scale > 0:
                origins[i] = given[source].rescaled(shift, scale)
    return origins


def _shifts_and_scales(before: Array, after: Array) -> Array:
    """For each column, the two that make `after = (before - shift) / scale`; NaN if none do."""
    before = before.astype(np.float64, copy=False)
    after = np.where(np.isnan(before), np.nan, after.astype(np.float64, copy=False))
    least, least_after = np.fmin.reduce(before), np.fmin.reduce(after)
    span = np.fmax.reduce(before) - least
    with np.errstate(all="ignore"):
        scale = span / (np.fmax.reduce(after) - least_after)
        shift = least - scale * least_after
        error = np.fmax.reduce(np.abs(after * scale + shift - before))
    return np.where(error <= 1e-6 * span, [shift, scale], np.nan)


def shown_name(schema: Schema, position: int) -> str:
    """A column's name, marked where it is the user's own but the values no longer are."""
    name, origin = schema.columns[position], schema.origin(position)
    is_changed = origin.role == "derived" and origin.column == name and not schema.image_shape
    return f"{name} (transformed)" if is_changed else name
