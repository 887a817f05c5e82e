"""How sure a score is, and which differences between runs are real."""
