"""The options that a command chooses in each group, and how they meet those of a preset."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from mlcore.config.composition import Composed, Composer
from mlcore.config.folders import group_options
from mlcore.config.keys import locate, owners_of
from mlcore.config.overrides import Override
from mlcore.errors import InputError
from mlcore.parameters.parameter import KINDS


def chosen_options(override: Override, composer: Composer, sweeping: bool) -> list[str]:
    options = _glob(override, composer) if override.is_glob else override.values(str, sweeping=True)
    if len(options) > 1 and not sweeping:
        raise override.needs_a_sweep()
    return list(map(str, options))


def _glob(override: Override, composer: Composer) -> list[str]:
    from hydra.core.override_parser.overrides_parser import OverridesParser
    from hydra.errors import HydraException

    try:
        pattern: Any = OverridesParser.create().parse_override(str(override)).value()
    except HydraException:
        raise InputError(
            f"{override} cannot be read; write it as '{override.key}=glob(*,exclude=a*)'."
        ) from None
    options: list[str] = pattern.filter(
        group_options(override.key, composer.registry, composer.folders)
    )
    if not options:
        raise InputError(f"{override} matches no option.")
    return options


def compose_choices(composer: Composer, choices: Mapping[str, str]) -> Composed:
    """Compose, dropping what a preset says of a component that the command line replaced."""
    chosen: dict[str, str] = {kind: choices[kind] for kind in KINDS if kind in choices}
    if "experiment" not in choices or not chosen:
        return composer.compose(choices)
    composed = composer.compose({"experiment": choices["experiment"]})
    preset, plain = composed.config, composer.compose(chosen).config
    # Hydra has nothing to add unless a file is chosen, in the preset or over it.
    own = composed.preset.choices if composed.preset else choices
    if not (composer.needs_no_file(own) and composer.needs_no_file(chosen)):
        composed = composer.compose(choices)
    replaced = [kind for kind in chosen if plain[kind]["name"] != preset[kind]["name"]]
    config = composed.config | {kind: plain[kind] for kind in replaced}
    if isinstance(config.get("tune"), dict):
        before, after = (owners_of(each, composer.registry) for each in (preset, config))
        config["tune"] = {
            key: values
            for key, values in config["tune"].items()
            if locate(f"tune.{key}", after) or not locate(f"tune.{key}", before)
        }
    return replace(composed, config=config)
