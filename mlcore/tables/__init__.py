"""Read the user's own tables, from files or DataFrames, as datasets."""

from mlcore.tables.assembly import file_dataset, frame_dataset
from mlcore.tables.options import ColumnOptions, FileOptions

__all__ = ["ColumnOptions", "FileOptions", "file_dataset", "frame_dataset"]
