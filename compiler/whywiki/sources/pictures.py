"""The pictures in a log's messages."""

import base64
from typing import Any

from whywiki.vault.pictures import PLACE


class PicturePlace(str):
    """The words that stand for a picture in a message. They carry what the log holds of it."""

    encoded: str = ""


def place_of(block: dict[str, Any]) -> PicturePlace:
    """Read Anthropic's `source.data`, OpenAI's data URL, or a bare `data`."""
    source, place = block.get("source"), PicturePlace(PLACE)
    held = source.get("data") if isinstance(source, dict) else block.get("image_url")
    held = held or block.get("data")
    place.encoded = held if isinstance(held, str) else ""
    return place


def content_of(place: PicturePlace) -> bytes:
    """Decode a picture. One that is damaged, or only referred to, gives no picture's bytes."""
    try:
        return base64.b64decode(place.encoded.rpartition(";base64,")[2])
    except ValueError:
        return b""
