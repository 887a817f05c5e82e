"""Read the user's own tables, from files or DataFrames, as datasets."""
