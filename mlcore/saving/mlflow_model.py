"""A saved model as an MLflow model, whose `MLmodel` file names this module as its loader."""

import tempfile
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from mlflow import MlflowClient, pyfunc
from mlflow.entities import LoggedModelOutput
from mlflow.models import Model

from mlcore.components.discovery import load_plugins
from mlcore.dataset import Array
from mlcore.engine.pipeline import FittedPipeline
from mlcore.saving.model_files import FOLDER, load_model

# Without mlcore itself: it is not on PyPI, so pip would fetch a stranger's package of its name.
_REQUIREMENTS = ("scikit-learn", "skops")


def log_saved_model(client: MlflowClient, run_id: str, run_folder: Path) -> None:
    """Make `runs:/RUN_ID/model` loadable, and list it among the experiment's models.

    Written by hand, because `log_model` would pickle the model and take seconds.
    """
    run = client.get_run(run_id)
    # An interrupted attempt may have come this far.
    if outputs := run.outputs and run.outputs.model_outputs:
        model_id = outputs[0].model_id
    else:
        model_id = client.create_logged_model(run.info.experiment_id, FOLDER, run_id).model_id
        client.log_outputs(run_id, [LoggedModelOutput(model_id, step=0)])
    model = Model(artifact_path=FOLDER, run_id=run_id, model_id=model_id)
    pyfunc.add_to_model(model, loader_module=__name__)
    with tempfile.TemporaryDirectory() as scratch:
        model.save(Path(scratch, "MLmodel"))
        pinned = "".join(f"{name}=={version(name)}\n" for name in _REQUIREMENTS)
        Path(scratch, "requirements.txt").write_text(pinned)
        client.log_artifacts(run_id, scratch, FOLDER)
        client.log_model_artifacts(model_id, scratch)
    client.log_model_artifacts(model_id, str(run_folder / FOLDER))
    client.finalize_logged_model(model_id, "READY")


@dataclass(frozen=True)
class _Predictor:
    pipeline: FittedPipeline

    def predict(self, model_input: Any, params: dict[str, Any] | None = None) -> Array:
        # Imported here, so that logging a model does not wait for the readers.
        from mlcore.saving.predicting import predict_rows
        from mlcore.tables.options import FileOptions

        # A served model must not open whichever file a request names.
        if isinstance(model_input, str):
            raise TypeError("Give a DataFrame or an array, not text.")
        return predict_rows(self.pipeline, model_input, FileOptions())


def _load_pyfunc(path: str) -> _Predictor:
    """The name is MLflow's."""
    return _Predictor(load_model(Path(path), load_plugins().registry))
