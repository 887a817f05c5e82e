"""The reference of components: for the terminal, for programs and for the manual."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from mlcore.components.declaration import REQUIRED, Component, Setting
from mlcore.components.registry import Registry
from mlcore.parameters.spelling import spell
from mlcore.views.declarations import columns, parameter_rows, parameters_of, typed_as

_PREFACE = """\
# Components

Choose a component with `KIND=NAME`, and set its parameters by their bare names:
`mlcore model=knn k=3`. `mlcore plugins NAME` shows the same in the terminal, for installed plugins
too. A sweep computes all values of a parameter marked *one pass* together. `rank_by=NAME` chooses
a metric, and the checks look at every run without being asked.

`mlcore plugins output=markdown > docs/components.md` writes this page from the declarations."""


def as_text(components: Sequence[Component], registry: Registry) -> str:
    blocks = []
    for component in components:
        provider = f"{component.provider} {registry.versions.get(component.provider, '')}".strip()
        lines = [
            f"{typed_as(component)}  (from {provider})",
            columns([("", " ".join([component.summary, *_traits(component)]))]),
            columns([(f"  {term}", text) for term, text in parameter_rows(component)]),
        ]
        blocks.append("\n".join(filter(None, lines)))
    return "\n\n".join(blocks)


def as_record(component: Component, registry: Registry) -> dict[str, Any]:
    return {
        "kind": component.kind,
        "name": component.name,
        "provider": component.provider,
        "version": registry.versions.get(component.provider),
        "summary": component.summary,
        "tasks": component.traits.tasks,
        "parameters": {
            name: {
                "required": setting.default is REQUIRED,
                "default": None if setting.default is REQUIRED else setting.default,
                "takes": setting.expected,
                "help": setting.details.help,
                "one_pass": setting.details.one_pass,
            }
            for name, setting in parameters_of(component).items()
        },
    }


def as_markdown(components: Sequence[Component]) -> str:
    blocks = [_PREFACE]
    for kind, members in groupby(components, key=lambda component: component.kind):
        blocks.append(f"## {kind}")
        for component in members:
            blocks += [f"### {component.name}", " ".join([component.summary, *_traits(component)])]
            if parameters_of(component):
                head = ["| Parameter | Default | Takes | Meaning |", "|---|---|---|---|"]
                blocks.append("\n".join([*head, *map(_row, parameters_of(component).values())]))
    return "\n\n".join(blocks)


def _traits(component: Component) -> Iterator[str]:
    if len(component.traits.tasks) == 1:
        yield f"For {component.traits.tasks[0]} only."
    if component.traits.scale_matters is True:
        yield "The scale of the columns matters."
    if component.traits.lower_is_better:
        yield "Lower is better."


def _row(setting: Setting) -> str:
    default = "required" if setting.default is REQUIRED else f"`{spell(setting.default)}`"
    meaning = re.sub(r"[<*]", r"\\\g<0>", setting.details.help)
    meaning += " (*one pass*)" if setting.details.one_pass else ""
    cells = (f"`{setting.name}`", default, setting.expected, meaning)
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"
