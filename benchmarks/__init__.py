"""mlcore timed beside its peers: `python -m benchmarks [FILTER]`.

Each file of `rows/` lists what it times in `ROWS`; `Row` says how to write one.
"""

from benchmarks.row import Command, Contest, Folders, Row

__all__ = ["Command", "Contest", "Folders", "Row"]
