"""The `tune` section: an inner evaluator, and a list of values for each tuned parameter."""

import math
from collections.abc import Mapping
from itertools import product
from typing import Any, cast

from mlcore.components.registry import Registry
from mlcore.config.keys import assign, locate_tuned, owners_of
from mlcore.config.limits import MOST_JOBS
from mlcore.config.unknown_keys import unknown_key
from mlcore.errors import InputError
from mlcore.splits import Evaluation
from mlcore.storage.records import Config, Section


def check_tune(
    section: Any, config: Mapping[str, Any], registry: Registry
) -> dict[str, Any] | None:
    """The section under full keys (`model.k`), or None when nothing is tuned."""
    if not isinstance(section, Mapping | None):
        raise InputError("tune must map parameters to lists of values, as in 'tune.k=[1,3,5]'.")
    grids = dict(section or {})
    inner = grids.pop("evaluator", None)
    if not grids:
        return None
    inner = dict(inner) if isinstance(inner, Mapping) else {"name": inner}
    if inner.get("name") is None:
        # The outer evaluator says which one suits the data, once it has seen the data.
        inner.pop("name", None)
    else:
        valid = registry.check("evaluator", inner, "tune.evaluator")
        inner = {key: valid[key] for key in inner}
    owners = owners_of(config, registry)
    lists: dict[str, list[Any]] = {}
    for key, values in grids.items():
        place = locate_tuned(key, owners)
        if place is None:
            raise unknown_key(f"tune.{key}", [config], registry)
        lists[place.path[1]] = values if isinstance(values, list) else [values]
    if not 0 < (count := math.prod(map(len, lists.values()))) <= MOST_JOBS:
        raise InputError(f"tune gives {count:,} candidates; it takes from 1 to {MOST_JOBS:,}.")
    tune = {"evaluator": inner, **lists}
    candidates({**config, "tune": tune}, registry)
    return tune


def inner_evaluator(config: Config, evaluation: Evaluation, registry: Registry) -> Section:
    """The evaluator that splits a split's training rows, with every parameter filled in."""
    suited = {**config["evaluator"], **(evaluation.inner or {})}
    asked = (config["tune"] or {}).get("evaluator", {})
    # Rows that the outer splits keep together or in order must stay so, whichever is named.
    shared = registry.get("evaluator", asked.get("name", suited["name"])).settings
    inherited = {key: value for key, value in suited.items() if key == "name" or key in shared}
    return registry.check("evaluator", inherited | asked, "tune.evaluator")


def candidates(
    config: Mapping[str, Any], registry: Registry
) -> list[tuple[dict[str, Any], Config]]:
    """Each combination of tuned values, with the valid config that has them and no tuning."""
    grids = {key: values for key, values in (config["tune"] or {}).items() if key != "evaluator"}
    found = []
    for combination in product(*grids.values()):
        values = dict(zip(grids, combination, strict=True))
        candidate = {**config, "tune": None}
        for key, value in values.items():
            assign(candidate, key.split("."), value)
        for kind in ("features", "model"):
            candidate[kind] = registry.check(kind, candidate[kind])
        found.append((values, cast(Config, candidate)))
    return found
