"""How large a value may be. Past these limits, parsers and NumPy fail in ways that name no key."""

import re
from collections.abc import Mapping
from itertools import accumulate
from typing import Any

from mlcore.errors import InputError

MOST_JOBS = 10_000
_MOST_LEVELS = 20
_MOST_ITEMS = 1_000_000
_LARGEST_WHOLE_NUMBER = 2**63 - 1


def check_brackets(key: str, text: str) -> None:
    steps = (1 if bracket in "([{" else -1 for bracket in re.findall(r"[()\[\]{}]", text))
    if max(accumulate(steps), default=0) > _MOST_LEVELS:
        raise too_deep(key)


def check_size(key: str, value: Any) -> None:
    """Walks a level at a time, since a value may hold itself or repeat a YAML anchor endlessly."""
    level, count = [value], 0
    for _ in range(_MOST_LEVELS + 1):
        below: list[Any] = []
        for item in level:
            if isinstance(item, int) and abs(item) > _LARGEST_WHOLE_NUMBER:
                raise too_large(key)
            if isinstance(item, Mapping | list | tuple):
                if (count := count + len(item)) > _MOST_ITEMS:
                    raise InputError(f"{key} holds more than {_MOST_ITEMS:,} items, the limit.")
                below += item.values() if isinstance(item, Mapping) else item
        if not (level := below):
            return
    raise too_deep(key)


def too_deep(key: str) -> InputError:
    return InputError(f"{key} is nested more than {_MOST_LEVELS} levels deep, the limit.")


def too_large(key: str) -> InputError:
    return InputError(f"{key} holds a whole number beyond the limit of {_LARGEST_WHOLE_NUMBER:,}.")
