import json
from typing import Annotated, Literal

from mlcore.commands.loading import plugins_for_command
from mlcore.components.declaration import Component
from mlcore.components.registry import Registry
from mlcore.errors import InputError, suggest
from mlcore.parameters.parameter import KINDS
from mlcore.system.terminal import show
from mlcore.views.reference import as_markdown, as_record, as_text

_LISTED = (*KINDS, "metric", "check")


def command(
    name: str | None = None,
    /,
    *,
    output: Annotated[Literal["text", "json", "markdown"], "how to print"] = "text",
) -> int:
    """List every component, metric and check, with its provider and parameters.

    NAME narrows the list to one component, one kind such as model, or one provider.
    """
    registry = plugins_for_command().registry
    components = _named(name, registry)
    if output == "json":
        print("\n".join(json.dumps(as_record(c, registry), default=str) for c in components))
    else:
        show(as_markdown(components) if output == "markdown" else as_text(components, registry))
    return 0


def _named(name: str | None, registry: Registry) -> list[Component]:
    every = [component for kind in _LISTED for component in registry.components(kind)]
    found = [c for c in every if name in (None, c.name, c.kind, c.provider)]
    if found:
        return found
    if name in registry.broken:
        raise InputError(f"The plugin {name} failed to load: {registry.broken[name]}")
    known = [*(c.name for c in every), *_LISTED, *(c.provider for c in every)]
    raise InputError(f"There is no component, kind or provider {name}. {suggest(name, known, 60)}")
