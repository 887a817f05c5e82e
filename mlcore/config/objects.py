"""A user's own scikit-learn object, as a component that lasts for one call."""

import copy
import hashlib
import inspect
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from typing import Any

import cloudpickle
import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, TimeSeriesSplit
from sklearn.pipeline import Pipeline

from mlcore.components.context import Context
from mlcore.components.declaration import Component, Traits
from mlcore.config.overrides import plain
from mlcore.data.frame_columns import frame_columns
from mlcore.dataset import Dataset, Schema, Task
from mlcore.encoding.frames import FrameColumn, OnFrame
from mlcore.errors import InputError
from mlcore.labels import label_text
from mlcore.splits import Evaluation

_METHODS = {"model": "predict", "features": "transform", "evaluator": "split"}
_TASKS: dict[str | None, list[Task]] = {
    "classifier": ["classification"],
    "regressor": ["regression"],
}


def object_name(given: Any) -> str:
    """`SVC`, or for a pipeline its steps: `StandardScaler-SVC`."""
    if isinstance(given, Pipeline):
        return "-".join(object_name(step) for _, step in given.steps if hasattr(step, "fit"))
    return type(given).__name__


def as_component(
    kind: str, name: str, given: Any, mentioned: Collection[str], data: Any
) -> Component:
    """Its parameters are those that differ from their defaults, and those in `mentioned`."""
    if isinstance(given, type):
        raise InputError(f"{kind}= takes an object, not a class: write {given.__name__}().")
    if not hasattr(given, _METHODS[kind]) and not hasattr(type(given), _METHODS[kind]):
        raise InputError(
            f"{kind}= takes a name, or an object with a {_METHODS[kind]} method, "
            f"which {type(given).__name__} lacks."
        )
    # Unfitted, since what it has learned may have come from the test rows.
    template = clone(given, safe=False)
    defaults = {
        key: plain(value)
        for key, value, default in _parameters(template)
        if key.isidentifier() and key not in ("name", "context", "data")
        # A bare `C` brings in `svc__C`, so that the error can name the key that works.
        if {key, key.rpartition("__")[2]} & {*mentioned} or repr(value) != repr(default)
    }
    factory: Any
    if kind == "evaluator":
        factory, supplied = partial(_split, template, name, defaults), ["context", "data"]
        defaults = defaults | ({"groups": None} if _takes_groups(template) else {})
    else:
        parts = [template, *(value for _, value, _ in _parameters(template))]
        reads_table = any(isinstance(part, Pipeline | ColumnTransformer) for part in parts)
        wrap = partial(_on_frame, frame_columns(data), data is None) if reads_table else None
        factory, supplied = partial(_build, template, defaults, wrap), ["context"]
    parameter = partial(inspect.Parameter, kind=inspect.Parameter.KEYWORD_ONLY)
    factory.__signature__ = inspect.Signature(
        [*map(parameter, supplied), *(parameter(k, default=v) for k, v in defaults.items())]
    )
    # Its code and its nested parts are in no config, yet `resume` must notice a change in them.
    factory.digest = _digest(template)
    return Component(kind, name, _traits(template)(factory), provider="Python")


def _parameters(given: Any) -> Iterator[tuple[str, Any, Any]]:
    """Each parameter's key, value and default, also inside nested estimators."""
    if hasattr(given, "get_params"):
        values = given.get_params()
    else:
        names = inspect.signature(type(given)).parameters
        values = {name: getattr(given, name) for name in names if hasattr(given, name)}
    for key, value in values.items():
        path, _, name = key.rpartition("__")
        declared = inspect.signature(type(values.get(path, given))).parameters.get(name)
        yield key, value, declared.default if declared else None


def _traits(given: Any) -> Traits:
    kind = given.__sklearn_tags__().estimator_type if hasattr(given, "__sklearn_tags__") else None
    return Traits(tasks=_TASKS.get(kind, Traits.tasks))


def _digest(given: Any) -> str:
    try:
        return hashlib.sha256(cloudpickle.dumps(given)).hexdigest()[:16]
    except Exception as error:
        raise InputError(f"{object_name(given)} cannot be copied to a worker: {error}") from None


def _changed_copy(template: Any, defaults: Mapping[str, Any], values: Mapping[str, Any]) -> Any:
    built = copy.deepcopy(template)
    changed = {
        key: value for key, value in values.items() if repr(plain(value)) != repr(defaults[key])
    }
    if hasattr(built, "set_params"):
        return built.set_params(**changed)
    vars(built).update(changed)
    return built


def _build(
    template: Any,
    defaults: Mapping[str, Any],
    wrap: Callable[[Any, Schema], Any] | None,
    /,
    context: Context,
    **values: Any,
) -> Any:
    built, schema = _changed_copy(template, defaults, values), context.schema
    if schema.classes:
        _set_class_positions(built, schema)
    return wrap(built, schema) if wrap else built


def _set_class_positions(model: Any, schema: Schema) -> None:
    """A model is given the positions of the classes, so its parameters must name them alike."""
    parts = {key: value for key, value, _ in _parameters(model) if value is not None}
    for key, value in parts.items():
        path, _, name = key.rpartition("__")
        if name == "class_weight" and isinstance(value, Mapping):
            weights = {schema.class_index(label_text(c), key): w for c, w in value.items()}
            model.set_params(**{key: weights})
        elif name == "constant" and isinstance(parts.get(path, model), DummyClassifier):
            model.set_params(**{key: schema.class_index(label_text(value), key)})


def _on_frame(
    columns: dict[str, FrameColumn] | None, is_named: bool, built: Any, schema: Schema
) -> OnFrame:
    """A DataFrame or a table from a file arrives as a DataFrame, and arrays as an array."""
    return OnFrame(built, schema, {} if is_named and schema.mixed_units else columns)


def _takes_groups(splitter: Any) -> bool:
    if not hasattr(splitter, "get_metadata_routing"):
        return False
    return bool(splitter.get_metadata_routing().consumes("split", ["groups"]))


def _split(
    template: Any,
    name: str,
    defaults: Mapping[str, Any],
    /,
    context: Context,
    data: Dataset,
    groups: str | int | None = None,
    **values: Any,
) -> Evaluation:
    splitter = _changed_copy(template, defaults, values)
    if isinstance(splitter, LeaveOneOut):
        return Evaluation.leave_one_out(len(data))
    if getattr(splitter, "random_state", 0) is None:
        splitter.random_state = context.seed
    if isinstance(splitter, PredefinedSplit) and len(splitter.test_fold) != len(data):
        raise InputError(
            f"{name} has folds for {len(splitter.test_fold):,} rows, but {len(data):,} rows are in "
            "use. Leave rows out of both before the run, such as those without a target."
        )
    hidden: tuple[str, ...] = ()
    codes = None
    if _takes_groups(splitter):
        if not isinstance(groups, str | int):
            raise InputError(f"{name} needs groups=NAME, the column that holds each row's group.")
        hidden = (data.column_name(groups, "groups"),)
        cells = data.column(groups, "groups")
        if pd.isna(cells).any():
            raise InputError(f"groups={groups} has gaps, and every row needs a group.")
        codes = np.unique(cells, return_inverse=True)[1]
    try:
        splits = list(splitter.split(data.X, data.y, codes))
    except ValueError as error:
        raise InputError(f"{name} cannot split these {len(data):,} rows: {error}") from None
    return Evaluation(
        splits,
        f"{len(splits)} split{'s' if len(splits) > 1 else ''} by {name}",
        hidden_columns=hidden,
        grouped=codes is not None,
        groups=codes,
        over_time=isinstance(splitter, TimeSeriesSplit),
    )
