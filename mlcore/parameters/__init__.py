"""A parameter's help and bounds, its declared type, and its value as a user would type it."""
