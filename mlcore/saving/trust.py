"""Which types a stored model may hold, beyond those that skops accepts. The file has no say."""

import importlib
import inspect
import sys
from collections.abc import Collection, Iterable

from mlcore.components.registry import Registry
from mlcore.config.trust import may_import, trusted_packages
from mlcore.errors import InputError

_PLAIN_DATA = {
    "collections.OrderedDict",
    "mlcore.dataset.Origin",
    "mlcore.dataset.Schema",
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
        *("compose", "impute", "pipeline", "preprocessing"),
    )
}


def require_trusted(names: Iterable[str], registry: Registry) -> None:
    """Refuse a saved model's types unless scikit-learn, a plugin or MLCORE_TRUST defines them."""
    packages = {"mlcore.encoding", *_SCIKIT_LEARN, *trusted_packages(registry)}
    for name in names:
        if name not in _PLAIN_DATA and not _is_defined_in(name, packages):
            raise InputError(
                f"The saved model holds {name}, which is not known to be safe to load. If a "
                "plugin provides it, install that plugin or name it in MLCORE_PLUGINS. If you "
                "trust both the model and that package, name the package in MLCORE_TRUST."
            )


def _is_defined_in(name: str, packages: Collection[str]) -> bool:
    module, _, attribute = name.rpartition(".")
    if module == "_loss":
        # scikit-learn 1.6 loads its compiled losses under this bare name as well.
        compiled = importlib.import_module("sklearn._loss._loss")
        return sys.modules.get(module) is compiled and attribute.startswith("Cy")
    if not may_import(module, packages):
        return False
    found = getattr(importlib.import_module(module), attribute)
    # A module also exposes what it imports, such as `os.system`.
    return (inspect.isclass(found) or inspect.isroutine(found)) and found.__module__ == module
