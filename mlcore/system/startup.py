"""For the processes that mlcore owns; a caller's own process is left as it is."""

import gc


def collect_garbage_rarely() -> None:
    """Imports make many objects and no garbage, and take about a third less time this way."""
    gc.set_threshold(200_000, 20, 100)
