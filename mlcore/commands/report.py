import sys
from contextlib import nullcontext, redirect_stdout

from mlcore.commands.arguments import RUNS, RunsDir
from mlcore.commands.loading import plugins_for_command
from mlcore.storage.store import RunStore
from mlcore.storage.sweeps import is_tracked
from mlcore.system.terminal import show
from mlcore.tracking.process import MlflowProcess
from mlcore.views.outcome import short_path
from mlcore.views.report.writing import write_report


def command(id: str | None = None, /, *, runs_dir: RunsDir = RUNS) -> int:
    """Write report.html into the folder of a run or a sweep, the latest by default.

    The page is one file that works offline. It is logged to MLflow if the run was.
    """
    record = RunStore(runs_dir).find(id)
    with MlflowProcess() if is_tracked(record) else nullcontext() as mlflow:
        plugins = plugins_for_command()
        with redirect_stdout(sys.stderr):
            page = write_report(record, plugins)
        show(f"The report is in {short_path(page)}")
        if mlflow:
            mlflow.send("attach", page)
            mlflow.finish()
    return 0
