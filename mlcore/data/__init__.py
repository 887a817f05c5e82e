"""From a config, or from objects in Python, to the selected rows."""
