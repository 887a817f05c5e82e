"""What happens to each result: it is stored, then mirrored to MLflow, then shown to plugins."""

import pluggy

from mlcore.engine.outcome import Outcome
from mlcore.execution.writing import RunWriter
from mlcore.storage.result import Result
from mlcore.storage.sweeps import Sweep, SweepJob
from mlcore.tracking.process import Action, MlflowProcess

_MOST_CELLS = 1_000_000
"""Of predictions in memory. A longer sweep's are read back on demand, so its memory stays flat."""


class Recorder:
    def __init__(
        self,
        writer: RunWriter,
        mlflow: MlflowProcess | None,
        hooks: pluggy.HookRelay,
        sweep: Sweep | None,
    ) -> None:
        self._writer, self._mlflow, self._hooks, self._sweep = writer, mlflow, hooks, sweep
        self._begun = False
        self._cells = 0
        self.results: dict[str, Result] = {}
        """By the id of the job that each answers."""

    def begin(self) -> None:
        """Store the sweep, once; until then, a command that stops leaves nothing behind."""
        if self._sweep and not self._begun:
            self._writer.add_sweep(self._sweep)
            self._begun = True
            self._send("open", self._sweep)

    def add(self, job_id: str, outcome: Outcome) -> None:
        self.begin()
        result = outcome.result if outcome.result.dir else self._writer.add_run(outcome)
        self.results[job_id] = result
        if result.id != job_id:
            self._send("ensure", result)
            return
        self._send("add", result)
        self._hooks.run_finished(result=result)
        if self._sweep and (made := vars(result).get("predictions")):
            self._cells += len(made) * (4 + len(result.data["classes"]))
            if self._cells > _MOST_CELLS:
                del result.predictions

    def end(self, complete: bool) -> list[Result]:
        """Return the results in job order. An interrupted sweep is closed as unfinished."""
        sweep = self._sweep
        if not (sweep and self._begun):
            return list(self.results.values())
        planned = {job["id"]: job for job in sweep.jobs}
        answered: dict[str, SweepJob] = {
            job: {"id": r.id, "varied": r.varied} for job, r in self.results.items()
        }
        sweep.jobs = list((planned | answered).values())
        results = [self.results[job] for job in planned | answered if job in answered]
        if complete:
            sweep.status = "failed" if any(r.status == "failed" for r in results) else "finished"
        sweep.write()
        self._send("close", sweep)
        if complete:
            self._hooks.sweep_finished(results=results)
        return results

    def _send(self, action: Action, record: Result | Sweep) -> None:
        if self._mlflow and record.dir:
            self._mlflow.send(action, record.dir)
