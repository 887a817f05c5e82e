import json

from mlcore.commands.arguments import RUNS, Output, RunsDir
from mlcore.comparison import compare_results
from mlcore.comparison.gathering import gather
from mlcore.storage.store import RunStore
from mlcore.system.terminal import show
from mlcore.views.comparison import describe_comparison


def command(*id: str, runs_dir: RunsDir = RUNS, output: Output = "text") -> int:
    """Rank runs, and say which differences from the best are real.

    An ID names a run or a sweep; the latest sweep is the default. All the runs must have been
    scored on the same rows.
    """
    comparison = compare_results(gather(id or None, RunStore(runs_dir)))
    if output == "json":
        print(json.dumps(comparison.to_dict(), allow_nan=False))
    else:
        show(describe_comparison(comparison))
    return 0
