"""Check a stored record before it is used: anyone may have written the folder that holds it."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from mlcore.errors import InputError
from mlcore.parameters.parameter import KINDS
from mlcore.storage.formats import Record
from mlcore.storage.ids import is_id

# Null stands for NaN, which JSON lacks.
_SCALARS: dict[Any, set[type]] = {
    str: {str},
    bool: {bool},
    int: {int},
    float: {int, float, type(None)},
    type(None): {type(None)},
}
_IN_EVERY_RUN = {"config": (*KINDS, "select", "tune", "seed", "rank_by", "name", "tracking")}
_IN_A_FINISHED_RUN = {
    "data": ("rows", "columns", "task", "classes", "target", "fingerprint", "decisions"),
    "evaluation": ("description", "on_training_rows", "is_curve", "distinct_rows", "fingerprint"),
    "features": ("chosen_by",),
}


def check_result(record: Record, owner: type, path: Path) -> None:
    """Refuse a `result.json` whose values do not fit the annotations of the dataclass `owner`."""
    _refuse(path, _common_faults(record, owner))
    parts = (
        _IN_EVERY_RUN if record.get("status") == "failed" else _IN_EVERY_RUN | _IN_A_FINISHED_RUN
    )
    for part, keys in parts.items():
        _refuse(path, (f"it lacks {part}.{key}" for key in keys if key not in record.get(part, {})))
    _refuse(path, _config_faults(record["config"]))
    _refuse(path, _score_faults(record))
    if record.get("sweep") is not None:
        _refuse(path, _id_faults([record["sweep"]]))
    files = (file for file in path.parent.iterdir() if file.stem in ("predictions", "model"))
    _refuse(path, (f"{file.name} is a link, not a file" for file in files if file.is_symlink()))


def check_sweep(record: Record, owner: type, path: Path) -> None:
    _refuse(path, _common_faults(record, owner))
    _refuse(path, _id_faults(job["id"] for job in record.get("jobs", ())))


def _refuse(path: Path, faults: Iterable[str]) -> None:
    for fault in faults:
        raise InputError(f"{path} cannot be read: {fault}.")


def _common_faults(record: Record, owner: type) -> Iterator[str]:
    for key, value in record.items():
        if key != "dir" and not _fits(value, _hints(owner)[key]):
            yield f"{key} has a value of the wrong type, or lacks one"
    yield from _id_faults([record.get("id", "")])
    try:
        datetime.fromisoformat(record.get("started", ""))
    except ValueError:
        yield "started is not a time"


def _config_faults(config: Record) -> Iterator[str]:
    for kind in KINDS:
        if not isinstance(config[kind].get("name"), str):
            yield f"it lacks config.{kind}.name"
    if config["tune"]:
        grids = dict(config["tune"])
        if not (_fits(grids.pop("evaluator", None), Record) and _fits(grids, dict[str, list[Any]])):
            yield "config.tune needs an evaluator, and lists of values"


def _score_faults(record: Record) -> Iterator[str]:
    if not record.get("data"):
        return
    if record["config"]["rank_by"] not in record.get("metrics", ()):
        yield "metrics lacks the one that config.rank_by names"
    confusion = record.get("confusion") or {"labels": [], "matrix": []}
    sizes = {len(confusion["labels"]), len(confusion["matrix"]), *map(len, confusion["matrix"])}
    if sizes != {len(record["data"].get("classes", ()))}:
        yield "confusion needs a row and a column for each class"


def _id_faults(ids: Iterable[str]) -> Iterator[str]:
    """An id names a folder beside the record, so any other text could lead anywhere."""
    return (f"{text[:80]!r} is not the id of a run" for text in ids if not is_id(text))


@cache
def _hints(owner: type) -> dict[str, Any]:
    return get_type_hints(owner)


def _fits(value: Any, annotation: Any) -> bool:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if annotation in _SCALARS:
        return type(value) in _SCALARS[annotation]
    if origin in (Union, UnionType):
        return any(_fits(value, option) for option in arguments)
    if origin is Literal:
        return value in arguments
    if origin is list:
        return isinstance(value, list) and _all_fit(value, arguments[0])
    if origin is dict:
        return isinstance(value, dict) and _all_fit(value.values(), arguments[1])
    if is_typeddict(annotation):
        return (
            isinstance(value, dict)
            and annotation.__required_keys__ <= value.keys()
            and all(
                _fits(value[key], hint) for key, hint in _hints(annotation).items() if key in value
            )
        )
    return True


def _all_fit(values: Iterable[Any], annotation: Any) -> bool:
    # A confusion matrix may have millions of cells.
    if annotation in _SCALARS:
        return set(map(type, values)) <= _SCALARS[annotation]
    return annotation is Any or all(_fits(value, annotation) for value in values)
