"""Whole commands that write a page of full MNIST, against one kNN run of scikit-learn on it."""

import sys
from pathlib import Path

from benchmarks import Command, Contest, Folders, Row
from benchmarks.rows.knn import Problem

MOST_BYTES = 3_000_000
_MLCORE = (sys.executable, "-m", "mlcore")


def _against_one_knn_run(command: Command, name: str, folders: Folders) -> Contest:
    def write_page() -> None:
        command()
        (page,) = Path(command.folder.name).rglob(f"runs/{name}")
        if (size := page.stat().st_size) >= MOST_BYTES:
            raise RuntimeError(f"{page.name} has {size:,} bytes; the limit is {MOST_BYTES:,}")

    problem = Problem(*folders.images("mnist", "train"), folders.images("mnist", "t10k")[0])
    return Contest(write_page, {"scikit-learn kNN": problem.scikit_learn}, agree=None)


def explore(folders: Folders) -> Contest:
    command = Command(*_MLCORE, "explore", "dataset=mnist", f"path={folders.mnist}")
    return _against_one_knn_run(command, "explore.html", folders)


def report(folders: Folders) -> Contest:
    """Logging the page to MLflow is timed too."""
    sweep = Command(*_MLCORE, "-m", "dataset=mnist", f"path={folders.mnist}", "k=range(4,41,4)")
    sweep()
    command = Command(*_MLCORE, "report")
    command.folder = sweep.folder
    return _against_one_knn_run(command, "*/report.html", folders)


ROWS = [
    Row("explore, MNIST, page under 3 MB", explore, ratio=1),
    Row("report, MNIST ten-k sweep, page under 3 MB", report, ratio=1),
]
