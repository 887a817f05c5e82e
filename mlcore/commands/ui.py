import os
import socket
import sys
from typing import Annotated

from mlcore.commands.arguments import RUNS, RunsDir
from mlcore.errors import InputError
from mlcore.parameters.parameter import Parameter
from mlcore.storage.store import RunStore
from mlcore.system.terminal import show
from mlcore.tracking.database import artifact_uri, database_uri, latest_experiment, server_uri
from mlcore.tracking.process import MlflowProcess, mlflow_environment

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
    store = server_uri()
    if store and store.startswith(("http:", "https:")):
        show(f"Runs go to the server in MLFLOW_TRACKING_URI, which has its own UI: {store}")
        return 0
    _require_free(port)
    address = f"http://{_HOST}:{port}"
    if not store:
        RunStore(runs_dir).find()
        with MlflowProcess() as mlflow:
            _, problem = mlflow.sync(runs_dir)
        if problem:
            raise InputError(f"The MLflow database in {runs_dir} cannot be opened: {problem}")
        # The front page is about language models; this leads straight to the table of runs.
        address += (
            f"/#/experiments/{latest_experiment(runs_dir)}/runs?workflowType=machine_learning"
        )
    show(f"The MLflow UI is starting at {address}")
    sys.stdout.flush()
    server = [sys.executable, "-P", "-m", "mlflow", "server", "--host", _HOST, "--port", str(port)]
    server += ["--workers", "1", "--backend-store-uri", store or database_uri(runs_dir)]
    server += ["--uvicorn-opts", "--log-level warning"]
    server += ["--no-serve-artifacts", "--default-artifact-root", artifact_uri(runs_dir)]
    environment = {**_UNUSED_FEATURES, **mlflow_environment()}
    return os.execve(sys.executable, server, environment)


def _require_free(port: int) -> None:
    try:
        socket.create_server((_HOST, port)).close()
    except OSError as error:
        raise InputError(
            f"port={port} cannot be used ({os.strerror(error.errno or 0)}). Try another."
        ) from None
