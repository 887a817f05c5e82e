"""From arguments to a plan: the full, valid config of every job."""
