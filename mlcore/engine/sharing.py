"""Which jobs can be computed together."""

import json
from collections.abc import Callable, Iterable
from typing import Final, TypeVar

from mlcore.components.registry import Registry
from mlcore.engine.output_rule import is_learned
from mlcore.storage.records import Config

_Item = TypeVar("_Item")
_CHOSEN_BY: Final = ("tune", "rank_by", "decision_threshold", "calibrate")


def chooses_inside_splits(config: Config) -> bool:
    return bool(config["tune"]) or is_learned(config)


def shared_work(config: Config, registry: Registry, is_inner: bool = False) -> tuple[str, str, str]:
    """What decides a job's splits, its features, and its one pass of the model."""
    settings = registry.get("model", config["model"]["name"]).settings
    # What a split chooses depends on every parameter, so such jobs share no pass.
    is_nested = not is_inner and chooses_inside_splits(config)
    per_pass = {
        key: value
        for key, value in config["model"].items()
        if key == "name" or is_nested or not settings[key].details.one_pass
    }
    splits, features = (
        [config["evaluator"], config["seed"]],
        [config["features"], config["log_target"]],
    )
    choices = is_nested and [config[key] for key in _CHOSEN_BY]
    return json.dumps(splits), json.dumps(features), json.dumps([per_pass, choices])


def in_sharing_order(
    items: Iterable[_Item], keys: Callable[[_Item], tuple[str, ...]]
) -> list[list[_Item]]:
    """Group items with equal keys, and order the groups so that equal leading keys are adjacent."""
    first_seen: dict[tuple[str, ...], int] = {}

    def rank(item: _Item) -> tuple[int, ...]:
        parts = keys(item)
        prefixes = (parts[: length + 1] for length in range(len(parts)))
        return tuple(first_seen.setdefault(prefix, len(first_seen)) for prefix in prefixes)

    groups: dict[tuple[int, ...], list[_Item]] = {}
    for item in items:
        groups.setdefault(rank(item), []).append(item)
    return [groups[key] for key in sorted(groups)]
