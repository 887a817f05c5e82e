from typing import Annotated

from mlcore.commands.arguments import RUNS, Output, RunsDir
from mlcore.errors import InputError
from mlcore.storage.store import RunStore
from mlcore.storage.sweeps import Sweep
from mlcore.views.outcome import show_outcome


def command(
    id: str | None = None,
    /,
    *,
    details: Annotated[bool, "also every metric, more effects, and what each job learned"] = False,
    runs_dir: RunsDir = RUNS,
    output: Output = "text",
) -> int:
    """Print a stored run or sweep again, the latest by default. Nothing is computed."""
    record = RunStore(runs_dir).find(id)
    if not isinstance(record, Sweep):
        show_outcome([record], None, 0, output, details)
    elif results := record.results():
        show_outcome(results, record, 0, output, details)
    else:
        raise InputError(f"None of the runs of the sweep {record.id} is in {record.dir.parent}.")
    return 0
