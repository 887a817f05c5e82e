"""The hooks that a plugin may implement, each marked with `@mlcore.hookimpl`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Protocol

import pluggy

if TYPE_CHECKING:
    from mlcore.result import Result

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
def run_finished(result: Result) -> None:
    """Called once a run, finished or failed, is stored."""


@hookspec
def sweep_finished(results: Sequence[Result]) -> None:
    """Called once all jobs of a sweep are stored, with their results in job order."""
