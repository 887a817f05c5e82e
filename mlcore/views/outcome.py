"""What a command prints when its jobs are done."""

from collections.abc import Sequence
from pathlib import Path

from mlcore.errors import counted
from mlcore.pages.text import as_text
from mlcore.parameters.spelling import shell_words
from mlcore.storage.result import Result
from mlcore.storage.sweeps import Sweep, best_run
from mlcore.system.terminal import show, tell
from mlcore.views.run import run_view
from mlcore.views.sweep import describe_sweep, gathered_notes


def show_outcome(
    results: Sequence[Result], sweep: Sweep | None, resumed: int, output: str, details: bool = False
) -> None:
    if output == "json":
        for result in results:
            print(result.to_json())
    elif sweep:
        show(describe_sweep(results, details))
        show(
            f"\nSweep {sweep.id}: {counted(len(results), 'run')} in {short_path(sweep.dir.parent)}"
        )
        if command := _saving_command(results):
            show(f"To save the best model: {command}")
    elif results[0].dir:
        if results[0].status == "finished":
            show(as_text(run_view(results[0]), details) + "\n")
        show(f"Run {results[0].id} is in {short_path(results[0].dir)}")
    if resumed:
        tell(f"Resumed: {resumed:,} of {counted(len(results), 'job')} had already finished.")
    for jobs, note in gathered_notes(results):
        tell(f"Note ({jobs}): {note}" if jobs else f"Note: {note}")
    for job, result in enumerate(results):
        if result.error and result.dir:
            trace = result.dir / "traceback.txt"
            where = f" (see {short_path(trace)})" if trace.exists() else ""
            subject = f"Job {job} ({result.name})" if sweep else "The run"
            tell(f"{subject} failed: {result.error}{where}")


def _saving_command(results: Sequence[Result]) -> str | None:
    """After a choice among models, which is where a study goes on to predict."""
    if not any("model" in result.varied for result in results):
        return None
    best = best_run(results)
    if not (best and best.dir) or best.config["save"]:
        return None
    return shell_words(["mlcore", "rerun", short_path(best.dir), "save=true"])


def short_path(path: Path) -> str:
    """Relative to the working folder when it lies inside."""
    here = Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)
