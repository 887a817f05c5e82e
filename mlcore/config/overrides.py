"""`key=value` arguments. A value is read by its declared type, so text needs no Hydra quoting."""

import json
import math
import os
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any, get_args

import numpy as np

from mlcore.config.limits import MOST_JOBS, check_brackets, check_size, too_large
from mlcore.errors import InputError
from mlcore.parameters.annotations import alternatives, conform, item_type
from mlcore.parameters.spelling import shell_words, spell, unquoted

_FUNCTION = re.compile(r"(range|sort|shuffle|interval|tag|int|float|str|bool)\(.*\)")
_SIMPLE = re.compile(r"true|false|-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?(e[-+]?[0-9]+)?")
_CHOICE = re.compile(r"choice\((.*)\)")
_QUOTED = re.compile(r"""'((?:\\.|[^'\\])*)'|"((?:\\.|[^"\\])*)\"""")


@dataclass(frozen=True)
class Override:
    key: str
    value: Any
    """Text as typed, or any value when `is_text` is false."""
    is_text: bool = True
    optional: bool = False
    """Dropped, not refused, when no chosen component owns the key."""

    def __post_init__(self) -> None:
        if self.is_text:
            check_brackets(self.key, self.value)
        else:
            check_size(self.key, self.value)

    @classmethod
    def parse(cls, argument: str, optional: bool = False) -> "Override":
        key, equals, text = argument.partition("=")
        if key.startswith("~hydra"):
            return cls(key, text)
        if key.startswith("~"):
            raise InputError(
                f"{argument}: a key cannot be deleted, since each has a default. Give the value "
                f"that you want, or {key[1:]}=null where it may have none."
            )
        if not equals and argument.endswith((".csv", ".xlsx", ".yaml")):
            raise InputError(
                f"{argument} needs a key: path=FILE for data, or experiment=FILE for a config."
            )
        if not (key and equals):
            raise InputError(f"{argument!r} is not key=value; leave no space around the = sign.")
        return cls(key if is_for_hydra(key) else key.lstrip("+"), text, optional=optional)

    @classmethod
    def of(cls, key: str, value: Any) -> "Override":
        """From a Python value; an array, a Series or a generator counts as a list."""
        if isinstance(value, Iterator):
            value = list(islice(value, MOST_JOBS + 1))
        return cls(key, value.tolist() if hasattr(value, "tolist") else value, is_text=False)

    def __str__(self) -> str:
        if self.key.startswith("~") and not self.value:
            return self.key
        return f"{self.key}={spell(plain(self.value))}"

    def typed(self, annotation: Any) -> str:
        """As a sweep's command line has it, where several values have no brackets."""
        if self.is_text or self.is_tuned or not self._holds_several(annotation):
            return str(self)
        return f"{self.key}={spell(plain(self.value))[1:-1]}"

    @property
    def is_tuned(self) -> bool:
        """Whether the values are candidates inside each job, which no sweep takes apart."""
        return self.key.startswith("tune.") and not self.key.startswith("tune.evaluator")

    @property
    def is_glob(self) -> bool:
        return isinstance(self.value, str) and self.value.startswith("glob(")

    @property
    def is_sweep(self) -> bool:
        """Whether Hydra's own grammar reads the value as several, or as an interval."""
        parsed = _parse_with_hydra(self.value) if self.is_text and not self.is_tuned else None
        return parsed is not None and bool(parsed.is_sweep_override())

    def at_ends(self) -> "Override":
        """Cut a sweep down to the ends of an interval, or the start of a range."""
        parsed = _parse_with_hydra(self.value) if self.is_sweep else None
        if parsed and parsed.is_interval_sweep():
            return replace(self, value=f"{parsed.value().start},{parsed.value().end}")
        if parsed and parsed.is_range_sweep():
            return replace(self, value=str(parsed.value().start))
        return self

    def needs_a_sweep(self) -> InputError:
        typed = shell_words([self])
        return InputError(f"{typed} gives several values. Give one, or run a sweep with mlcore -m.")

    def values(self, annotation: Any, sweeping: bool) -> list[Any]:
        """Every value that this override gives a key of the declared type."""
        if self.is_text:
            texts = self._choices(annotation, sweeping)
            values = (read_value(self.key, text, annotation) for text in texts)
        elif sweeping and self._holds_several(annotation):
            values = (plain(value) for value in self.value)
        else:
            return [plain(self.value)]
        found = list(islice(values, MOST_JOBS + 1))
        if not found:
            raise InputError(f"{self} gives no values.")
        if len(found) > MOST_JOBS:
            raise self._too_many()
        return found

    def _too_many(self) -> InputError:
        return InputError(f"{self.key} has more than {MOST_JOBS:,} values, the limit of a sweep.")

    def _holds_several(self, annotation: Any) -> bool:
        """A Python list is a sweep when it is nested deeper than the key's type."""
        value = self.value
        while isinstance(value, list | tuple | range):
            if (annotation := item_type(annotation)) is None:
                return True
            value = next((item for item in value if item is not None), None)
        return False

    def _choices(self, annotation: Any, sweeping: bool) -> Iterator[str]:
        text = self.value
        if _is_literal(text, annotation):
            return iter([text])
        if choice := _CHOICE.fullmatch(text):
            pieces = iter(_split(choice[1]))
        elif _FUNCTION.fullmatch(text) and (expanded := self._expand(annotation)):
            pieces = expanded
        else:
            split = _split(text)
            # A comma can be part of a text: `sep=,`, or a file name.
            whole = not sweeping or "" in split or os.path.exists(os.path.expanduser(text))  # noqa: PTH111
            if len(split) == 1 or (_takes_text(annotation) and whole):
                return iter([text])
            pieces = iter(split)
        if sweeping:
            return pieces
        if item_type(annotation) is None:
            raise self.needs_a_sweep()
        return iter([f"[{','.join(pieces)}]"])

    def _expand(self, annotation: Any) -> Iterator[str] | None:
        """The values of one of Hydra's sweep functions; None if the text is no sweep."""
        parsed = _parse_with_hydra(self.value)
        if parsed is None and not _takes_text(annotation):
            raise InputError(f"{self} cannot be read. Write a range as '{self.key}=range(1,9,2)'.")
        if parsed is None or not parsed.is_sweep_override():
            return None
        if not parsed.is_discrete_sweep():
            raise InputError(f"{self} needs a sweeper that samples: add hydra/sweeper=optuna.")
        if parsed.is_range_sweep():
            return iter(self._range(parsed.value()))
        return map(str, parsed.sweep_string_iterator())

    def _range(self, sweep: Any) -> list[str]:
        """Counted in decimals: in binary, three steps of 0.1 from 0.1 fall short of 0.4."""
        given = (sweep.start, sweep.stop, sweep.step)
        check_size(self.key, given)
        if not sweep.step or not all(map(math.isfinite, given)):
            raise InputError(f"{self} cannot be read: it needs finite ends, and a step.")
        is_whole = all(isinstance(number, int) for number in given)
        start, stop, step = (Decimal(n if is_whole else f"{n:.14g}") for n in given)
        count = math.ceil((stop - start) / step)
        if count > MOST_JOBS:
            raise self._too_many()
        steps = (start + index * step for index in range(count))
        texts = [str(value if is_whole else float(value)) for value in steps]
        return random.sample(texts, len(texts)) if sweep.shuffle else texts


