"""Expand overrides into jobs. Hydra composes once for each combination of group choices."""

import math
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

from mlcore.components.declaration import REQUIRED
from mlcore.components.registry import Registry
from mlcore.config import interpolation
from mlcore.config.choices import chosen_options, compose_choices
from mlcore.config.composition import Composed, Composer
from mlcore.config.folders import GROUPS, config_folders
from mlcore.config.keys import Owners, Place, assign, locate, locate_tuned, owners_of
from mlcore.config.limits import MOST_JOBS
from mlcore.config.overrides import Override, is_for_hydra
from mlcore.config.presets import Preset
from mlcore.config.settings import OPERATIONAL, TOP_LEVEL
from mlcore.config.suitability import left_out_note, misfits, why_incomplete
from mlcore.config.trust import require_trusted_config
from mlcore.config.unknown_keys import unknown_key
from mlcore.config.validation import check_config
from mlcore.data.selection import SELECT
from mlcore.errors import InputError
from mlcore.parameters.parameter import KINDS
from mlcore.parameters.spelling import assignments
from mlcore.storage.records import Config


@dataclass(frozen=True)
class Job:
    config: Config
    varied: dict[str, Any]
    """This job's values of the swept keys, as they were typed."""
    notes: tuple[str, ...] = ()
    """What planning has to tell the user, such as which models it left out."""


@dataclass(frozen=True)
class Request:
    """What was asked for, with a preset's own sweep written out in front."""

    overrides: tuple[Override, ...]
    is_sweep: bool
    composer: Composer
    launcher: str
    sweeper: str
    preset: dict[str, str]
    """The choice of `experiment`, if any."""

    @property
    def arguments(self) -> list[str]:
        """What to type after `mlcore -m` to ask for the same."""
        typed = (o.typed(self._annotation(o.key)) for o in self.overrides if not o.optional)
        return [*typed, *self.composer.hydra_overrides]

    def _annotation(self, key: str) -> Any:
        """The type that some component declares for a key, whichever is chosen."""
        name, registry = key.rpartition(".")[2], self.composer.registry
        owners = [SELECT, *(owner for kind in KINDS for owner in registry.components(kind))]
        return next((o.settings[name].annotation for o in owners if name in o.settings), Any)

    @property
    def is_search(self) -> bool:
        """Whether another sweeper, such as Optuna, decides which jobs to run."""
        return self.sweeper not in ("mlcore", "basic")


def read_request(
    arguments: Sequence[str | Override],
    registry: Registry,
    sweep: bool = False,
    folders: Sequence[Path] = (),
) -> Request:
    given = [item if isinstance(item, Override) else Override.parse(item) for item in arguments]
    for override in given:
        if override.key.lstrip("+") in ("hydra.run.dir", "hydra.sweep.dir"):
            raise InputError(f"{override.key} has no effect here; results go to runs_dir=FOLDER.")
    for_hydra = [str(override) for override in given if is_for_hydra(override.key)]
    overrides = [override for override in given if not is_for_hydra(override.key)]
    composer = Composer(registry, config_folders(folders), for_hydra)
    choices = {
        o.key: chosen_options(o, composer, sweeping=True) for o in overrides if o.key in GROUPS
    }
    base = composer.compose({group: options[0] for group, options in choices.items()})
    if len(choices.get("experiment", ())) > 1:
        for name in choices["experiment"]:
            if composer.compose({"experiment": name}).swept:
                raise InputError(f"The preset {name} is a sweep of its own; run it alone.")
    own = [Override.parse(f"{key}={text}", optional=True) for key, text in base.swept.items()]
    if own:
        # Where the preset's grid is, the choice of components varies slowest.
        overrides = sorted([*own, *overrides], key=lambda override: override.key not in GROUPS)
    preset = {group: options[0] for group, options in choices.items() if group == "experiment"}
    is_sweep = sweep or base.is_sweep
    return Request(tuple(overrides), is_sweep, composer, base.launcher, base.sweeper, preset)


@dataclass(frozen=True)
class _Axis:
    """One override's values; `position` is its place among the arguments."""

    position: int
    key: str
    path: tuple[str, ...]
    values: list[Any]
    optional: bool = False


