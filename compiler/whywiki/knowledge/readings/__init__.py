"""Decisions, episodes and topics as a model read them, in the types that the rules fill."""
