"""A saved model as an MLflow model, whose `MLmodel` file names this module as its loader."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mlcore.components.discovery import load_plugins
from mlcore.dataset import Array
from mlcore.engine.pipeline import FittedPipeline
from mlcore.saving.model_files import load_model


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
