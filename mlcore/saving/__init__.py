"""Store a fitted pipeline without pickle, and predict with it later."""

from mlcore.saving.model_files import load_model, save_model

__all__ = ["load_model", "save_model"]
