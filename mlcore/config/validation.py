"""Check a whole config against the declarations, and fill in every default."""

import json
from collections.abc import Mapping
from typing import Any, cast

from mlcore.components.registry import Registry
from mlcore.config.limits import check_size
from mlcore.config.settings import TOP_LEVEL
from mlcore.config.tuning import check_tune
from mlcore.data.selection import SELECT
from mlcore.errors import InputError, nearest, suggest
from mlcore.parameters.parameter import KINDS
from mlcore.storage.records import Config

_SECTIONS = (*KINDS, "select", "tune")


def check_config(config: Mapping[str, Any], registry: Registry) -> Config:
    for key, value in config.items():
        check_size(key, value)
    top = {key: value for key, value in config.items() if key not in _SECTIONS}
    for key in top.keys() - TOP_LEVEL.settings.keys():
        advice = _advice(key, registry)
        raise InputError(f"A config file sets {key}, which is no top-level key. {advice}")
    selection = config.get("select") or {}
    if not isinstance(selection, Mapping):
        raise InputError(f"select must be a mapping. {suggest('', SELECT.settings)}")
    checked: dict[str, Any] = {kind: registry.check(kind, config.get(kind)) for kind in KINDS}
    checked["select"] = SELECT.check(selection)
    checked["tune"] = check_tune(config.get("tune"), checked, registry)
    checked.update(TOP_LEVEL.check(top, path=""))
    metrics = ["auto", *(metric.name for metric in registry.as_announced("metric"))]
    if (rank_by := checked["rank_by"]) not in metrics:
        raise InputError(f"rank_by={rank_by}: there is no such metric. {suggest(rank_by, metrics)}")
    try:
        json.dumps(checked, allow_nan=False, ensure_ascii=False).encode()
    except UnicodeEncodeError as error:
        around = error.object[max(error.start - 30, 0) : error.end + 10]
        raise InputError(
            f"A path or value is not valid UTF-8, near {around!a}. Rename it."
        ) from None
    except (TypeError, ValueError) as error:
        raise InputError(
            f"A config holds only finite numbers, text, lists and mappings: {error}"
        ) from None
    return cast(Config, checked)


def _advice(key: str, registry: Registry) -> str:
    for owner in (SELECT, *(c for kind in KINDS for c in registry.components(kind))):
        if key in owner.settings:
            return f"In a file, a parameter goes under its section: `{owner.kind}: {{{key}: ...}}`."
    near = nearest(key, [*_SECTIONS, *TOP_LEVEL.settings])
    return f"Did you mean {near}?" if near else f"A helper variable must be used, as ${{{key}}}."
