"""Config values as a user would type them."""

import json
import re
import shlex
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

# Text that the command line would read as null, a list, a sweep or a quotation.
_MISREAD = re.compile(r"""\A(null\Z|\w+\(|['"\[{\s])|,|\s\Z""")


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


def assignments(values: Mapping[str, Any]) -> str:
    """Several keys and values, as they are typed: `model=knn k=3`."""
    return " ".join(f"{key}={spell(value)}" for key, value in values.items())


def shell_argument(key: str, value: Any) -> str:
    """`key=value` for a message, ready to paste into a shell: `'drop=[a,b]'`, `target=price`."""
    is_misread = isinstance(value, str | Path) and _MISREAD.search(str(value))
    return shell_words([f"{key}={quoted(str(value)) if is_misread else spell(value)}"])


def shell_words(words: Iterable[object]) -> str:
    """Arguments, or a whole command, each quoted where bash or zsh would take it apart."""
    return " ".join(_shell_word(str(word)) for word in words)


def _shell_word(word: str) -> str:
    # Around single quotes, double ones read better than shlex's '"'"'.
    if "'" in word and not re.search(r'["$`\\!]', word):
        return f'"{word}"'
    return shlex.quote(word)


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
