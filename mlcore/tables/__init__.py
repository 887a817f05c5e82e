"""Read the user's own tables, from files or DataFrames, as datasets."""

from mlcore.tables.assembly import file_dataset, frame_dataset
from mlcore.tables.options import ColumnOptions, FileOptions
from mlcore.tables.unlabelled import new_rows

__all__ = ["ColumnOptions", "FileOptions", "file_dataset", "frame_dataset", "new_rows"]
