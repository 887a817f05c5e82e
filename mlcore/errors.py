"""The errors that users see, and how their messages are worded."""

import difflib
from collections.abc import Iterable

_MOST_LISTED = 20


class InputError(ValueError):
    """Wrong configuration or input: the command prints the message alone and exits with 2.

    The message names the key or the file, what was given and what would work.
    """


class RunFailed(RuntimeError):
    """A run from Python failed for a reason other than its input; it is stored as failed."""


def counted(count: int, noun: str) -> str:
    plural = "es" if noun.endswith("s") else "s"
    return f"{count:,} {noun}{'' if count == 1 else plural}"


def listing(names: Iterable[object], most: int = _MOST_LISTED) -> str:
    """Join names with commas, cutting a long list short."""
    texts = [str(name) for name in names]
    more = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + more


def nearest(given: object, options: Iterable[str], likeness: float = 0.6) -> str | None:
    """The option that `given` most resembles, if it resembles any."""
    by_folded = {option.casefold(): option for option in options}
    near = difflib.get_close_matches(str(given).casefold(), by_folded, n=1, cutoff=likeness)
    return by_folded[near[0]] if near else None


def suggest(given: object, options: Iterable[str], most: int = _MOST_LISTED) -> str:
    """End an error message with the option nearest to `given`, if any is near, and the choices."""
    choices = list(dict.fromkeys(options))
    if not choices:
        return "There are none to choose from."
    near = nearest(given, choices)
    hint = f"Did you mean {near}? " if near else ""
    return f"{hint}Choose from: {listing(choices, most)}."


def describe_error(error: BaseException) -> str:
    """One line for any failure; only an unexpected one needs its type named."""
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
