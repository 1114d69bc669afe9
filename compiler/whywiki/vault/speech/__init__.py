"""Telling what people and assistants said from what their programs put around it."""
