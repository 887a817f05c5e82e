"""Timing the sides of a contest in turn."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from benchmarks.row import Contest

_MOST_ROUNDS = 7
_SECONDS_PER_SIDE = 4.0
# Idle BLAS and OpenMP threads spin for a while, which would slow whichever side came next.
_PAUSE = 0.2


@dataclass
class Side:
    call: Callable[[], Any]
    times: list[float] = field(default_factory=list)
    output: Any = None

    def run(self) -> None:
        time.sleep(_PAUSE)
        start = time.perf_counter()
        self.output = self.call()
        self.times.append(time.perf_counter() - start)

    @property
    def seconds(self) -> float:
        """The median after the warm-up. A side too slow to repeat has only that one time."""
        return statistics.median(self.times[1:] or self.times)

    @property
    def wants_more(self) -> bool:
        if len(self.times) < 2:
            return sum(self.times) < 3 * _SECONDS_PER_SIDE
        return sum(self.times[1:]) < _SECONDS_PER_SIDE


def race(contest: Contest) -> tuple[Side, dict[str, Side]]:
    """Warm each side up, then alternate until each has had its rounds or its seconds."""
    ours = Side(contest.ours)
    peers = {name: Side(call) for name, call in contest.peers.items()}
    for _ in range(1 + _MOST_ROUNDS):
        for side in (ours, *peers.values()):
            if side.wants_more:
                side.run()
    return ours, peers
