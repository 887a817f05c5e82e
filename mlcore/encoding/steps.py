"""What a feature step does to the units and the meaning of its columns."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlcore.dataset import Origin, Schema, default_columns

# scikit-learn's classes declare nothing, so these go by its packages.
_NEED_SCALE = {
    *("cluster", "cross_decomposition", "decomposition", "kernel_approximation", "manifold"),
    *("neighbors", "random_projection"),
}
_SET_SCALE = {"compose", "discriminant_analysis", "pipeline", "preprocessing"}
_DO_NOT_SET_SCALE = {"FunctionTransformer": None, "PolynomialFeatures": True}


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
        return False, _DO_NOT_SET_SCALE.get(type(step).__name__, False)
    return package in _NEED_SCALE, None


def imputes(step: Any) -> bool:
    """Whether a step is there to fill gaps, so that encoding must leave them."""
    return _scikit_learn_package(step) == "impute"


def _scikit_learn_package(step: Any) -> str | None:
    library, _, module = type(step).__module__.partition(".")
    return module.partition(".")[0] if library == "sklearn" else None


def output_schema(step: Any, schema: Schema, width: int) -> Schema:
    """The schema of what a fitted step makes of columns that have `schema`."""
    try:
        names = tuple(map(str, step.get_feature_names_out(np.array(schema.columns, dtype=object))))
    except AttributeError:
        names = default_columns(width)
    if getattr(step, "keeps_image_shape", False) and schema.image_shape:
        names = schema.columns
    if names == schema.columns and getattr(step, "reads_categories", False):
        return schema
    return replace(
        schema,
        columns=names,
        origins=tuple(_origins(step, schema, names)),
        categories={},
        dates=(),
        texts=(),
        image_shape=schema.image_shape if names == schema.columns else None,
        image_scale=None,
    )


def _origins(step: Any, schema: Schema, names: tuple[str, ...]) -> list[Origin]:
    given = [schema.origin(position) for position in range(len(schema.columns))]
    if hasattr(step, "get_origins_out"):
        return list(step.get_origins_out(given))
    if hasattr(step, "get_support"):
        return [given[position] for position in step.get_support(indices=True)]
    # Nothing is known of the values, but a column that keeps its name or place keeps its source.
    sources = dict(zip(schema.columns, given, strict=True))
    if not hasattr(step, "get_feature_names_out") and len(names) == len(given):
        sources = dict(zip(names, given, strict=True))
    found = [sources.get(name, Origin(None, "derived")) for name in names]
    return [Origin(each.column, "derived" if each.has_unit else "unitless") for each in found]