def is_for_hydra(key: str) -> bool:
    return key.lstrip("+~").startswith(("hydra.", "hydra/"))


def _takes_text(annotation: Any) -> bool:
    return any(option in (str, Path) for option in alternatives(annotation))


def _is_literal(text: str, annotation: Any) -> bool:
    """Whether the type lists this very text, which may look like anything: `decimal=,`."""
    return any(text in get_args(option) for option in alternatives(annotation))


def read_value(key: str, text: str, annotation: Any) -> Any:
    """One value as it is typed, for a key of the declared type."""
    check_brackets(key, text)
    if re.search(r"\d{400}", text) and not _takes_text(item_type(annotation) or annotation):
        # Python refuses to read a very long number, and a float cannot hold one.
        raise too_large(key)
    value = _read(text, annotation)
    check_size(key, value)
    return value


def _read(text: str, annotation: Any) -> Any:
    if _is_literal(text, annotation):
        return text
    items = item_type(annotation)
    if items is not None and text.startswith("[") and text.endswith("]"):
        return [_read(piece, items) for piece in _split(text[1:-1]) if piece]
    if _QUOTED.fullmatch(text):
        return unquoted(text)
    if text == "null" and (annotation is Any or type(None) in alternatives(annotation)):
        return None
    declared = [*alternatives(annotation), *(alternatives(items) if items else ())]
    if not any(option in (str, Path) for option in declared):
        return None if text == "None" else _typed(text)
    # Text keeps its spelling (`01`, `1e3`, `true`) unless another declared type reads it exactly.
    for option in declared:
        if option in (int, float, bool):
            try:
                value = conform(_typed(text), option)
            except TypeError:
                continue
            if option is not int or str(value) == text:
                return value
    return text


def _typed(text: str) -> Any:
    # Hydra's parser is slow to import and to run, and reads these as JSON does.
    if _SIMPLE.fullmatch(text):
        return json.loads(text)
    parsed = _parse_with_hydra(text) if text else None
    return text if parsed is None or parsed.is_sweep_override() else parsed.value()


def _parse_with_hydra(text: str) -> Any:
    from hydra.core.override_parser.overrides_parser import OverridesParser
    from hydra.errors import HydraException

    try:
        return OverridesParser.create().parse_override(f"key={text}")
    except (HydraException, ValueError):
        return None


def _split(text: str) -> list[str]:
    """Split at the commas outside brackets and quotes."""
    pieces, depth = [""], 0
    for token in re.finditer(rf"(?<![^\s,:\[({{])(?:{_QUOTED.pattern})|.", text, re.DOTALL):
        depth += (token[0] in ("(", "[", "{")) - (token[0] in (")", "]", "}"))
        if token[0] == "," and depth <= 0:
            pieces.append("")
        else:
            pieces[-1] += token[0]
    return [piece.strip() for piece in pieces]


def plain(value: Any) -> Any:
    """A Python value in the types that a stored config can hold."""
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, str):
        return [plain(item) for item in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value
