"""Run the registered checks."""

from typing import Any

from mlcore.components.registry import Registry


def run_checks(registry: Registry, needing: str | None = None, **supplied: Any) -> list[str]:
    """The notes of the checks whose arguments are all supplied, and include `needing`."""
    notes = []
    for check in registry.as_announced("check"):
        wanted = check.arguments.keys()
        if wanted <= supplied.keys() and (needing is None or needing in wanted):
            found = check.factory(**{name: supplied[name] for name in wanted})
            notes += [found] if isinstance(found, str) else list(found or ())
    return notes
