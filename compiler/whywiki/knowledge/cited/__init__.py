"""Reducing records to the passages that compiled pages cite."""
