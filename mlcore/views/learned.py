"""What a model says that it learned."""

from collections.abc import Iterator
from typing import Any

from mlcore.pages.blocks import Block, Code
from mlcore.parameters.spelling import spell
from mlcore.storage.result import Result

_MOST_CHARACTERS = 300


def learned_blocks(result: Result) -> Iterator[Block]:
    if result.learned:
        caption = "Learned" if len(result.folds) == 1 else "Learned in the first fold"
        yield Code("\n".join(learned_lines(result)), caption)


def learned_lines(result: Result) -> list[str]:
    return result.learned.get("text") or [f"{k}: {_brief(v)}" for k, v in result.learned.items()]


def _brief(value: Any) -> str:
    text = spell(_rounded(value))
    if len(text) > _MOST_CHARACTERS:
        return f"{text[:_MOST_CHARACTERS]}... (all in result.json)"
    return text


def _rounded(value: Any) -> Any:
    if isinstance(value, list):
        return [_rounded(item) for item in value[:_MOST_CHARACTERS]]
    return float(f"{value:.5g}") if isinstance(value, float) else value
