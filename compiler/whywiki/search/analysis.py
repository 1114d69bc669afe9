"""How text becomes index keys. `assets/search-query.js` must agree with this file.

A run of a-z is a word, keyed on up to 11 letters at a time. Every other character is keyed
together with its neighbour. Each key lists exact positions, so any string can be looked up.
"""

import unicodedata

PASSAGE_BITS = 9
PASSAGE = 1 << PASSAGE_BITS  # characters; every turn starts a new passage
PASSAGES_PER_PIECE = 8
PIECES_PER_FILE = 2

SPACE = 32
WORD_LETTERS = 11  # 27 ** 11 still fits a JavaScript number
WORD_BASE = 1 << 32  # above every pair of 16-bit characters
ASTRAL_BASE, ASTRAL_SLOTS = 0xD800, 2048  # characters past 16 bits share the surrogates' codes

# With these out of the way, most Japanese text passes NFKC's quick check, at a third of the cost.
_COMMON_WIDE = tuple(zip("（）：！？，", "():!?,", strict=True))


def fold(text: str) -> str:
    """Apply NFKC and case folding."""
    if text.isascii():
        return text.lower()
    for wide, narrow in _COMMON_WIDE:
        text = text.replace(wide, narrow)
    # Line by line, so that one odd character sends only its own line down the slow path.
    return "\n".join([unicodedata.normalize("NFKC", line) for line in text.split("\n")]).casefold()
