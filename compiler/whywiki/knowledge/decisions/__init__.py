"""Decisions: found in each record by `extract.py`, then joined into one history by `log.py`."""
