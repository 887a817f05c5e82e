import inspect
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from mlcore.commands.loading import plugins_for_command
from mlcore.display.outcome import short_path
from mlcore.exploration.api import describe, free_for_page, plan_exploration
from mlcore.exploration.options import Options
from mlcore.terminal import show, tell


def command(*overrides: str, **values: Any) -> int:
    """Describe a dataset: its rows, labels, columns, images and distances.

    OVERRIDES are those of a run: dataset=, features=, experiment=, their parameters, the
    selection, seed=, runs_dir= and output=json.
    """
    options, registry = Options(**values), plugins_for_command().registry
    config, notes = plan_exploration(overrides, registry)
    page = free_for_page(options.page or Path(config["runs_dir"], "explore.html"))
    with redirect_stdout(sys.stderr):
        exploration = describe(config, notes, options, registry)
    try:
        if config["output"] == "json":
            print(exploration.to_json(), flush=True)
        else:
            show(f"{exploration}\n")
    finally:
        # Also when the reader, such as `head`, has left early.
        exploration.save(page)
    for note in exploration.notes:
        tell(f"Note: {note}")
    (tell if config["output"] == "json" else show)(f"The page is in {short_path(page)}")
    return 0


# The command's options are the fields of `Options`.
command.__annotations__ = Options.__annotations__
command.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
    [
        inspect.signature(command).parameters["overrides"],
        *(p.replace(kind=p.KEYWORD_ONLY) for p in inspect.signature(Options).parameters.values()),
    ]
)
