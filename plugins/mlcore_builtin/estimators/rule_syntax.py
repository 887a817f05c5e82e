"""Reading rules such as `petal_length <= 2.45 and island == Dream -> setosa; versicolor`."""

import math
import operator
import re
from collections.abc import Sequence
from typing import TypeAlias, TypedDict

import mlcore

COMPARISONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}
_QUOTED = r"""(?<!\w)(?:"[^"]*"|'[^']*')(?!\w)"""
_FORM = (
    "Write COLUMN <= NUMBER and COLUMN == CATEGORY -> LABEL; quote a name that holds and, ; or ->"
)

Condition: TypeAlias = tuple[int, str, float]
"""A column's position, a key of `COMPARISONS`, and a number or a category's position."""


class Rule(TypedDict):
    text: str
    conditions: list[Condition]
    label: int
    """A position in the schema's classes."""


def parse_rules(rules: str | Sequence[str], schema: mlcore.Schema) -> list[Rule]:
    """Read a list of rules, or one text with `;` or line ends between them."""
    given = _split(rules, r"[;\n]") if isinstance(rules, str) else rules
    texts = [text.strip() for text in given if text.strip()]
    if not texts:
        raise mlcore.InputError(f"model.rules is empty. {_FORM}.")
    parsed: list[Rule] = []
    for text in texts:
        key = f"model.rules, in {text!r}"
        if parsed and not parsed[-1]["conditions"]:
            raise mlcore.InputError(
                f"{key}: it is never reached, since {parsed[-1]['text']!r} before it matches "
                "every row. Only the last rule may have no condition."
            )
        parsed.append(_parse_rule(text, schema, key))
    return parsed


def _parse_rule(text: str, schema: mlcore.Schema, key: str) -> Rule:
    arrows = _find(text, "->")
    if not arrows:
        if _unquote(text) not in schema.classes and _find(text, r"\w\s*[<>=!]"):
            raise mlcore.InputError(f"{key}: the condition leads to no label. {_FORM}.")
        return Rule(text=text, conditions=[], label=schema.class_index(_unquote(text), key))
    test, label = text[: arrows[0].start()], text[arrows[0].end() :]
    conditions = [_parse_condition(part, schema, key) for part in _split(test, r"(?i:\sand\s)")]
    return Rule(text=text, conditions=conditions, label=schema.class_index(_unquote(label), key))


def _parse_condition(text: str, schema: mlcore.Schema, key: str) -> Condition:
    signs = _find(text, "|".join(COMPARISONS))
    if not signs:
        raise mlcore.InputError(f"{key}: {text.strip()!r} compares nothing. {_FORM}.")
    # Names and categories may hold signs too, as in `sex=male > 0` and `income == <=50K`.
    after_column = [sign for sign in signs if _unquote(text[: sign.start()]) in schema.columns]
    sign = after_column[-1] if after_column else signs[0]
    position = schema.column_index(_unquote(text[: sign.start()]), key)
    column, value = schema.columns[position], _unquote(text[sign.end() :])
    if column not in schema.categories:
        return position, sign[0], _parse_number(value, column, key)
    categories = schema.categories[column]
    if COMPARISONS[sign[0]] not in (operator.eq, operator.ne):
        raise mlcore.InputError(f"{key}: {column} holds categories, so use == or !=.")
    if value not in categories:
        hint = mlcore.suggest(value, categories)
        raise mlcore.InputError(f"{key}: {column} has no category {value!r}. {hint}")
    return position, sign[0], categories.index(value)


def _parse_number(text: str, column: str, key: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise mlcore.InputError(f"{key}: {column} holds numbers, but {text!r} is not one. {_FORM}.")
    return value


def _find(text: str, pattern: str) -> list[re.Match[str]]:
    """The matches that stand outside quotes."""
    return [match for match in re.finditer(f"{_QUOTED}|({pattern})", text) if match[1]]


def _split(text: str, separator: str) -> list[str]:
    cuts = [0, *(edge for match in _find(text, separator) for edge in match.span()), len(text)]
    return [text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]


def _unquote(text: str) -> str:
    text = text.strip()
    return text[1:-1] if re.fullmatch(_QUOTED, text) else text
