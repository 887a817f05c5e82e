"""The process that a `Courier` starts: it reads JSON lines, and answers each `null`."""

import gc
import json
import os
import sys
import threading
import time
from contextlib import ExitStack
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from mlcore.tracking.courier import GRACE_SECONDS

_GONE = "gone"


def main() -> None:
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    queue: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=(queue,), daemon=True).start()
    # Collecting garbage during imports only costs time.
    gc.disable()
    from mlcore.tracking import mirror  # noqa: F401

    gc.freeze()
    gc.enable()
    while True:
        sent, problem, last = _serve(queue)
        if last == _GONE:
            os._exit(0)
        print(json.dumps([sent, problem]), file=answers, flush=True)


def _listen(queue: SimpleQueue[Any]) -> None:
    """Read on a thread, so the driver never waits on a full pipe and its death is seen at once."""
    message = None
    for line in sys.stdin:
        queue.put(message := json.loads(line))
    queue.put(_GONE)
    if message is not None:
        time.sleep(GRACE_SECONDS)
    os._exit(0)


def _serve(queue: SimpleQueue[Any]) -> tuple[int, str | None, Any]:
    """Work up to the next pause. After a failure the rest is skipped: each would wait in vain."""
    from mlcore.tracking.mirror import Mirror, open_mirror

    mirror: Mirror | None = None
    problem = None
    message = queue.get()
    try:
        with ExitStack() as stack:
            while isinstance(message, list):
                action, path = message[0], Path(message[1])
                mirror = mirror or stack.enter_context(open_mirror(_runs_dir(action, path)))
                getattr(mirror, action)(path)
                message = queue.get()
    except Exception as error:
        problem = " ".join(str(error).split())[:300] or type(error).__name__
    while isinstance(message, list):
        message = queue.get()
    return mirror.sent if mirror else 0, problem, message


def _runs_dir(action: str, path: Path) -> Path:
    return {"sync": path, "attach": path.parent.parent}.get(action, path.parent)


if __name__ == "__main__":
    main()
