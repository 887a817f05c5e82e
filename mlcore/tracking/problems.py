"""What to tell the user when MLflow is left behind."""

from pathlib import Path

from mlcore.errors import InputError
from mlcore.tracking.environment import server_uri, without_password
from mlcore.tracking.places import artifacts_folder, database_file

_LONGEST = 300
_DAMAGE = ("not a database", "disk image is malformed", "malformed database schema")


def describe_problem(error: Exception, root: Path) -> str:
    """The cause on one line, with what would mend it."""
    cause = " ".join(without_password(str(error)).split()) or type(error).__name__
    if not server_uri() and any(sign in cause for sign in _DAMAGE):
        return (
            f"{database_file(root)} is damaged. Move it and {artifacts_folder(root)} away, and "
            "`mlcore sync` rebuilds both from the stored runs."
        )
    if not isinstance(error, InputError):
        cause = cause[:_LONGEST]
    return f"{cause.rstrip('.')}. Once that is mended, `mlcore sync` sends what is missing."


def summary(problems: list[str]) -> str | None:
    if len(problems) > 1:
        return f"{problems[0]} ({len(problems) - 1:,} more failed.)"
    return problems[0] if problems else None
