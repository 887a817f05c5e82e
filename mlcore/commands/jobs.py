"""Run planned jobs for a command, and print what came of them."""

import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

from mlcore.components.discovery import Plugins
from mlcore.config.planning import Job, Request
from mlcore.execution.running import StoredJobs, run_jobs
from mlcore.parameters.spelling import shell_words
from mlcore.storage.records import Config
from mlcore.storage.sweeps import best_run
from mlcore.system.terminal import show
from mlcore.views.outcome import short_path, show_outcome


def run_and_show(
    request: Request,
    jobs: Sequence[Job],
    plugins: Plugins,
    present: Callable[[StoredJobs], int] | None = None,
) -> int:
    """Return the exit status. `present` replaces the usual output, and gives that status."""
    options = jobs[0].config
    present = present or partial(_show_results, options)
    stdout, status = sys.stdout, 0

    def on_stdout(done: StoredJobs) -> None:
        nonlocal status
        with redirect_stdout(stdout):
            status = present(done)
            if options["save"] and options["output"] == "text":
                _show_predict_command(done, Path(options["runs_dir"]))

    # Standard output is for results, whatever a plugin prints.
    with redirect_stdout(sys.stderr):
        run_jobs(request, jobs, plugins, on_stdout)
    return status


def _show_results(options: Config, done: StoredJobs) -> int:
    show_outcome(done.results, done.sweep, done.resumed, options["output"])
    return int(any(result.status == "failed" for result in done.results))


def _show_predict_command(done: StoredJobs, runs_dir: Path) -> None:
    result = best_run(done.results) if done.sweep else done.results[0]
    if result and result.status == "finished" and result.config["save"]:
        reference = result.id if done.sweep else result.config["name"] or result.id
        file = "NEW_IMAGE.png" if result.data["image_shape"] else "NEW_ROWS.csv"
        words = ["mlcore", "predict", reference, file]
        if runs_dir != Path("runs").absolute():
            words.append(f"runs_dir={short_path(runs_dir)}")
        which = "the best" if done.sweep else "the saved"
        show(f"To use {which} model: {shell_words(words)}")
