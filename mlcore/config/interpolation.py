"""`${...}` in YAML files, resolved once the command line's values are in place."""

import re
from typing import Any

from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from mlcore.errors import InputError


def interpolates(config: dict[str, Any]) -> bool:
    return "${" in repr(config) or "'???'" in repr(config)


def resolve(config: dict[str, Any]) -> dict[str, Any]:
    """Replace each `${...}`; text from the command line must have been `protect`ed."""
    try:
        resolved: Any = OmegaConf.to_container(
            OmegaConf.create(config), resolve=True, throw_on_missing=True
        )
    except OmegaConfBaseException as error:
        raise InputError(f"The config cannot be resolved: {' '.join(str(error).split())}") from None
    return dict(resolved)


def protect(value: Any) -> Any:
    """Escape `${` so that a value typed by the user comes through `resolve` as it is."""
    if isinstance(value, dict):
        return {key: protect(item) for key, item in value.items()}
    if isinstance(value, list):
        return [protect(item) for item in value]
    return re.sub(r"(\\*)\$\{", r"\1\1\\${", value) if isinstance(value, str) else value
