import io
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from typing import Annotated

import numpy as np

from mlcore.commands.arguments import RUNS, RunsDir
from mlcore.commands.loading import plugins_for_command
from mlcore.errors import InputError
from mlcore.storage.predictions import write_csv
from mlcore.storage.store import RunStore
from mlcore.system.terminal import printable, without_escapes
from mlcore.tables.options import FileOptions


def command(
    id: str,
    /,
    *file: str,
    values: Annotated[
        Sequence[str | None] | None, "one row in place of a file, as in 'values=[5.1,3.5,1.4,0.2]'"
    ] = None,
    proba: Annotated[bool, "add each class's probability, as p_LABEL"] = False,
    interval: Annotated[
        float | None, "add low and high, which hold this share of true values, such as 0.9"
    ] = None,
    keep: Annotated[Sequence[str] | None, "columns to copy to the output, such as an id"] = None,
    runs_dir: RunsDir = RUNS,
    options: FileOptions,
) -> int:
    """Predict new rows with the model that run ID saved, as CSV on standard output.

    FILE is one table, or any number of images.
    """
    from mlcore.saving.predicting import Wanted, one_row, predict_columns, saved_pipeline

    if bool(file) == (values is not None):
        raise InputError("Give a file of rows to predict, or one row as 'values=[...]'.")
    result, registry = RunStore(runs_dir).find_run(id), plugins_for_command().registry
    # Standard output is for the predictions, whatever a plugin prints.
    with redirect_stdout(sys.stderr):
        pipeline = saved_pipeline(result, registry)
        files = file[0] if len(file) == 1 else list(file)
        data = files if values is None else one_row(values, pipeline.schema)
        wanted = Wanted(proba, keep or (), interval)
        columns = predict_columns(pipeline, data, options, wanted, result)
    text = io.StringIO()
    write_csv(text, {"row": np.arange(len(columns["predicted"])), **columns})
    if sys.stdout.isatty():
        sys.stdout.write(printable(text.getvalue()))
        return 0
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A file must hold every label as spelled, whatever the locale.
        sys.stdout.reconfigure(encoding="utf-8")
    # A pipe often ends at a terminal too.
    sys.stdout.write(without_escapes(text.getvalue()))
    return 0
