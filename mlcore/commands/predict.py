import io
import sys
from contextlib import redirect_stdout
from typing import Annotated, Literal

import numpy as np

from mlcore.commands.arguments import RUNS, RunsDir
from mlcore.commands.loading import plugins_for_command
from mlcore.declaration import Parameter
from mlcore.predictions import write_csv
from mlcore.storage.store import RunStore
from mlcore.terminal import printable


def command(
    id: str,
    file: str,
    /,
    *,
    runs_dir: RunsDir = RUNS,
    header: Annotated[bool | None, "whether the first row names the columns"] = None,
    sep: Annotated[str | None, "the separator: one character, tab or space"] = None,
    decimal: Annotated[Literal[".", ","] | None, "the decimal mark"] = None,
    encoding: Annotated[str | None, "the text encoding, such as cp1250"] = None,
    skip: Annotated[int | None, Parameter("rows above the table", minimum=0)] = None,
    sheet: Annotated[str | None, "the sheet of a workbook; the largest"] = None,
    missing: Annotated[list[str] | None, "more words that mark a gap; as in training"] = None,
) -> int:
    """Predict each row of FILE with the model that run ID saved, as CSV on standard output."""
    from mlcore.saving.predicting import predict_rows, saved_pipeline
    from mlcore.tables import FileOptions

    options = FileOptions(header, sep, decimal, encoding, skip, sheet, missing)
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
