"""Ctrl-C for code that never returns to Python, such as a long fit inside a C library."""

import os
import signal
import socket
import threading
from types import FrameType

INTERRUPTED = 130
_PATIENCE_SECONDS = 1.0


def exit_if_interrupt_is_ignored() -> None:
    """End the process if Python gets no chance to act on Ctrl-C. Stored runs are never partial."""
    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        return
    handled = threading.Event()
    reader, writer = socket.socketpair()
    writer.setblocking(False)

    def interrupt(number: int, frame: FrameType | None) -> None:
        handled.set()
        raise KeyboardInterrupt

    def watch() -> None:
        while True:
            if reader.recv(1)[0] == signal.SIGINT:
                if not handled.wait(_PATIENCE_SECONDS):
                    os.write(2, b"Interrupted.\n")
                    os._exit(INTERRUPTED)
                handled.clear()

    signal.signal(signal.SIGINT, interrupt)
    # The interpreter writes to this as the signal arrives, even while the main thread is in C.
    signal.set_wakeup_fd(writer.detach(), warn_on_full_buffer=False)
    threading.Thread(target=watch, daemon=True).start()
