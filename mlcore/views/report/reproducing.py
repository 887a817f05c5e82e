"""The command that reproduces a run or a sweep. Each is planned again before it is offered."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from mlcore.components.declaration import REQUIRED, Component
from mlcore.components.registry import Registry
from mlcore.config.keys import owners_of
from mlcore.config.overrides import Override
from mlcore.config.planning import plan, read_request
from mlcore.config.settings import OPERATIONAL, TOP_LEVEL
from mlcore.data.in_memory import IN_MEMORY, register_data
from mlcore.errors import InputError
from mlcore.pages.blocks import Block, Code
from mlcore.parameters.spelling import flatten, quoted, shell_words, spell
from mlcore.storage.records import Config
from mlcore.storage.result import Result
from mlcore.storage.sweeps import Sweep

_FROM_PYTHON = f"dataset={IN_MEMORY}"


def reproduction_blocks(
    record: Result | Sweep, runs: Sequence[Result], registry: Registry
) -> Iterator[Block]:
    yield from _commands(record, registry)
    for result in runs[:1]:
        if versions := [f"{name} {version}" for name, version in result.versions.items()]:
            yield f"Run with {', '.join(versions)}."


def _commands(record: Result | Sweep, registry: Registry) -> Iterator[Block]:
    is_sweep = isinstance(record, Sweep)
    arguments = (
        _sweep_arguments(record, registry)
        if isinstance(record, Sweep)
        else _run_arguments(record.config, registry)
    )
    if arguments and _FROM_PYTHON in arguments:
        words = [repr(word) for word in arguments if word != _FROM_PYTHON]
        call = f"mlcore.{'sweep' if is_sweep else 'run'}({', '.join([*words, 'data=data'])})"
        yield Code(call, "In Python, with the same data")
        return
    if arguments is not None:
        command = shell_words(["mlcore", *(["-m"] if is_sweep else []), *arguments])
        yield Code(command, "In the folder where it was run" if is_sweep else "From scratch")
    rerun = shell_words(["mlcore", "rerun", str(record.dir)])
    yield Code(rerun, "From the stored files, checking that the predictions are the same")


def _sweep_arguments(sweep: Sweep, registry: Registry) -> list[str] | None:
    """None if they would now give other jobs, as when they rely on `--config-dir`."""
    # Hydra would import a package that a stored search path names.
    if any("searchpath" in word for word in sweep.arguments):
        return None
    arguments = [word for word in sweep.arguments if word.partition("=")[0] not in OPERATIONAL]
    try:
        request = read_request(arguments, _with_memory(registry, arguments), sweep=True)
        jobs = [job.varied for job in plan(request)]
    except InputError:
        return None
    return arguments if request.is_search or jobs == [j["varied"] for j in sweep.jobs] else None


def _run_arguments(config: Config, registry: Registry) -> list[str] | None:
    """The short form if it gives this config, else the form that spells everything out."""
    registry = _with_memory(registry, [f"dataset={config['dataset']['name']}"])
    for in_full in (False, True):
        try:
            arguments = list(_spell_config(config, registry, in_full))
            (job,) = plan(read_request(arguments, registry))
        except InputError:
            continue
        # A run of an earlier release lacks the parameters that have been added since.
        if _decisive(config).items() <= _decisive(job.config).items():
            return arguments
    return None


def _decisive(config: Config) -> dict[str, Any]:
    """The values that decide a result: tuning replaces those of the parameters that it chooses."""
    idle = {*OPERATIONAL, *(config["tune"] or ())}
    return {key: value for key, value in flatten(config).items() if key not in idle}


def _with_memory(registry: Registry, arguments: Sequence[str]) -> Registry:
    """Planning needs the declaration of data from Python, though not the data."""
    if _FROM_PYTHON in arguments:
        registry = registry.without("dataset")
        register_data(None, registry)
    return registry


def _spell_config(config: Mapping[str, Any], registry: Registry, in_full: bool) -> Iterator[str]:
    for section, owner in owners_of(config, registry).items():
        if name := config[section].get("name"):
            yield f"{section}={name}"
        for key, value in config[section].items():
            if f"{section}.{key}" in (config["tune"] or {}):
                continue
            if key in owner.settings and (in_full or not _is_default(owner, key, value)):
                text = _typed(value, owner.settings[key].annotation)
                yield f"{section}.{key}={text}" if in_full else f"{key}={text}"
    for key, value in (config["tune"] or {}).items():
        yield f"tune.{key}={_typed(value, Any)}"
    for key in TOP_LEVEL.settings:
        if key == "seed" or not (key in OPERATIONAL or _is_default(TOP_LEVEL, key, config[key])):
            yield f"{key}={spell(config[key])}"


def _is_default(owner: Component, key: str, value: Any) -> bool:
    """Compared as typed, since `take=1` is not `take=1.0`."""
    setting = owner.settings[key]
    default = setting.default
    return default is not REQUIRED and spell(setting.check(default, key)) == spell(value)


def _typed(value: Any, annotation: Any) -> str:
    """Quoted only where plain text would be read as something else."""
    try:
        if Override("key", spell(value)).values(annotation, sweeping=False) == [value]:
            return spell(value)
    except InputError:
        pass
    return _quoted_throughout(value)


def _quoted_throughout(value: Any) -> str:
    if isinstance(value, list):
        return f"[{','.join(map(_quoted_throughout, value))}]"
    if isinstance(value, dict):
        return "{" + ",".join(f"{k}:{_quoted_throughout(v)}" for k, v in value.items()) + "}"
    return quoted(value) if isinstance(value, str) else spell(value)
