"""What a benchmark is made of."""

import gzip
import subprocess
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Folders:
    """Where the data is."""

    mnist: Path
    fashion: Path

    @property
    def studies(self) -> Path:
        """The real tables, which lie beside MNIST."""
        return self.mnist.parent / "studies"

    def images(
        self, dataset: Literal["mnist", "fashion"], part: Literal["train", "t10k"]
    ) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
        """Flat images and their labels."""

        def read(name: str, header: int) -> NDArray[np.uint8]:
            packed = (getattr(self, dataset) / f"{part}-{name}-ubyte.gz").read_bytes()
            return np.frombuffer(gzip.decompress(packed), np.uint8, offset=header)

        return read("images-idx3", 16).reshape(-1, 28 * 28), read("labels-idx1", 8)


class Command:
    """A whole command as one side of a contest. It returns its standard output.

    Every call runs in the same temporary folder, so the warm-up creates any run store.
    """

    def __init__(self, *argv: object) -> None:
        self.argv = [str(argument) for argument in argv]
        self.status = 0
        self.folder = tempfile.TemporaryDirectory()

    def exits_with(self, status: int) -> "Command":
        self.status = status
        return self

    def __call__(self) -> str:
        done = subprocess.run(self.argv, cwd=self.folder.name, capture_output=True, text=True)
        if done.returncode != self.status:
            raise RuntimeError(f"{self.argv} exited with {done.returncode}:\n{done.stderr}")
        return done.stdout


@dataclass(frozen=True)
class Contest:
    """The callables to time. Ours is compared with the fastest peer, if there is any."""

    ours: Callable[[], Any]
    peers: Mapping[str, Callable[[], Any]] = field(default_factory=dict)
    agree: Callable[[Any, Any], bool] | None = np.array_equal
    """Given our output and a peer's. None where there is nothing to compare."""


@dataclass(frozen=True)
class Row:
    """`Row("kNN, MNIST", prepare, ratio=5)`, with any of the three targets."""

    name: str
    prepare: Callable[[Folders], Contest]
    """Loads the data, untimed, and only when the row is chosen."""
    ratio: float | None = None
    """At least this many times as fast as the fastest peer."""
    seconds: float | None = None
    """At most this long."""
    megabytes: float | None = None
    """At most this peak memory."""
