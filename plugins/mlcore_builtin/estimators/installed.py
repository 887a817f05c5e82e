"""Finding an installed estimator class by name, and building it only once it is known to be one."""

import importlib
import inspect
import sys
from collections.abc import Mapping
from typing import Any

from sklearn.base import is_classifier
from sklearn.utils import all_estimators, get_tags

import mlcore

_KIND = {"classification": "classifier", "regression": "regressor"}
_EXAMPLE = "Name a classifier or regressor class, such as sklearn.ensemble.RandomForestClassifier."


def build_estimator(name: str, params: Mapping[str, Any], schema: mlcore.Schema) -> Any:
    kind = _KIND[schema.task]
    estimator = _construct(_find_class(name, kind), params)
    actual = get_tags(estimator).estimator_type
    if actual != kind:
        raise mlcore.InputError(
            f"model.estimator={name} is a {(actual or 'plain estimator').replace('_', ' ')}, but "
            f"{schema.target} calls for {schema.task}: name a {kind}."
        )
    if is_classifier(estimator) and schema.classes:
        estimator.set_params(**_labels_as_positions(params, schema))
    return estimator


def _find_class(name: str, kind: str) -> type:
    module, _, short = name.rpartition(".")
    if module:
        members = _import(module, name)
        spellings = [s for s in (short, short + kind.title()) if hasattr(members, s)]
        classes = {s: getattr(members, s) for s in spellings} or vars(members)
    else:
        classes = dict(all_estimators())
    found = classes.get(short, classes.get(short + kind.title()))
    if found is None:
        hint = mlcore.suggest(short, [key for key, value in classes.items() if _predicts(value)])
        raise mlcore.InputError(f"model.estimator={name}: there is no such class. {hint}")
    if not _predicts(found):
        raise mlcore.InputError(
            f"model.estimator={name} is not an estimator class that predicts. {_EXAMPLE}"
        )
    return found  # type: ignore[no-any-return]


def _import(module: str, name: str) -> Any:
    # Importing runs code. No estimator lives in the standard library or in a `__main__`, and
    # both hold modules that act when imported.
    parts = module.split(".")
    is_name = all(part.isidentifier() and not part.startswith("__") for part in parts)
    if module not in sys.modules and (not is_name or parts[0] in sys.stdlib_module_names):
        raise mlcore.InputError(f"model.estimator={name}: {module} holds no estimators. {_EXAMPLE}")
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise mlcore.InputError(
            f"model.estimator={name} cannot be imported: {error}. Install its package."
        ) from None


def _predicts(candidate: object) -> bool:
    methods = ("fit", "predict", "get_params", "__sklearn_tags__")
    return (
        inspect.isclass(candidate)
        and not inspect.isabstract(candidate)
        and all(hasattr(candidate, method) for method in methods)
    )


def _construct(estimator_class: type, params: Mapping[str, Any]) -> Any:
    name = estimator_class.__name__
    arguments = inspect.signature(estimator_class).parameters
    if not any(argument.kind is argument.VAR_KEYWORD for argument in arguments.values()):
        for key in sorted(params.keys() - arguments.keys(), key=str):
            hint = mlcore.suggest(key, arguments)
            raise mlcore.InputError(f"model.params.{key}: {name} has no such parameter. {hint}")
    try:
        estimator = estimator_class(**params)
        # scikit-learn checks values only in `fit`, where a mistake would pass for a failed run.
        if hasattr(estimator, "_parameter_constraints"):
            estimator._validate_params()
    except (TypeError, ValueError) as error:
        raise mlcore.InputError(f"model.params does not suit {name}: {error}") from None
    return estimator


def _labels_as_positions(params: Mapping[str, Any], schema: mlcore.Schema) -> dict[str, Any]:
    """The parameters that name classes, for a model that is given positions instead of labels."""
    changed: dict[str, Any] = {}
    if isinstance(params.get("class_weight"), Mapping):
        changed["class_weight"] = {
            schema.class_index(str(label), "model.params.class_weight"): weight
            for label, weight in params["class_weight"].items()
        }
    if params.get("constant") is not None:
        changed["constant"] = schema.class_index(str(params["constant"]), "model.params.constant")
    return changed
