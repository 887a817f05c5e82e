"""The parts that only a report shows: plots, and whatever needs the data again."""
