"""Finding the passages worth quoting, where an episode has none."""
