import os
import socket
import subprocess
import sys
from typing import Annotated

from mlcore.commands.arguments import RUNS, RunsDir
from mlcore.errors import InputError
from mlcore.parameters.parameter import Parameter
from mlcore.storage.store import RunStore
from mlcore.system.terminal import show, tell
from mlcore.tracking.environment import mlflow_environment, server_uri, without_password
from mlcore.tracking.places import database_file
from mlcore.tracking.sharing import close_idle, sync

_HOST = "127.0.0.1"
# They cost processes, or fetch from the internet, for things that mlcore does not log.
_UNUSED_FEATURES = {
    "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
    "MLFLOW_ENABLE_AI_GATEWAY": "false",
    "MLFLOW_MODEL_CATALOG_URI": "",
}


def command(
    *,
    runs_dir: RunsDir = RUNS,
    port: Annotated[int, Parameter("the port to serve on", minimum=1, maximum=65535)] = 5000,
) -> int:
    """Start the MLflow UI on these runs, for this machine only. Ctrl-C stops it."""
    from mlcore.tracking.database import artifact_uri, database_uri, latest_experiment

    store = server_uri()
    if store and store.startswith(("http:", "https:")):
        where = without_password(store)
        show(f"Runs go to the server in MLFLOW_TRACKING_URI, which has its own UI: {where}")
        return 0
    _require_free(port)
    address = f"http://{_HOST}:{port}"
    if store:
        _require_usable(store)
    else:
        if not RunStore(runs_dir).ids():
            raise InputError(f"There are no runs in {runs_dir}. Run one, or set runs_dir=.")
        if problem := sync(runs_dir)[1]:
            tell(f"MLflow is not up to date: {problem}")
            if not database_file(runs_dir).exists():
                return 1
            _require_usable(database_uri(runs_dir))
        close_idle()
        store = database_uri(runs_dir)
        # The front page is about language models; this leads straight to the table of runs.
        address += (
            f"/#/experiments/{latest_experiment(runs_dir)}/runs?workflowType=machine_learning"
        )
    show(f"The MLflow UI is starting at {address}")
    sys.stdout.flush()
    server = [sys.executable, "-P", "-m", "mlflow", "server", "--host", _HOST, "--port", str(port)]
    server += ["--workers", "1", "--uvicorn-opts", "--log-level warning"]
    server += ["--no-serve-artifacts", "--default-artifact-root", artifact_uri(runs_dir)]
    # Not an argument, which would show its password to everyone on the machine.
    environment = {**_UNUSED_FEATURES, **mlflow_environment(), "MLFLOW_BACKEND_STORE_URI": store}
    if sys.platform == "win32":
        # There, exec neither quotes its arguments nor keeps the console.
        return subprocess.call(server, env=environment)
    return os.execve(sys.executable, server, environment)


def _require_usable(store: str) -> None:
    """The server would migrate an older database, as logging would."""
    from mlcore.tracking.database import require_current_schema

    try:
        require_current_schema(store)
    except Exception as error:
        cause = without_password(str(error)).partition("\n")[0]
        raise InputError(f"MLflow's database cannot be opened: {cause}") from None


def _require_free(port: int) -> None:
    try:
        socket.create_server((_HOST, port)).close()
    except OSError as error:
        raise InputError(
            f"port={port} cannot be used ({os.strerror(error.errno or 0)}). Try another."
        ) from None
