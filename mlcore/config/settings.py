"""The top-level keys of a config."""

from pathlib import Path
from typing import Annotated, Literal

from mlcore.components.declaration import Component
from mlcore.parameters.parameter import Parameter


def _top_level(
    seed: Annotated[int, Parameter("every random choice", minimum=0, maximum=2**32 - 1)] = 0,
    rank_by: Annotated[
        str, "the metric that ranks and tunes; auto suits it to the target"
    ] = "auto",
    decision_threshold: Annotated[
        float | Literal["auto"] | None,
        Parameter("predict the positive class from this probability up", minimum=0, maximum=1),
    ] = None,
    calibrate: Annotated[
        Literal["sigmoid", "isotonic"] | None, "turn class scores into truer probabilities"
    ] = None,
    log_target: Annotated[bool, "fit the target's logarithm; scores keep its own unit"] = False,
    importance: Annotated[bool, "measure how much the score depends on each column"] = False,
    name: Annotated[str | None, "a name for the run or sweep, usable in place of its id"] = None,
    runs_dir: Annotated[Path, "where results go"] = Path("runs"),
    tracking: Annotated[
        Literal["mlflow", "none"], "mlflow.db in runs_dir, or MLFLOW_TRACKING_URI when set"
    ] = "mlflow",
    output: Annotated[Literal["text", "json"], "json prints one line for each run"] = "text",
    save: Annotated[bool, "refit on all selected rows and store the model"] = False,
    report: Annotated[bool, "also write the HTML report"] = False,
    resume: Annotated[bool, "skip the jobs that have already finished"] = False,
    jobs: Annotated[int, Parameter("local worker processes", minimum=1, maximum=256)] = 1,
    cluster: Annotated[str | None, "the address of a Dask scheduler, tcp://HOST:PORT"] = None,
) -> None:
    """Only the signature matters: it declares the keys the way a component's does."""


TOP_LEVEL = Component("top", "level", _top_level)
OPERATIONAL = ("name", "runs_dir", "tracking", "output", "report", "resume", "jobs", "cluster")
"""Keys that steer a command and never change a result; a sweep cannot vary them."""
