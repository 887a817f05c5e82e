"""The ids of runs and sweeps, which also name their folders."""

import re
import secrets
from datetime import UTC, datetime

_ID = re.compile(r"(\d{8}-\d{6}-[0-9a-f]{8})(-\d+)?", re.ASCII)


def new_id() -> str:
    """Sorts by time, to the millisecond; the random end keeps simultaneous commands apart."""
    now = datetime.now(UTC)
    return f"{now:%Y%m%d-%H%M%S}-{now.microsecond // 1000:03x}{secrets.randbits(20):05x}"


def job_id(sweep_id: str, number: int) -> str:
    return f"{sweep_id}-{number:03d}"


def command_id(run_id: str) -> str:
    """The id without the job's number."""
    return _ID.sub(r"\1", run_id)


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None
