from mlcore.commands.arguments import RUNS, Output, RunsDir
from mlcore.storage.store import RunStore
from mlcore.system.terminal import tell
from mlcore.views.listing import show_runs


def command(*, runs_dir: RunsDir = RUNS, output: Output = "text") -> int:
    """List the stored runs and sweeps, oldest first. `mlcore show` lists a sweep's own runs."""
    if records := list(RunStore(runs_dir).commands()):
        show_runs(records, output)
    else:
        tell(f"There are no runs in {runs_dir}.")
    return 0
