"""Peak memory of our side, run once in a fresh process."""

import contextlib
import importlib
import multiprocessing
import time
from multiprocessing.synchronize import Event

import psutil

from benchmarks.row import Command, Folders

_SAMPLE_SECONDS = 0.003


def peak_megabytes(module: str, name: str, folders: Folders, ours: object) -> float:
    """The largest resident total of the process and its children, libraries and data included."""
    context = multiprocessing.get_context("spawn")
    prepared = context.Event()
    process = context.Process(target=_run_ours, args=(module, name, folders, prepared))
    process.start()
    root = psutil.Process(process.pid)
    peak = 0
    while process.is_alive():
        if prepared.is_set():
            # A process that only starts a command is no part of it.
            peak = max(peak, _resident(root, children_only=isinstance(ours, Command)))
        time.sleep(_SAMPLE_SECONDS)
    if process.exitcode:
        raise RuntimeError(f"{name} failed in a process of its own.")
    return peak / 1e6


def _run_ours(module: str, name: str, folders: Folders, prepared: Event) -> None:
    (row,) = (row for row in importlib.import_module(module).ROWS if row.name == name)
    ours = row.prepare(folders).ours
    prepared.set()
    ours()


def _resident(root: psutil.Process, children_only: bool) -> int:
    with contextlib.suppress(psutil.NoSuchProcess):
        family = root.children(recursive=True) + ([] if children_only else [root])
        return sum(member.memory_info().rss for member in family)
    return 0
