"""Declarations as text, for `--help` and `mlcore plugins`."""

import shutil
import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from mlcore.components.declaration import REQUIRED, Component, Setting
from mlcore.parameters.annotations import choices
from mlcore.parameters.spelling import spell

_WIDEST_TERM = 40


def columns(rows: Sequence[tuple[str, str]]) -> str:
    """Indented terms, each with its explanation wrapped to the terminal beside it."""
    terms = (len(term) for term, _ in rows if len(term) <= _WIDEST_TERM)
    indent = max(terms, default=0) + 4
    room = max(shutil.get_terminal_size((120, 0)).columns - indent, 30)
    lines = []
    for term, text in rows:
        beside = textwrap.wrap(text, room, break_long_words=False) or [""]
        if len(term) > _WIDEST_TERM and text:
            beside.insert(0, "")
        lines.append(f"  {term}".ljust(indent) + beside[0])
        lines += [" " * indent + line for line in beside[1:]]
    return "\n".join(line.rstrip() for line in lines)


def assignment(setting: Setting, values: Mapping[str, Any] | None = None) -> str:
    """`k=5`, with the value in `values` or else the default."""
    value = (values or {}).get(setting.name, setting.default)
    return f"{setting.name}={'(required)' if value is REQUIRED else spell(value)}"


def typed_as(component: Component) -> str:
    if component.kind == "check":
        return f"the check {component.name}"
    return f"{'rank_by' if component.kind == 'metric' else component.kind}={component.name}"


def parameters_of(component: Component) -> Mapping[str, Setting]:
    """Those that a user sets; the arguments of a metric or a check come from mlcore."""
    return {} if component.kind in ("metric", "check") else component.settings


def parameter_rows(
    component: Component, values: Mapping[str, Any] | None = None
) -> list[tuple[str, str]]:
    """Each parameter with its value, beside its help and the words that it takes."""
    rows = []
    for setting in parameters_of(component).values():
        words = [word for word in choices(setting.annotation) if word not in ("true", "false")]
        listed = f"({' | '.join(words)})" if words else ""
        rows.append((assignment(setting, values), f"{setting.details.help} {listed}".strip()))
    return rows


def file_summary(path: Path) -> str:
    """A YAML file's first comment line, other than Hydra's `# @package`."""
    lines = path.read_text(encoding="utf-8", errors="replace").splitlines()
    comments = (line.lstrip("# ") for line in lines if line.startswith("#"))
    return next((text for text in comments if text and not text.startswith("@package")), "")
