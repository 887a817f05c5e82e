from mlcore.commands.arguments import RUNS, RunsDir
from mlcore.errors import counted
from mlcore.storage.store import RunStore
from mlcore.system.terminal import show, tell
from mlcore.tracking.sharing import sync


def command(*, runs_dir: RunsDir = RUNS) -> int:
    """Send MLflow the stored runs that it lacks: its own database, or MLFLOW_TRACKING_URI."""
    if not RunStore(runs_dir).ids():
        show(f"There are no runs in {runs_dir}.")
        return 0
    sent, problem = sync(runs_dir)
    runs = counted(sent, "run")
    if problem:
        tell(f"Sent {runs}, but MLflow is not up to date: {problem}")
        return 1
    show(f"Sent {runs}; MLflow is up to date.")
    return 0