@dataclass(frozen=True)
class _Grid:
    """The jobs of one combination of groups."""

    composed: Composed
    owners: Owners
    picked: list[tuple[_Axis, int]]
    axes: list[_Axis]

    @property
    def first_config(self) -> dict[str, Any]:
        """Unchecked. It has no stored values, since they may name a class that is not trusted."""
        config, preset = dict(self.composed.config), self.composed.preset
        if preset and preset.is_stored:
            config = {kind: {"name": config[kind]["name"]} for kind in KINDS}
        for axis in self.axes:
            assign(config, axis.path, axis.values[0])
        return config

    def incomplete(self, kinds: Container[str]) -> list[tuple[str, str]]:
        """The choices among `kinds` that lack a required parameter, each with the reason."""
        return [
            (f"{axis.key}={axis.values[pick]}", reason)
            for axis, pick in self.picked
            if axis.key in kinds
            if (reason := why_incomplete(self.owners[axis.key], self.first_config[axis.key]))
        ]


def plan(request: Request) -> list[Job]:
    """The jobs. A search has none in advance; those at its corners serve to check the request."""
    if request.is_search:
        request = replace(request, overrides=tuple(o.at_ends() for o in request.overrides))
    # A preset's own keys can lack an owner only once the command line replaces a component.
    typed = [o.key for o in request.overrides if not o.optional]
    jobs = plan_jobs(request, lenient=any(key in KINDS for key in typed))
    inner = [key for key in typed if key.startswith("tune.evaluator")]
    if inner and not any(job.config["tune"] for job in jobs):
        raise InputError(f"{inner[0]} has nothing to tune. Add values, as in 'tune.k=[1,3,5]'.")
    return jobs


def replan(config: Mapping[str, Any], overrides: Sequence[str], registry: Registry) -> Config:
    """A stored config with some values changed. The keys that steer a command start afresh."""
    composer = Composer(registry, config_folders(), presets={"stored": Preset.stored(config)})
    given = (Override("experiment", "stored"), *map(Override.parse, overrides))
    return plan(Request(given, False, composer, "basic", "mlcore", {}))[0].config


def plan_jobs(request: Request, lenient: bool = True) -> list[Job]:
    """Every job in Hydra's order; a parameter varies only under the components that own it.

    `lenient` drops the optional overrides that no chosen component owns.
    """
    composer, registry = request.composer, request.composer.registry
    numbered = list(enumerate(request.overrides))
    groups = {
        o.key: _Axis(position, o.key, (), chosen_options(o, composer, request.is_sweep))
        for position, o in numbered
        if o.key in GROUPS
    }
    parameters = [(position, o) for position, o in numbered if o.key not in GROUPS]
    _refuse_too_many(math.prod(len(axis.values) for axis in groups.values()))

    grids = [
        _grid(request, list(zip(groups.values(), picks, strict=True)), parameters)
        for picks in product(*(range(len(axis.values)) for axis in groups.values()))
    ]
    for _, override in parameters:
        is_owned = any(_place(override.key, grid.owners, grid.composed) for grid in grids)
        if not is_owned and not (lenient and override.optional):
            raise unknown_key(override.key, [grid.first_config for grid in grids], registry)

    # Where the user named no options, those that cannot serve are left out instead of failing.
    is_open = {o.key: o.optional or o.is_glob for o in request.overrides}
    kinds = [kind for kind in KINDS if is_open.get(kind) and len(groups[kind].values) > 1]
    left_out = [pair for grid in grids for pair in grid.incomplete(kinds)]
    grids = [grid for grid in grids if not grid.incomplete(kinds)]
    _refuse_too_many(sum(math.prod(len(axis.values) for axis in grid.axes) for grid in grids))

    ordered = [job for grid in grids for job in _expand(grid, len(numbered), registry)]
    jobs = [job for _, job in sorted(ordered, key=lambda pair: pair[0])]
    return _only_suitable(jobs, kinds, left_out, registry) if kinds else jobs


def _grid(
    request: Request, picked: list[tuple[_Axis, int]], parameters: list[tuple[int, Override]]
) -> _Grid:
    choices = {axis.key: axis.values[pick] for axis, pick in picked}
    composed = compose_choices(request.composer, choices)
    owners = owners_of(composed.config, request.composer.registry)
    # A later override of the same place wins.
    axes = {
        place.path: _axis(position, override, place, request.is_sweep)
        for position, override in parameters
        if (place := _place(override.key, owners, composed))
    }
    config = _without_overridden_tuning(composed.config, axes, owners)
    # A container is set before the keys inside it.
    ordered = sorted(_set_or_tuned(axes), key=lambda axis: len(axis.path))
    return _Grid(replace(composed, config=config), owners, picked, ordered)


