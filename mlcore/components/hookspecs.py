"""The hooks that a plugin may implement, each marked with `@mlcore.hookimpl`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol

import pluggy

if TYPE_CHECKING:
    from mlcore.dataset import Dataset
    from mlcore.pages.blocks import Block
    from mlcore.storage.result import Result

hookspec = pluggy.HookspecMarker("mlcore")
hookimpl = pluggy.HookimplMarker("mlcore")


class Register(Protocol):
    def __call__(self, factory: Callable[..., Any], name: str | None = None) -> None:
        """Announce a function or class as a component, by default under its own name.

        Its signature declares the parameters, and its docstring's first line is the summary.
        An argument named `context` receives a `Context` instead of a value from the config.
        """


@hookspec
def register_datasets(register: Register) -> None:
    """Announce datasets: each returns a `Dataset`, or an `(X, y)` pair."""


@hookspec
def register_features(register: Register) -> None:
    """Announce feature steps: each returns an unfitted scikit-learn transformer, or a `Use`."""


@hookspec
def register_models(register: Register) -> None:
    """Announce models: each returns an unfitted scikit-learn estimator."""


@hookspec
def register_evaluators(register: Register) -> None:
    """Announce evaluators: each takes the `Dataset` as `data` and returns or yields `Split`s.

    To describe the splits as well, return an `Evaluation`.
    """


@hookspec
def register_metrics(register: Register) -> None:
    """Announce metrics: functions of `actual` and of what a model predicted."""


@hookspec
def register_checks(register: Register) -> None:
    """Announce checks: each yields notes on a mistake that would make a score meaningless.

    A check names the arguments that it needs, of `data` (the selected `Dataset`), `evaluation`,
    `context`, `model_input` (a function that gives the first split's training rows as the model
    gets them) and `result`; with `result`, also `metric`, the `Metric` that ranks it.
    """


@hookspec
def report_sections(result: Result, data: Dataset | None) -> Mapping[str, Sequence[Block]] | None:
    """Return more sections for a run's report: the blocks of each, by heading.

    `data` is the selected rows, or None if their source is gone or has changed.
    """


@hookspec
def run_finished(result: Result) -> None:
    """Called once a run, finished or failed, is stored."""


@hookspec
def sweep_finished(results: Sequence[Result]) -> None:
    """Called once all jobs of a sweep are stored, with their results in job order."""
