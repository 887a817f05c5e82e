"""Built-in datasets, one a file; files that start with an underscore hold what they share."""
