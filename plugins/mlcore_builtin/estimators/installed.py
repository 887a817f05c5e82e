"""Finding an installed estimator class by name, and building it only once it is known to be one."""

import importlib
import inspect
import sys
from collections.abc import Mapping
from functools import cache
from typing import Any

from sklearn.utils import all_estimators, get_tags

import mlcore

_KIND = {"classification": "classifier", "regression": "regressor"}
_METHOD = {"model": "predict", "features": "transform"}
_EXAMPLE = {
    "model": "Name a classifier or regressor class, such as sklearn.naive_bayes.GaussianNB.",
    "features": "Name a transformer class, such as sklearn.preprocessing.RobustScaler.",
}


def build_estimator(name: str, params: Mapping[str, Any], schema: mlcore.Schema) -> Any:
    kind = _KIND[schema.task]
    estimator = _construct(_find_class(name, "model", kind.title()), params, "model")
    actual = get_tags(estimator).estimator_type
    if actual != kind:
        raise mlcore.InputError(
            f"model.estimator={name} is a {(actual or 'plain estimator').replace('_', ' ')}, but "
            f"{schema.target} calls for {schema.task}: name a {kind}."
        )
    return _with_labels_as_positions(estimator, params, schema)


def build_transformer(name: str, params: Mapping[str, Any]) -> Any:
    return _construct(_find_class(name, "features"), params, "features")


def build_with_params(
    estimator_class: type, params: Mapping[str, Any], context: mlcore.Context, **bare: Any
) -> Any:
    """Build a model from its component's own parameters, and from the others in `params`."""
    arguments = inspect.signature(estimator_class).parameters
    if context.schema.task != "classification" and bare.pop("class_weight", None):
        context.note("class_weight has no effect on numbers; it is for a target of classes.")
    for key in bare.keys() & params.keys():
        if bare[key] not in (arguments[key].default, params[key]):
            raise mlcore.InputError(f"{key} and params.{key} are both set. Keep one.")
    estimator = _construct(estimator_class, {**bare, **params}, "model")
    return _with_labels_as_positions(estimator, params, context.schema)


def _find_class(name: str, section: str, suffix: str = "") -> type:
    module, _, short = name.rpartition(".")
    if module:
        members = _import(module, name, section)
        spellings = [s for s in (short, short + suffix) if hasattr(members, s)]
        classes = {s: getattr(members, s) for s in spellings} or vars(members)
    else:
        classes = _scikit_learn_classes()
    found = classes.get(short, classes.get(short + suffix))
    if found is None:
        hint = mlcore.suggest(short, [key for key in classes if _serves(classes[key], section)])
        raise mlcore.InputError(f"{section}.estimator={name}: there is no such class. {hint}")
    if not _serves(found, section):
        raise mlcore.InputError(
            f"{section}.estimator={name} is not an estimator class that {_METHOD[section]}s. "
            f"{_EXAMPLE[section]}"
        )
    return found  # type: ignore[no-any-return]


@cache
def _scikit_learn_classes() -> dict[str, Any]:
    """Listing them walks the whole package, and a model is built for every fold."""
    return dict(all_estimators())


def _import(module: str, name: str, section: str) -> Any:
    # Importing runs code. No estimator lives in the standard library or in a `__main__`, and
    # both hold modules that act when imported.
    parts = module.split(".")
    is_name = all(part.isidentifier() and not part.startswith("__") for part in parts)
    if module not in sys.modules and (not is_name or parts[0] in sys.stdlib_module_names):
        raise mlcore.InputError(
            f"{section}.estimator={name}: {module} holds no estimators. {_EXAMPLE[section]}"
        )
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise mlcore.InputError(
            f"{section}.estimator={name} cannot be imported: {error}. Install its package."
        ) from None


def _serves(candidate: object, section: str) -> bool:
    methods = ("fit", _METHOD[section], "get_params", "__sklearn_tags__")
    return (
        inspect.isclass(candidate)
        and not inspect.isabstract(candidate)
        and all(hasattr(candidate, method) for method in methods)
    )


def _construct(estimator_class: type, params: Mapping[str, Any], section: str) -> Any:
    name = estimator_class.__name__
    arguments = inspect.signature(estimator_class).parameters
    if not any(argument.kind is argument.VAR_KEYWORD for argument in arguments.values()):
        for key in sorted(params.keys() - arguments.keys(), key=str):
            hint = mlcore.suggest(key, arguments)
            raise mlcore.InputError(f"{section}.params.{key}: {name} has no such parameter. {hint}")
    try:
        estimator = estimator_class(**params)
        # scikit-learn checks values only in `fit`, where a mistake would pass for a failed run.
        if hasattr(estimator, "_parameter_constraints"):
            estimator._validate_params()
    except (TypeError, ValueError) as error:
        raise mlcore.InputError(f"{section}.params does not suit {name}: {error}") from None
    return estimator


def _with_labels_as_positions(
    estimator: Any, params: Mapping[str, Any], schema: mlcore.Schema
) -> Any:
    """Rewrite the parameters that name classes, since a model is given their positions."""
    changed: dict[str, Any] = {}
    if schema.classes and isinstance(params.get("class_weight"), Mapping):
        changed["class_weight"] = {
            schema.class_index(str(label), "model.params.class_weight"): weight
            for label, weight in params["class_weight"].items()
        }
    if schema.classes and params.get("constant") is not None:
        changed["constant"] = schema.class_index(str(params["constant"]), "model.params.constant")
    estimator.set_params(**changed)
    return estimator
