"""Finding the passages worth quoting, and choosing among them for a page."""
