"""Turns jobs into results. It reads and writes no files, so it can run on any worker."""
