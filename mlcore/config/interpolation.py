"""`${...}` in YAML files, resolved once the command line's values are in place."""

import re
from typing import Any

from mlcore.config.keys import Owners, locate
from mlcore.config.overrides import read_value
from mlcore.errors import InputError
from mlcore.parameters.annotations import item_type

_UNESCAPED = re.compile(r"(?<!\\)(\\\\)*\$\{")


def interpolates(config: dict[str, Any]) -> bool:
    return "${" in repr(config) or "'???'" in repr(config)


def refers_to(key: str, config: object) -> bool:
    return re.search(rf"\$\{{\.*{re.escape(key)}[}}.\[]", repr(config)) is not None


def resolve(config: dict[str, Any], owners: Owners) -> dict[str, Any]:
    """Replace each `${...}`; text from the command line must have been `protect`ed."""
    from omegaconf import OmegaConf
    from omegaconf.errors import OmegaConfBaseException

    try:
        resolved: Any = OmegaConf.to_container(
            OmegaConf.create(config), resolve=True, throw_on_missing=True
        )
    except OmegaConfBaseException as error:
        raise InputError(f"The config cannot be resolved: {' '.join(str(error).split())}") from None
    return {key: _typed(config[key], value, key, owners) for key, value in resolved.items()}


def _typed(written: Any, value: Any, key: str, owners: Owners, is_item: bool = False) -> Any:
    """`${oc.env:K}` always gives text, so read that as the command line would."""
    if isinstance(written, dict):
        return {k: _typed(written[k], item, f"{key}.{k}", owners) for k, item in value.items()}
    if isinstance(written, list):
        return [_typed(*pair, key, owners, True) for pair in zip(written, value, strict=True)]
    is_interpolated_text = isinstance(value, str) and _UNESCAPED.search(written)
    if not is_interpolated_text or key.endswith(".name") or not (place := locate(key, owners)):
        return value
    annotation = (item_type(place.annotation) or Any) if is_item else place.annotation
    return read_value(key, value, annotation)


def protect(value: Any) -> Any:
    """Escape `${` so that a value typed by the user comes through `resolve` as it is."""
    if isinstance(value, dict):
        return {key: protect(item) for key, item in value.items()}
    if isinstance(value, list):
        return [protect(item) for item in value]
    return re.sub(r"(\\*)\$\{", r"\1\1\\${", value) if isinstance(value, str) else value
