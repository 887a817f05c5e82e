"""Loads a saved model for MLflow. Logged models name this module, so it cannot move."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mlcore.components.discovery import load_plugins
from mlcore.engine.pipeline import FittedPipeline
from mlcore.saving.model_files import load_model
from mlcore.saving.predicting import Wanted, as_answer, predict_columns
from mlcore.tables.options import FileOptions


@dataclass(frozen=True)
class _Predictor:
    pipeline: FittedPipeline

    def predict(self, model_input: Any, params: dict[str, Any] | None = None) -> Any:
        # A served model must not open whichever files a request names.
        names = model_input if isinstance(model_input, list | tuple) else [model_input]
        if any(isinstance(name, str) for name in names):
            raise TypeError("Give a DataFrame or an array, not text.")
        wanted = Wanted(proba=bool((params or {}).get("proba")))
        columns = predict_columns(self.pipeline, model_input, FileOptions(), wanted)
        return as_answer(columns, self.pipeline.schema, wanted, model_input)


def _load_pyfunc(path: str) -> _Predictor:
    """The name is MLflow's."""
    return _Predictor(load_model(Path(path), load_plugins().registry))
