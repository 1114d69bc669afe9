"""The static search index: analysis, writer and reader."""
