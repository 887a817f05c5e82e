"""A run, a sweep or a comparison as blocks, for the terminal, a notebook or a page."""
