"""Check a whole config against the declarations, and fill in every default."""

import json
from collections.abc import Mapping
from typing import Any, cast

from mlcore.components.registry import Registry
from mlcore.config.settings import TOP_LEVEL
from mlcore.config.tuning import check_tune
from mlcore.data.selection import SELECT
from mlcore.errors import InputError, suggest
from mlcore.parameters.parameter import KINDS
from mlcore.storage.records import Config

_SECTIONS = (*KINDS, "select", "tune")


def check_config(config: Mapping[str, Any], registry: Registry) -> Config:
    top = {key: value for key, value in config.items() if key not in _SECTIONS}
    for key in top.keys() - TOP_LEVEL.settings.keys():
        raise InputError(
            f"A config file sets {key}, which is no top-level key; a parameter goes under its "
            f"section, such as model. {suggest(key, [*_SECTIONS, *TOP_LEVEL.settings])}"
        )
    selection = config.get("select") or {}
    if not isinstance(selection, Mapping):
        raise InputError(f"select must be a mapping. {suggest('', SELECT.settings)}")
    checked: dict[str, Any] = {kind: registry.check(kind, config.get(kind)) for kind in KINDS}
    checked["select"] = SELECT.check(selection)
    checked["tune"] = check_tune(config.get("tune"), checked, registry)
    checked.update(TOP_LEVEL.check(top, path=""))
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
