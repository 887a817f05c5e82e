"""MLflow's settings, which it takes from environment variables."""

import os
import re
import sys
from contextlib import suppress


def server_uri() -> str | None:
    """The store that the user chose: a server, a database or a folder."""
    return os.environ.get("MLFLOW_TRACKING_URI") or None


def mlflow_environment() -> dict[str, str]:
    """For a process that runs MLflow on our behalf."""
    # MLflow's own retries would hold a command for minutes when a server is down.
    patience = {"MLFLOW_HTTP_REQUEST_MAX_RETRIES": "1", "MLFLOW_HTTP_REQUEST_TIMEOUT": "15"}
    quiet = {"MLFLOW_DISABLE_TELEMETRY": "true", "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true"}
    environment = {**patience, **os.environ, **quiet}
    # It would mark every score as that of the caller's own model.
    environment.pop("MLFLOW_ACTIVE_MODEL_ID", None)
    if not server_uri() and (chosen := environment.pop("MLFLOW_EXPERIMENT_ID", None)):
        # `mlflow.set_experiment` gave an id in the caller's store, so ours goes by its name.
        with suppress(Exception):
            environment["MLFLOW_EXPERIMENT_NAME"] = (
                sys.modules["mlflow"].get_experiment(chosen).name
            )
    return environment


def without_password(text: str) -> str:
    """For anything printed that may quote MLFLOW_TRACKING_URI."""
    credentials = (server_uri() or "").partition("://")[2].rpartition("@")[0]
    if credentials:
        text = text.replace(f"{credentials}@", "***@")
    # Libraries quote the address in their own spelling too.
    return re.sub(r"(?i)(?<=://)[^/\s]+(?=@)|(?:(?<=password=)|(?<=pwd=))[^&;\s]+", "***", text)
