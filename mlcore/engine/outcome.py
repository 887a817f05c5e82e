"""What comes back from running a job."""

import traceback
from dataclasses import dataclass
from datetime import UTC, datetime

from mlcore.engine.pipeline import FittedPipeline
from mlcore.errors import InputError, describe_error
from mlcore.storage.result import Result


@dataclass(eq=False)
class Outcome:
    """A result, and what goes into its folder beside it."""

    result: Result
    pipeline: FittedPipeline | None = None
    traceback: str | None = None
    """Set for any failure but an `InputError`."""


def failure(job: Result, error: BaseException) -> Outcome:
    """The job with its cause of failure, and none of any scores that it had."""
    identity = ("id", "config", "sweep", "varied", "versions", "code", "key")
    result = Result(
        **{name: getattr(job, name) for name in identity},
        status="failed",
        error=describe_error(error),
        started=job.started or now(),
    )
    trace = None if isinstance(error, InputError) else "".join(traceback.format_exception(error))
    return Outcome(result, traceback=trace)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")
