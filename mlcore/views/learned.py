"""What a model says that it learned."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from mlcore.errors import counted
from mlcore.pages.blocks import Block, Branch, Code, Detail, Table, Tree, portion
from mlcore.pages.rows import cell_text, significant
from mlcore.parameters.spelling import spell
from mlcore.storage.result import Result
from mlcore.views.phrases import rounded

_MOST_CHARACTERS = 300
FEW_EFFECTS = 3
_FEW_LINES = 4
_MOST_EFFECTS = 15
_MOST_EFFECTS_IN_DETAIL = 40
Effect = Mapping[str, Any]


def learned_blocks(result: Result) -> Iterator[Block]:
    learned, where = result.learned, "" if len(result.folds) == 1 else " in the first fold"
    if text := result.features.get("learned", {}).get("text"):
        yield Code("\n".join(text), f"Features{where}")
    if result.config["log_target"] and learned and "effects" not in learned:
        where += f", for the logarithm of {result.data['target']}"
    if {"tree", "trees", "text"} <= learned.keys():
        title, *outline = learned["text"]
        yield Tree(
            f"Learned{where}. {title}", _branch(learned["tree"], "all rows"), "\n".join(outline)
        )
    elif lines := _lines(learned):
        yield Code("\n".join(lines), f"Learned{where}")
    if effects := learned.get("effects"):
        yield from _effect_blocks(result, effects, where)


def learned_summary(result: Result) -> str:
    """On one line, for a sweep's table."""
    parts = [*result.features.get("learned", {}).get("text", ())]
    if effects := result.learned.get("effects"):
        parts += [
            f"{effect['name']} {_figure(effect['coef'])}"
            for effect in _largest(effects)[:FEW_EFFECTS]
        ]
    elif text := result.learned.get("text"):
        parts += text if len(text) <= _FEW_LINES else text[:1]
    return "; ".join(" ".join(part.split()) for part in parts)


def _lines(learned: Mapping[str, Any]) -> list[str]:
    if "effects" in learned or learned.get("text"):
        return list(learned.get("text", ()))
    return [f"{key}: {_brief(value)}" for key, value in learned.items()]


def _branch(node: Mapping[str, Any], condition: str) -> Branch:
    outcome = cell_text(node["predicts"]) + (f" ({node['share']:.0%})" if "share" in node else "")
    remark = f"{counted(node['rows'], 'row')}: {outcome}{' …' if 'continues' in node else ''}"
    sides = [("yes", "if"), ("no", "else")] if "if" in node else []
    return Branch(condition, remark, [_branch(node[side], node[test]) for side, test in sides])


def _effect_blocks(result: Result, effects: Sequence[Effect], where: str) -> Iterator[Block]:
    learned, target = result.learned, result.data["target"]
    if learned.get("towards"):
        subject = f"towards {target} = {learned['towards']}"
    else:
        subject = f"on the logarithm of {target}" if learned.get("log_target") else f"on {target}"
    caption = f"Effects {subject}{where}, per unit of each column"
    # An intercept has odds, but no ratio of them.
    constants = [
        {key: value for key, value in constant.items() if not key.startswith("odds")}
        for constant in learned.get("constants", ())
    ]
    largest = _largest(effects)
    if len(effects) <= _MOST_EFFECTS:
        shown = effects
        yield _effect_table(caption, [*effects, *constants])
    else:
        shown = largest[:_MOST_EFFECTS]
        caption += portion(len(shown), len(effects), "effects: the strongest")
        # A pixel's effect means little on its own.
        table = _effect_table(caption, [*shown, *constants] if len(constants) == 1 else shown)
        yield Detail([table]) if result.data["image_shape"] else table
        if more := largest[_MOST_EFFECTS:_MOST_EFFECTS_IN_DETAIL]:
            yield Detail([_effect_table(f"The next {len(more)}; result.json has all", more)])
        if zeros := sum(effect["coef"] == 0 for effect in effects):
            yield f"Exactly zero: {counted(zeros, 'effect')}."
    if references := dict.fromkeys(e["reference"] for e in shown if e.get("reference")):
        yield f"Categories are measured against {', '.join(references)}."


def _largest(effects: Sequence[Effect]) -> list[Effect]:
    return sorted((e for e in effects if e["coef"]), key=lambda effect: -(effect.get("size") or 0))


def _effect_table(caption: str, effects: Sequence[Effect]) -> Table:
    """Only the columns that some effect has: under a penalty there are no standard errors."""
    labels = {"class": "class", "against": "against", "name": "column"}
    figures = {
        ("coef",): "effect",
        ("se",): "standard error",
        ("low", "high"): "95% interval",
        ("odds_ratio",): "odds ratio",
        ("odds_low", "odds_high"): "its interval",
    }
    present = {key for effect in effects for key in effect}
    labels = {key: header for key, header in labels.items() if key in present}
    figures = {keys: header for keys, header in figures.items() if keys[0] in present}
    rows = [
        [
            *(effect.get(key) or "the rest" for key in labels),
            *(" to ".join(_figure(effect[k]) for k in keys if k in effect) for keys in figures),
        ]
        for effect in effects
    ]
    return Table(caption, [*labels.values(), *figures.values()], rows, len(labels))


def _figure(value: float | None) -> str:
    return "-" if value is None else significant(value, 5)


def _brief(value: Any) -> str:
    text = spell(rounded(value))
    if len(text) > _MOST_CHARACTERS:
        return f"{text[:_MOST_CHARACTERS]}... (all in result.json)"
    return text
