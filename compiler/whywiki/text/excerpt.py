"""A quotation that knows its turn."""

from msgspec import Struct


class Excerpt(Struct, array_like=True, frozen=True):
    text: str  # an exact part of the turn, with its Markdown marks
    anchor: str