def _only_suitable(
    jobs: list[Job], kinds: Collection[str], left_out: list[tuple[str, str]], registry: Registry
) -> list[Job]:
    unsuited = list(misfits([job.config for job in jobs], kinds, registry))
    dropped = {position for position, _, _ in unsuited}
    kept = [job for position, job in enumerate(jobs) if position not in dropped]
    remaining = {(kind, job.varied[kind]) for job in kept for kind in kinds}
    for position, kind, reason in unsuited:
        varied = jobs[position].varied
        # Where other jobs of the same component stay, this one is named in full.
        keys = varied if (kind, varied[kind]) in remaining else [kind]
        left_out = [*left_out, (assignments({key: varied[key] for key in keys}), reason)]
    if not left_out:
        return jobs
    note = left_out_note(left_out)
    if not kept:
        raise InputError(f"Nothing is left to run. {note}")
    return [replace(job, notes=(*job.notes, note)) for job in kept]


def _place(key: str, owners: Owners, composed: Composed) -> Place | None:
    path = tuple(key.split("."))
    return Place(path) if path[0] in composed.helpers else locate(key, owners)


def _axis(position: int, override: Override, place: Place, sweeping: bool) -> _Axis:
    values = override.values(place.annotation, sweeping and not override.is_tuned)
    if len(values) > 1 and override.key in OPERATIONAL:
        raise InputError(f"{override.key} applies to the whole sweep, so it takes one value.")
    return _Axis(position, override.key, place.path, values, override.optional)


def _without_overridden_tuning(
    config: dict[str, Any], paths: Container[tuple[str, ...]], owners: Owners
) -> dict[str, Any]:
    """A value on the command line wins over a file that tunes the same parameter."""
    if not isinstance(config.get("tune"), dict):
        return config
    kept = {
        key: values
        for key, values in config["tune"].items()
        if not (place := locate_tuned(key, owners)) or tuple(place.path[1].split(".")) not in paths
    }
    return {**config, "tune": kept}


def _set_or_tuned(axes: Mapping[tuple[str, ...], _Axis]) -> list[_Axis]:
    """Tuning would silently replace a given value, so only a preset's may give way to the other."""
    kept = dict(axes)
    for path, given in axes.items():
        if tuned := axes.get(("tune", ".".join(path))):
            if given.optional == tuned.optional:
                raise InputError(f"{given.key} is set, and {tuned.key} chooses it too. Keep one.")
            del kept[given.path if given.optional else tuned.path]
    return list(kept.values())


def _refuse_too_many(count: int) -> None:
    if count > MOST_JOBS:
        raise InputError(
            f"The sweep has {count:,} jobs; the limit is {MOST_JOBS:,}. Narrow the grid."
        )


def _expand(grid: _Grid, arguments: int, registry: Registry) -> Iterator[tuple[list[int], Job]]:
    """Each job with its sort key."""
    base, owners, preset = grid.composed.config, grid.owners, grid.composed.preset
    resolves = interpolation.interpolates(base)
    if resolves:
        base = _with_defaults(base, owners)
    axes = grid.axes
    for picks in product(*(range(len(axis.values)) for axis in axes)):
        config, order, varied = dict(base), [0] * arguments, {}
        settings = list(zip(axes, picks, strict=True))
        for axis, pick in settings:
            value = axis.values[pick]
            assign(config, axis.path, interpolation.protect(value) if resolves else value)
        for axis, pick in sorted(grid.picked + settings, key=lambda pair: pair[0].position):
            order[axis.position] = pick
            if len(axis.values) > 1:
                varied[_column(axis, owners)] = axis.values[pick]
        if resolves:
            resolved = interpolation.resolve(config, owners).items()
            config = {key: value for key, value in resolved if key not in grid.composed.helpers}
        checked = check_config(config, registry)
        if preset and preset.is_stored:
            require_trusted_config(checked, registry)
        yield order, Job(checked, varied, preset.notes if preset else ())


def _column(axis: _Axis, owners: Owners) -> str:
    """The key's name in a sweep's table, where `svm.C` and `logistic.C` share the column C."""
    owner = owners.get(axis.path[0]) if axis.path else None
    return axis.key.removeprefix(f"{owner.name}.") if owner and owner.kind in KINDS else axis.key


def _with_defaults(config: dict[str, Any], owners: Owners) -> dict[str, Any]:
    """Fill in defaults early, so that `${model.k}` finds a value."""

    def defaults(component: Any) -> dict[str, Any]:
        settings = component.settings.values()
        return {s.name: s.check(s.default, s.name) for s in settings if s.default is not REQUIRED}

    sections = {name: {**defaults(c), **(config.get(name) or {})} for name, c in owners.items()}
    return {**defaults(TOP_LEVEL), **config, **sections}
