"""Which packages a stored run may have imported. The stored files have no say in it."""

import os
from collections.abc import Collection

from mlcore.components.registry import Registry
from mlcore.config.used import named_classes
from mlcore.errors import InputError
from mlcore.parameters.parameter import KINDS
from mlcore.storage.records import Config


def require_trusted_config(config: Config, registry: Registry) -> None:
    """Call before building anything from a stored config, since importing a module runs it."""
    packages = {"sklearn", *trusted_packages(registry)}
    for name in named_classes(config, registry):
        module = name.rpartition(".")[0]
        if module and not may_import(module, packages):
            raise InputError(
                f"The stored run names {name}, and importing that would run its code. If you trust "
                f"both the run and that package, set MLCORE_TRUST={module.partition('.')[0]}."
            )


def trusted_packages(registry: Registry) -> set[str]:
    plugins = {component.package for kind in KINDS for component in registry.components(kind)}
    # Data from Python is a component of mlcore's own, whose other parts do touch files.
    return plugins - {"mlcore"} | {*os.environ.get("MLCORE_TRUST", "").replace(",", " ").split()}


def may_import(module: str, packages: Collection[str]) -> bool:
    # Importing a package's `__main__` or tests would run them.
    is_library = {"__main__", "conftest", "tests"}.isdisjoint(module.split(".")[1:])
    return is_library and any(f"{module}.".startswith(f"{package}.") for package in packages)
