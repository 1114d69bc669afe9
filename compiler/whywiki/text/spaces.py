"""The many kinds of space that pasted text holds."""

import re

INLINE_SPACE = r"[^\S\n]"  # a pattern for any of them but a line break
_INVISIBLE = "\u200b\u2060\ufeff"
_ODD = re.compile(f"[\xa0\u1680\u2000-\u200a\u202f\u205f\u3000{_INVISIBLE}]")
_BETWEEN_WORDS = re.compile(f"(?<=[A-Za-z:,.])[{_INVISIBLE}]+(?=[A-Za-z])")
_ANY_INVISIBLE = re.compile(f"[{_INVISIBLE}]")
_RUN = re.compile("  +")  # found far faster than " {2,}"


def plain_spaces(text: str) -> str:
    """Turn each run of spaces into one ordinary space, and keep the line breaks."""
    if not text.isascii() and _ODD.search(text):
        if any(character in text for character in _INVISIBLE):
            text = _ANY_INVISIBLE.sub("", _BETWEEN_WORDS.sub(" ", text))
        text = _ODD.sub(" ", text)
    text = text.replace("\t", " ")
    return _RUN.sub(" ", text) if "  " in text else text
