"""Where mlcore listed the options and not the user, keep only those that can serve the data."""

import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import redirect_stdout, suppress
from typing import Any

from mlcore.components.declaration import REQUIRED, Component
from mlcore.components.registry import Registry
from mlcore.data.loading import DataLoader
from mlcore.dataset import Dataset
from mlcore.storage.records import Config

_TARGETS = {"classification": "classes", "regression": "numbers"}


def why_incomplete(component: Component, given: Collection[str]) -> str | None:
    required = (s.name for s in component.settings.values() if s.default is REQUIRED)
    return next((f"needs {name}=" for name in required if name not in given), None)


def misfits(
    configs: Sequence[Config], kinds: Collection[str], registry: Registry
) -> Iterator[tuple[int, str, str]]:
    """The position of each config whose choice of one of `kinds` is unsuited, the kind and why."""
    loader = DataLoader(registry)
    by_data: dict[tuple[str, str], list[int]] = {}
    for position, config in enumerate(configs):
        by_data.setdefault(loader.identity(config), []).append(position)
    for positions in by_data.values():
        if (data := _load(loader, configs[positions[0]])) is None:
            continue
        for position in positions:
            sections: Mapping[str, Any] = configs[position]
            for kind in kinds:
                component = registry.get(kind, sections[kind]["name"])
                if reason := _why_unsuited(component, sections[kind], data):
                    yield position, kind, reason


def _load(loader: DataLoader, config: Config) -> Dataset | None:
    """The jobs themselves report a fault in their data."""
    with suppress(Exception), redirect_stdout(sys.stderr):
        return loader.load(config)
    return None


def _why_unsuited(component: Component, values: Mapping[str, Any], data: Dataset) -> str | None:
    traits = component.traits
    if data.schema.task not in traits.tasks:
        return f"not for a target of {_TARGETS[data.schema.task]}"
    most_rows = traits.most_rows(values) if callable(traits.most_rows) else traits.most_rows
    if most_rows and len(data) > most_rows:
        return f"slow beyond {most_rows:,} rows; choose it by name to run it anyway"
    if traits.fewest_rows and len(data) < traits.fewest_rows(values):
        return f"needs more than {len(data):,} rows"
    return None


def left_out_note(left_out: Sequence[tuple[str, str]]) -> str:
    """From pairs of a choice, such as `model=ols`, and the reason against it."""
    by_reason: dict[str, list[str]] = {}
    for choice, reason in dict.fromkeys(left_out):
        by_reason.setdefault(reason, []).append(choice)
    parts = (f"{', '.join(choices)} ({reason})" for reason, choices in by_reason.items())
    return f"Left out: {'; '.join(parts)}."
