"""What MLflow keeps in a runs folder."""

from pathlib import Path

from mlcore.storage.files import require_inside


def database_file(root: Path) -> Path:
    return root / "mlflow.db"


def artifacts_folder(root: Path) -> Path:
    return root / "mlartifacts"


def scratch_folder(root: Path, part: str = "") -> Path:
    """For locks and drafts."""
    folder = require_inside(root, root / ".mlflow" / part)
    folder.mkdir(parents=True, exist_ok=True)
    return folder
