import sys
from contextlib import nullcontext, redirect_stdout

from mlcore.commands.arguments import RUNS, RunsDir
from mlcore.commands.loading import plugins_for_command
from mlcore.display.outcome import short_path
from mlcore.reporting import is_tracked, write_report
from mlcore.storage.store import RunStore
from mlcore.terminal import show
from mlcore.tracking.courier import Courier


def command(id: str | None = None, /, *, runs_dir: RunsDir = RUNS) -> int:
    """Write report.html into the folder of a run or a sweep, the latest by default.

    The page is one file that works offline. It is logged to MLflow if the run was.
    """
    record = RunStore(runs_dir).find(id)
    with Courier() if is_tracked(record) else nullcontext() as courier:
        registry = plugins_for_command().registry
        with redirect_stdout(sys.stderr):
            page = write_report(record, registry)
        show(f"The report is in {short_path(page)}")
        if courier:
            courier.send("attach", page)
            courier.finish()
    return 0
