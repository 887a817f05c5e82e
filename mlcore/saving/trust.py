"""Which types a stored model may hold, beyond those that skops accepts. The file has no say."""

import importlib
import inspect
import os
from collections.abc import Collection, Iterable

from mlcore.components.registry import Registry
from mlcore.errors import InputError
from mlcore.parameters.parameter import KINDS

_PLAIN_DATA = {
    "collections.OrderedDict",
    "mlcore.dataset.Schema",
    "mlcore.encoding.TableEncoder",
    "mlcore.tables.matching.TableSchema",
    "numpy.dtype",
    "sklearn.utils._bunch.Bunch",
}
# The parts of scikit-learn that estimators keep objects from; others can touch files or networks.
_SCIKIT_LEARN = {
    f"sklearn.{part}"
    for part in (
        *("_loss", "calibration", "ensemble", "feature_selection", "gaussian_process"),
        *("linear_model", "metrics", "model_selection", "neighbors", "neural_network", "tree"),
    )
}


def require_trusted(names: Iterable[str], registry: Registry) -> None:
    """Refuse anything that scikit-learn, a loaded plugin or MLCORE_TRUST does not define."""
    plugins = {component.package for kind in KINDS for component in registry.components(kind)}
    chosen = os.environ.get("MLCORE_TRUST", "").replace(",", " ").split()
    packages = {*_SCIKIT_LEARN, *plugins, *chosen}
    for name in names:
        if name not in _PLAIN_DATA and not _is_defined_in(name, packages):
            raise InputError(
                f"The saved model holds {name}, which is not known to be safe to load. If a "
                "plugin provides it, install that plugin or name it in MLCORE_PLUGINS. If you "
                "trust both the model and that package, name the package in MLCORE_TRUST."
            )


def _is_defined_in(name: str, packages: Collection[str]) -> bool:
    module, _, attribute = name.rpartition(".")
    # Importing a package's `__main__` or tests would run them.
    is_library = {"__main__", "tests"}.isdisjoint(module.split("."))
    if not (is_library and any(f"{module}.".startswith(f"{package}.") for package in packages)):
        return False
    found = getattr(importlib.import_module(module), attribute)
    # A module also exposes what it imports, such as `os.system`.
    return (inspect.isclass(found) or inspect.isroutine(found)) and found.__module__ == module
