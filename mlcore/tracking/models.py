"""Log a saved model as an MLflow model. Written by hand: `log_model` would pickle it."""

import json
import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

import yaml
from mlflow import pyfunc
from mlflow.entities import LoggedModelOutput, Run
from mlflow.exceptions import MlflowException
from mlflow.models import Model, ModelSignature
from mlflow.types import ColSpec, ParamSchema, ParamSpec, Schema
from mlflow.types.schema import AnyType

from mlcore.dataset import default_columns
from mlcore.tracking.connection import Connection

_LOADER = "mlcore.saving.mlflow_model"
# Without mlcore itself: it is not on PyPI, so pip would fetch a stranger's package of its name.
_REQUIREMENTS = ("mlflow", "scikit-learn", "skops")
_LABEL_TYPES = {"text": "string", "int": "long", "float": "double", "bool": "boolean"}


def log_saved_model(connection: Connection, run: Run, folder: Path) -> None:
    """Make `runs:/RUN_ID/model` loadable. `folder` is a copy of the model's, and is added to."""
    client, run_id = connection.client, run.info.run_id
    model_id = _logged_model(connection, run_id, folder.name)
    signature = _signature(json.loads((folder / "model.json").read_bytes()))
    model = Model(artifact_path=folder.name, run_id=run_id, model_id=model_id, signature=signature)
    pyfunc.add_to_model(model, _LOADER, conda_env="conda.yaml", python_env="python_env.yaml")
    model.save(folder / "MLmodel")
    for name in ("MLmodel", *_write_environment(folder)):
        client.log_artifact(run_id, str(folder / name), folder.name)
    if model_id:
        connection.require_writable(client.get_logged_model(model_id).artifact_location)
        client.log_model_artifacts(model_id, str(folder))
        client.finalize_logged_model(model_id, "READY")


def _logged_model(connection: Connection, run_id: str, name: str) -> str | None:
    """Its id among the experiment's models, which a server before MLflow 3 does not list."""
    client = connection.client
    run = client.get_run(run_id)
    # An interrupted attempt may have come this far.
    if outputs := run.outputs and run.outputs.model_outputs:
        return str(outputs[0].model_id)
    try:
        model_id = client.create_logged_model(run.info.experiment_id, name, run_id).model_id
        client.log_outputs(run_id, [LoggedModelOutput(model_id, step=0)])
    except MlflowException as error:
        if error.error_code in ("ENDPOINT_NOT_FOUND", "NOT_IMPLEMENTED"):
            return None
        raise
    return str(model_id)


def _signature(schema: dict[str, Any]) -> ModelSignature:
    """Inputs are of any type, since MLflow would refuse a whole number for a column of decimals."""
    columns = tuple(schema["columns"])
    # Without names, or for an image, rows are matched by position, which names would forbid.
    is_named = schema.get("has_header", columns != default_columns(len(columns)))
    inputs = Schema([ColSpec(AnyType(), name) for name in columns]) if is_named else None
    predicted = _LABEL_TYPES[schema.get("label_type", "text")] if schema["classes"] else "double"
    parameters = ParamSchema([ParamSpec("proba", "boolean", False)])
    return ModelSignature(inputs, Schema([ColSpec(predicted)]), parameters)


def _write_environment(folder: Path) -> list[str]:
    python, pip = platform.python_version(), [f"{name}=={version(name)}" for name in _REQUIREMENTS]
    files = {
        "requirements.txt": "".join(f"{line}\n" for line in pip),
        "python_env.yaml": yaml.safe_dump({"python": python, "dependencies": pip}),
        "conda.yaml": yaml.safe_dump({"dependencies": [f"python={python}", "pip", {"pip": pip}]}),
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    return list(files)
