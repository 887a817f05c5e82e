from mlcore.commands.arguments import RUNS, RunsDir
from mlcore.storage.store import RunStore
from mlcore.system.terminal import show, tell
from mlcore.tracking.process import MlflowProcess


def command(*, runs_dir: RunsDir = RUNS) -> int:
    """Send MLflow the stored runs that it lacks: its own database, or MLFLOW_TRACKING_URI."""
    if not RunStore(runs_dir).ids():
        show(f"There are no runs in {runs_dir}.")
        return 0
    with MlflowProcess() as mlflow:
        sent, problem = mlflow.sync(runs_dir)
    if problem:
        tell(f"Stopped after {sent:,} runs: {problem}")
        return 1
    show(f"Sent {sent:,} run{'' if sent == 1 else 's'}; MLflow is up to date.")
    return 0
