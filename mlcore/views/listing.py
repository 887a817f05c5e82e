"""What `mlcore runs` prints: a line for each stored run or sweep."""

import json
from collections.abc import Sequence

from mlcore.storage.result import Result
from mlcore.storage.sweeps import Sweep, best_run
from mlcore.system.terminal import show, table
from mlcore.views.phrases import score_text, started


def show_runs(records: Sequence[Result | Sweep], output: str) -> None:
    rows = []
    for record in records:
        best = best_run(record.results()) if isinstance(record, Sweep) else record
        if best and best.error:
            best = None
        jobs = len(record.jobs) if isinstance(record, Sweep) else None
        if output == "json":
            fields = {key: getattr(record, key) for key in ("id", "name", "started", "status")}
            scored = {"metric": best and best.headline, "score": best and best.score}
            print(json.dumps({**fields, "jobs": jobs, **scored}))
            continue
        outcome = [f"{best.headline} {score_text(best, best.score)}"] if best else []
        if jobs is not None:
            outcome.append(f"best of {jobs:,} jobs" if best else f"{jobs:,} jobs")
        if record.status != "finished":
            outcome.append(record.status)
        rows.append([record.id, started(record.started), record.name, ", ".join(outcome)])
    if rows:
        show(table(rows, ["id", "started", "name", "result"], left=4))
