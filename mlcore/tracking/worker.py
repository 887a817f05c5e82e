"""The process that a `MlflowProcess` starts: it reads JSON lines, and answers each `null`."""

import gc
import json
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import SimpleQueue
from typing import BinaryIO

from mlcore.system.startup import collect_garbage_rarely
from mlcore.tracking.process import GRACE_SECONDS

_Message = list[str] | None


def main() -> None:
    answers = os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)
    queue: SimpleQueue[_Message] = SimpleQueue()
    gone = threading.Event()
    threading.Thread(target=_listen, args=(queue, gone), daemon=True).start()
    collect_garbage_rarely()
    from mlcore.tracking import mirror  # noqa: F401

    gc.freeze()
    while True:
        answer = _serve(_until_pause(queue, answers))
        if gone.is_set():
            os._exit(0)
        answers.write(json.dumps(answer).encode() + b"\n")


def _listen(queue: SimpleQueue[_Message], gone: threading.Event) -> None:
    """Read on a thread, so the driver never waits on a full pipe and its death is seen at once."""
    message = None
    for line in sys.stdin:
        queue.put(message := json.loads(line))
    gone.set()
    queue.put(None)
    if message is not None:
        time.sleep(GRACE_SECONDS)
    os._exit(0)


def _until_pause(queue: SimpleQueue[_Message], answers: BinaryIO) -> Iterator[tuple[str, Path]]:
    while True:
        if message := queue.get():
            yield message[0], Path(message[1])
        # The driver may be dead.
        with suppress(OSError):
            answers.write(b".")
        if not message:
            return


def _serve(messages: Iterator[tuple[str, Path]]) -> tuple[int, str | None]:
    """Work up to a pause. If the store fails, the rest would wait in vain and is skipped."""
    from mlcore.tracking.mirror import Mirror, open_mirror
    from mlcore.tracking.problems import describe_problem, summary

    mirror: Mirror | None = None
    root, problems = Path(), []
    try:
        with ExitStack() as stack:
            for action, path in messages:
                root = _runs_dir(action, path)
                mirror = mirror or stack.enter_context(open_mirror(root))
                mirror.do(action, path)
    except Exception as error:
        problems.append(describe_problem(error, root))
    for _ in messages:
        pass
    if mirror:
        problems += mirror.refusals
    return mirror.sent if mirror else 0, summary(problems)


def _runs_dir(action: str, path: Path) -> Path:
    return path.parent.parent if action == "attach" else path.parent


if __name__ == "__main__":
    main()
