"""Compile AI session records into a wiki that says why you decided and what came of it."""
