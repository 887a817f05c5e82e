import sys
from contextlib import redirect_stdout
from typing import Annotated

from mlcore.commands.arguments import RUNS, RunsDir
from mlcore.commands.loading import plugins_for_command
from mlcore.execution.reporting import may_be_logged, report_on
from mlcore.storage.store import RunStore
from mlcore.system.terminal import show
from mlcore.tracking.sharing import mlflow_process
from mlcore.views.outcome import short_path


def command(
    id: str | None = None,
    /,
    *,
    x_range: Annotated[
        list[float] | None, "where a fitted line is drawn, as in 'x_range=[0,20]'"
    ] = None,
    runs_dir: RunsDir = RUNS,
) -> int:
    """Write report.html into the folder of a run or a sweep, the latest by default.

    The page is one file that works offline. It is logged to MLflow if the run was.
    """
    record = RunStore(runs_dir).find(id)
    with mlflow_process(may_be_logged(record)) as mlflow:
        plugins = plugins_for_command()
        with redirect_stdout(sys.stderr):
            page = report_on(record, plugins, mlflow, x_range)
        show(f"The report is in {short_path(page)}")
    return 0
