"""The built-in components: a plugin like any other, written against the public API.

Each file of `datasets`, `features`, `models` and `evaluators` declares the component it is named
after. Those files import nothing slow until called, which keeps `--help` quick; the scikit-learn
classes that they build live in `estimators` and `transformers`.
"""

import importlib
import pkgutil

import mlcore
from mlcore_builtin.checks import register_checks as register_checks
from mlcore_builtin.metrics import class_scores, labels, numbers


def _register_folder(register: mlcore.Register, folder: str) -> None:
    package = importlib.import_module(f"{__name__}.{folder}")
    for file in pkgutil.iter_modules(package.__path__):
        if not file.name.startswith("_"):
            register(getattr(importlib.import_module(f"{package.__name__}.{file.name}"), file.name))


@mlcore.hookimpl
def register_datasets(register: mlcore.Register) -> None:
    _register_folder(register, "datasets")


@mlcore.hookimpl
def register_features(register: mlcore.Register) -> None:
    _register_folder(register, "features")


@mlcore.hookimpl
def register_models(register: mlcore.Register) -> None:
    _register_folder(register, "models")


@mlcore.hookimpl
def register_evaluators(register: mlcore.Register) -> None:
    _register_folder(register, "evaluators")


@mlcore.hookimpl
def register_metrics(register: mlcore.Register) -> None:
    for metric in (*labels.METRICS, *class_scores.METRICS, *numbers.METRICS):
        register(metric)
