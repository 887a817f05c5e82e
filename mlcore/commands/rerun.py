import json
from typing import Annotated, Any, Literal

from mlcore.commands.arguments import RUNS, Output, RunsDir
from mlcore.commands.jobs import run_and_show
from mlcore.commands.loading import plugins_for_command
from mlcore.comparison.reproduction import check_reproduction
from mlcore.execution.repeating import plan_repeat
from mlcore.execution.running import StoredJobs
from mlcore.parameters.parameter import Parameter
from mlcore.storage.store import RunStore
from mlcore.system.terminal import show
from mlcore.views.reproduction import describe_reproductions


def command(
    id: str,
    /,
    *overrides: str,
    runs_dir: RunsDir = RUNS,
    tracking: Annotated[Literal["mlflow", "none"] | None, "by default as in the stored run"] = None,
    jobs: Annotated[int, Parameter("local worker processes", minimum=1)] = 1,
    output: Output = "text",
) -> int:
    """Repeat a run or a sweep from its stored config, and say whether the predictions reproduce.

    The repeat is stored as a new run. The exit status is 0 if it reproduces, else 1.

    OVERRIDES are KEY=VALUE, such as path=my.csv for your own copy of the data. If one changes
    the experiment itself, as k=3 does, the new result is printed instead.
    """
    record = RunStore(runs_dir).find(id)
    plugins = plugins_for_command()
    steering: dict[str, Any] = {"runs_dir": runs_dir, "jobs": jobs, "output": output}
    if tracking:
        steering["tracking"] = tracking
    repeat = plan_repeat(record, overrides, steering, plugins.registry)

    def compare(done: StoredJobs) -> int:
        checked = list(map(check_reproduction, repeat.stored, done.results))
        if output == "json":
            print("\n".join(json.dumps(item.to_dict()) for item in checked))
        else:
            new = done.sweep or done.results[0]
            show(describe_reproductions(record.id, new.id, checked))
        return int(any(item.difference for item in checked))

    present = compare if repeat.should_reproduce else None
    return run_and_show(repeat.request, repeat.jobs, plugins, present)
