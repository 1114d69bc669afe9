"""The interface's words are in `whywiki.locales`."""

from whywiki.locales import Labels, labels_for

__all__ = ["Labels", "labels_for"]
