"""`explore`: describe a dataset before any model sees it."""
