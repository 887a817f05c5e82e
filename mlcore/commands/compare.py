import json
from typing import Annotated, Literal

from mlcore.commands.arguments import RUNS, RunsDir
from mlcore.comparison import Benchmark, compare_runs
from mlcore.comparison.gathering import gather
from mlcore.storage.store import RunStore
from mlcore.system.terminal import show
from mlcore.views.benchmark import describe_benchmark
from mlcore.views.comparison import describe_comparison

Output = Annotated[
    Literal["text", "json", "markdown", "latex", "csv"], "how to print; the last three give a table"
]
RankBy = Annotated[str | None, "the metric to compare by, if not the one that ranked the runs"]


def command(
    *id: str, rank_by: RankBy = None, runs_dir: RunsDir = RUNS, output: Output = "text"
) -> int:
    """Rank runs, and say which differences from the best are real.

    An ID names a run or a sweep; the latest sweep is the default. Runs on several datasets or
    seeds get a row for each, and are compared by their mean ranks.
    """
    found = compare_runs(gather(id or None, RunStore(runs_dir)), rank_by)
    if output == "json":
        print(json.dumps(found.to_dict(), allow_nan=False))
    elif isinstance(found, Benchmark):
        show(describe_benchmark(found, output))
    else:
        show(describe_comparison(found, output))
    return 0
