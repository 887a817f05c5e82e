"""What to tell someone who gave a key that no chosen component has."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, get_origin

from mlcore.components.context import Context
from mlcore.components.declaration import Component
from mlcore.components.registry import Registry
from mlcore.config.folders import GROUPS
from mlcore.config.keys import TUNABLE, owners_of
from mlcore.config.settings import TOP_LEVEL
from mlcore.dataset import Schema
from mlcore.errors import InputError, listing, nearest
from mlcore.parameters.parameter import KINDS

_TYPO = 0.8
"""How alike two names are, from 0 to 1, when one is a slip for the other."""


def unknown_key(key: str, configs: Sequence[Mapping[str, Any]], registry: Registry) -> InputError:
    """`configs` are those of the jobs, of which only the choice of components must be valid."""
    parts = key.removeprefix("tune.").split(".")
    sections = TUNABLE if key.startswith("tune.") else (*KINDS, "select")
    if parts[0] in (*sections, "tune"):
        if len(parts) == 1:
            return InputError(f"{key} is a section; set one of its keys, as in {key}.KEY=VALUE.")
        sections, parts = (parts[0],), parts[1:]
    name, prefix = parts[0], key.removesuffix(".".join(parts))
    if name == "_target_":
        return no_target(sections[0] if len(sections) == 1 else "model", registry)
    chosen = list(dict.fromkeys(owners_of(c, registry)[s] for c in configs for s in sections))
    others = [c for kind in sections for c in registry.components(kind) if c not in chosen]
    inside = dict(_passed_on(configs, sections, registry))
    if name in inside:
        return InputError(f"There is no parameter {key}; write {prefix}{inside[name]}.")
    if owners := [other for other in others if name in other.settings]:
        instead = [c for c in chosen if c.kind in {owner.kind for owner in owners}]
        takes = "; ".join(f"{_choice(c)} takes {listing(c.settings) or 'none'}" for c in instead)
        belongs = " or ".join(map(_choice, owners))
        return InputError(
            f"The parameter {key} belongs to {belongs}, which is not chosen: {takes}."
        )
    if len(parts) > 1 and (named := [c for c in (*chosen, *others) if c.name == name]):
        if named[0] not in chosen:
            return InputError(f"{key} is for {_choice(named[0])}, which is not chosen.")
        name, chosen, others = parts[1], named[:1], []

    hints = {setting: setting for component in chosen for setting in component.settings}
    if len(sections) > len(TUNABLE):
        hints |= {known: known for known in (*GROUPS, *TOP_LEVEL.settings, "tune")}
    elsewhere = {s: f"{s}, which needs {_choice(c)}" for c in others for s in c.settings}
    # Changing the component is poor advice, unless the key is all but that component's.
    hints = inside | hints
    near = nearest(name, elsewhere | hints, _TYPO) or nearest(name, hints)
    hints = elsewhere | hints
    advice = f"Did you mean {hints[near]}?" if near else "Add --help to list the keys."
    return InputError(f"There is no parameter {key}. {advice}")


def no_target(kind: str, registry: Registry) -> InputError:
    """Hydra's `_target_` would let a config call any function, so a component stands in for it."""
    ways = (
        f" For an installed class, write {_choice(component)} {setting.name}=CLASS; in a file, "
        f"`name: {component.name}` and `{setting.name}: CLASS`."
        for component in registry.components(kind)
        for setting in component.settings.values()
        if setting.details.names_class
    )
    plugin = " To add your own, see mlcore new-plugin --help."
    return InputError(f"mlcore has no _target_: a {kind} is chosen by name.{next(ways, plugin)}")


def _choice(component: Component) -> str:
    return f"{component.kind}={component.name}"


def _passed_on(
    configs: Sequence[Mapping[str, Any]], sections: Sequence[str], registry: Registry
) -> Iterator[tuple[str, str]]:
    """The parameters of wrapped estimators, each with the key that reaches it: `params.tol`."""
    for kind in TUNABLE:
        for section in (config[kind] for config in configs if kind in sections):
            component = registry.get(kind, section["name"])
            for setting in component.settings.values():
                if (get_origin(setting.annotation) or setting.annotation) not in (dict, Mapping):
                    continue
                for task in component.traits.tasks:
                    # The data is not loaded yet, and the estimator may suit only one task.
                    with suppress(Exception):
                        built = Context(registry, schema=Schema(task)).build(kind, section)
                        for name in built.get_params(deep=False).keys() - component.settings.keys():
                            yield name, f"{setting.name}.{name}"
