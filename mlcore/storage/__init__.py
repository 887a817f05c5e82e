"""The runs folder: plain files that are the record of every run."""
