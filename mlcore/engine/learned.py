"""What fitted models learned: their own description, and what their attributes tell."""

from collections.abc import Sequence
from typing import Any

from mlcore.components.protocols import DescribesItself
from mlcore.dataset import Array, Schema
from mlcore.engine.effects import Effects
from mlcore.engine.tree_top import describe_trees
from mlcore.storage.result import plain_json


def describe_models(
    models: Sequence[Any], X: Array, y: Array, schema: Schema
) -> list[dict[str, Any]]:
    """`X`, `y` and `schema` are what the models were fitted on."""
    effects = Effects(X, y, schema)
    described = []
    for model in models:
        if hasattr(model, "coef_") and hasattr(model, "intercept_"):
            learned = plain_json({"coef": model.coef_, "intercept": model.intercept_})
            learned |= effects.describe(model)
        else:
            learned = plain_json(describe_trees(model, y, schema))
        if isinstance(model, DescribesItself):
            own = plain_json(model.describe())
            if {"text", "effects"} <= learned.keys():
                own["text"] = [*own.get("text", ()), *learned["text"]]
            learned |= own
        described.append(learned)
    return described
