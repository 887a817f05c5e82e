import io
import sys
from contextlib import redirect_stdout

import numpy as np

from mlcore.commands.arguments import RUNS, RunsDir
from mlcore.commands.loading import plugins_for_command
from mlcore.storage.predictions import write_csv
from mlcore.storage.store import RunStore
from mlcore.system.terminal import printable
from mlcore.tables.options import FileOptions


def command(
    id: str,
    file: str,
    /,
    *,
    runs_dir: RunsDir = RUNS,
    options: FileOptions,
) -> int:
    """Predict each row of FILE with the model that run ID saved, as CSV on standard output."""
    from mlcore.saving.predicting import predict_rows, saved_pipeline

    result, registry = RunStore(runs_dir).find_run(id), plugins_for_command().registry
    # Standard output is for the predictions, whatever a plugin prints.
    with redirect_stdout(sys.stderr):
        predicted = predict_rows(saved_pipeline(result, registry), file, options)
    if sys.stdout.isatty() and predicted.dtype == object:
        predicted = np.array([printable(label) for label in predicted], dtype=object)
    elif isinstance(sys.stdout, io.TextIOWrapper):
        # A file must hold every label as spelled, whatever the locale.
        sys.stdout.reconfigure(encoding="utf-8")
    write_csv(sys.stdout, {"row": np.arange(len(predicted)), "predicted": predicted})
    return 0
