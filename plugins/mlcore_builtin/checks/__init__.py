"""Notes on the mistakes that make a score meaningless, each with the override that fixes it."""
