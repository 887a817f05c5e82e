"""What `explore` and reports share: the blocks of a page, plots, pictures and rendering."""
