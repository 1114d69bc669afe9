"""What all settings are made of."""

from typing import TypeVar

from msgspec import Struct

T = TypeVar("T")
Names = str | tuple[str, ...]


def listed(given: T | tuple[T, ...] | None) -> tuple[T, ...]:
    """Return as a tuple a setting that takes one value or several."""
    if given is None:
        return ()
    return given if isinstance(given, tuple) else (given,)


class Strict(Struct, frozen=True, forbid_unknown_fields=True):
    """A misspelt key is an error, never a silent default."""
