"""Run the chosen rows and print a Markdown table. Exits with 1 if any outputs disagree."""

import argparse
import importlib
import pkgutil
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks import rows
from benchmarks.memory import peak_megabytes
from benchmarks.row import Folders, Row
from benchmarks.timing import race

_HEADERS = ("Work", "mlcore", "Peers", "Ratio", "Target", "Met", "Peak memory", "Outputs")
_DIFFER = "DIFFER from "


def discover() -> Iterator[tuple[str, Row]]:
    for file in pkgutil.iter_modules(rows.__path__, f"{rows.__name__}."):
        for row in getattr(importlib.import_module(file.name), "ROWS", ()):
            yield file.name, row


def measure(module: str, row: Row, folders: Folders) -> list[str]:
    """One line of the table."""
    contest = row.prepare(folders)
    ours, peers = race(contest)
    megabytes = peak_megabytes(module, row.name, folders, contest.ours)
    ratio = min((peer.seconds for peer in peers.values()), default=0) / ours.seconds

    targets = {}
    if row.ratio:
        targets[_speed(row.ratio, "g")] = ratio >= row.ratio
    if row.seconds:
        targets[f"under {row.seconds:g} s"] = ours.seconds <= row.seconds
    if row.megabytes:
        targets[f"under {row.megabytes:,g} MB"] = megabytes <= row.megabytes

    outputs = ""
    if peers and (agree := contest.agree):
        differing = [name for name, peer in peers.items() if not agree(ours.output, peer.output)]
        outputs = _DIFFER + ", ".join(differing) if differing else "agree"
    return [
        row.name,
        f"{ours.seconds:.3g} s",
        ", ".join(f"{name} {peer.seconds:.3g} s" for name, peer in peers.items()),
        _speed(ratio, ",.2f" if ratio < 2 else ",.1f") if peers else "",
        ", ".join(targets),
        ("yes" if all(targets.values()) else "NO") if targets else "",
        f"{megabytes:,.0f} MB",
        outputs,
    ]


def _speed(ratio: float, form: str) -> str:
    return f"{ratio:{form}}x" if ratio >= 1 else f"{1 / ratio:{form}}x the time"


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("filter", nargs="?", default="", help="part of a row's name, or its file's")
    parser.add_argument("--list", action="store_true", help="name the rows and stop")
    shared = Path(__file__).resolve().parents[2] / "shared"
    parser.add_argument("--mnist", type=Path, default=shared / "data" / "mnist")
    parser.add_argument("--fashion", type=Path, default="/usr/share/datasets/fashion-mnist")
    options = parser.parse_args()

    wanted = options.filter.casefold()
    chosen = [
        (module, row)
        for module, row in discover()
        if wanted in row.name.casefold() or module.endswith(f".{wanted}")
    ]
    if not chosen:
        parser.error(f"no row matches {options.filter}; --list names them")
    if options.list:
        print(*(row.name for _, row in chosen), sep="\n")
        return 0

    folders = Folders(options.mnist.resolve(), options.fashion.resolve())
    print("|", " | ".join(_HEADERS), "|")
    print("|" + "---|" * len(_HEADERS))
    status = 0
    for module, row in chosen:
        cells = measure(module, row, folders)
        print("|", " | ".join(cells), "|", flush=True)
        status |= cells[-1].startswith(_DIFFER)
    return status


if __name__ == "__main__":
    sys.exit(main())
