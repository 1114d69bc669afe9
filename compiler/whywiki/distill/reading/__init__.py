"""The packets in which a model reads records."""
