import sys
from contextlib import redirect_stdout
from pathlib import Path

from mlcore.commands.loading import plugins_for_command
from mlcore.exploration.api import describe, free_for_page, plan_exploration
from mlcore.exploration.options import Options
from mlcore.system.terminal import show, tell
from mlcore.views.outcome import short_path


def command(*overrides: str, options: Options) -> int:
    """Describe a dataset: its rows, labels, columns, images and distances.

    OVERRIDES are those of a run: dataset=, features=, experiment=, their parameters, the
    selection, seed=, runs_dir= and output=json.
    """
    registry = plugins_for_command().registry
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
