"""The first questions of a scikit-learn tree, by the user's column names and in their units."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlcore.dataset import Array, Schema
from mlcore.encoding.steps import shown_name
from mlcore.errors import counted

DEPTH = 3


def describe_trees(model: Any, y: Array, schema: Schema) -> dict[str, Any]:
    """Nothing, unless the model is a tree or a list of trees that see its own columns."""
    members = getattr(model, "estimators_", [model])
    are_trees = isinstance(members, list) and all(hasattr(each, "tree_") for each in members)
    if not (are_trees and hasattr(type(model), "feature_importances_")):
        return {}
    tree = members[0].tree_
    labels = schema.labels(np.unique(y)).tolist() if schema.classes else []
    top = _node(tree, 0, DEPTH, labels, schema)
    subject = "The tree" if len(members) == 1 else f"The first of {len(members):,} trees"
    title = f"{subject} has {tree.n_leaves:,} leaves and depth {tree.max_depth}."
    return {"tree": top, "trees": len(members), "text": [title, *_lines(top, "all", 0)]}


def _node(tree: Any, index: int, depth: int, labels: list[str], schema: Schema) -> dict[str, Any]:
    value = tree.value[index, 0]
    node: dict[str, Any] = {"rows": int(tree.n_node_samples[index]), "predicts": value[0]}
    if labels:
        node |= {"predicts": labels[value.argmax()], "share": value.max()}
    yes, no = tree.children_left[index], tree.children_right[index]
    if yes < 0:
        return node
    if depth == 0:
        return {**node, "continues": True}
    position = tree.feature[index]
    name, origin = shown_name(schema, position), schema.origin(position)
    threshold = origin.shift + origin.scale * tree.threshold[index]
    if origin.role in ("category", "gap"):
        question, opposite, yes, no = name, f"not {name}", no, yes
    else:
        is_date = origin.role == "elapsed"
        name = str(origin.column) if is_date else name
        limit = _date(threshold) if is_date else _number(threshold)
        question, opposite = f"{name} <= {limit}", f"{name} > {limit}"
    branches = [_node(tree, child, depth - 1, labels, schema) for child in (yes, no)]
    return {**node, "if": question, "else": opposite, "yes": branches[0], "no": branches[1]}


def _lines(node: dict[str, Any], condition: str, level: int) -> Iterator[str]:
    if "share" in node:
        outcome = f"{node['predicts']} ({node['share']:.0%})"
    else:
        outcome = _number(node["predicts"])
    rows = counted(node["rows"], "row")
    more = " ..." if "continues" in node else ""
    yield f"{'  ' * level}{condition}: {rows}, {outcome}{more}"
    if "if" in node:
        yield from _lines(node["yes"], node["if"], level + 1)
        yield from _lines(node["no"], node["else"], level + 1)


def _number(value: float) -> str:
    """Trees keep about seven digits, in single precision."""
    if 0 < abs(value) < 1e-4:
        return f"{value:.6g}"
    return np.format_float_positional(
        value, 6 if abs(value) < 1e5 else 7, fractional=False, trim="-"
    )


def _date(days: float) -> str:
    minutes = np.datetime64(round(days * 24 * 60), "m")
    return str(minutes).removesuffix("T00:00").replace("T", " ")
