"""Raw logs in, sessions out. A new source is one module and one line in `table.py`."""
