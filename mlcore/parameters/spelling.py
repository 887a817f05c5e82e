"""Config values as a user would type them."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any


def spell(value: Any) -> str:
    """A config value as it is typed on the command line."""
    if isinstance(value, str | Path):
        return str(value)
    if isinstance(value, list | tuple):
        return f"[{','.join(map(_spell_item, value))}]"
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{key}:{_spell_item(item)}" for key, item in value.items()) + "}"
    return json.dumps(value, default=str)


def _spell_item(value: Any) -> str:
    if isinstance(value, str) and not value.replace("_", "").replace(".", "").isalnum():
        return quoted(value)
    return spell(value)


def quoted(text: str) -> str:
    """In Hydra's quotes, where a backslash is special only before a quote."""
    doubled = re.sub(r"(\\+)(?='|\Z)", r"\1\1", text)
    return "'" + doubled.replace("'", "\\'") + "'"


def unquoted(text: str) -> str:
    """The reverse of `quoted`, for either kind of quote."""
    escapes = rf"\\+(?={text[0]}|\Z)"
    return re.sub(escapes, lambda run: run[0][: len(run[0]) // 2], text[1:-1])


def flatten(config: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """A nested config under dotted keys."""
    flat: dict[str, Any] = {}
    for key, value in config.items():
        if isinstance(value, Mapping) and value:
            flat |= flatten(value, f"{prefix}{key}.")
        else:
            flat[f"{prefix}{key}"] = value
    return flat
