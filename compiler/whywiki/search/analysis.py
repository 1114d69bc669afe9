"""How text becomes index keys. `assets/search-query.js` must agree with this file.

A run of a-z is a word, keyed on up to 11 letters at a time. Every other character is keyed
together with its neighbour. A word's tail is keyed too where a capital begins it, as in
PostgreSQL, or where it is a known abbreviation. Each key lists exact positions, so any string can
be looked up.
"""

import re
import unicodedata

PASSAGE_BITS = 9
PASSAGE = 1 << PASSAGE_BITS  # characters; every turn starts a new passage
PASSAGES_PER_PIECE = 8
STAMP_BYTES = 4  # at the start of each file of text

SPACE = 32
WORD_LETTERS = 11  # 27 ** 11 still fits a JavaScript number
WORD_BASE = 1 << 32  # above every pair of 16-bit characters
ASTRAL_BASE, ASTRAL_SLOTS = 0xD800, 2048  # characters past 16 bits share the surrogates' codes

_COMMON_WIDE = tuple(zip("（）：！？，", "():!?,", strict=True))
# A run of anything but ASCII, kana, kanji and their punctuation, none of which NFKC changes.
_UNCOMMON = "[^\x00-\x7f、-〕ぁ-ゖァ-ー一-鿿]"
_MAY_CHANGE = re.compile(f"{_UNCOMMON}{_UNCOMMON}*")
_ACCENTED = re.compile("[\u00c0-\u024f\u0300-\u036f\u1e00-\u1eff]")
_ACCENT = re.compile("[\u0300-\u036f]")
# Letters that Unicode does not take apart, as people type them without the right keyboard.
PLAIN_LETTERS = {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i"}


def fold(text: str) -> str:
    """Apply NFKC and case folding."""
    return _normalized(text).casefold()


def searchable(text: str) -> str:
    """Fold a text and take the accents off its Latin letters, as the index holds it."""
    return with_case(text).casefold()


def with_case(text: str) -> str:
    """Do all that `searchable` does but the case folding."""
    return _normalized(text, keeps_accents=False)


def _normalized(text: str, *, keeps_accents: bool = True) -> str:
    if text.isascii():
        return text
    for wide, narrow in _COMMON_WIDE:
        text = text.replace(wide, narrow)
    pieces, done = [], 0
    for found in _MAY_CHANGE.finditer(text):
        start = max(done, found.start() - 1)  # a mark joins the character before it
        normal = unicodedata.normalize("NFKC", text[start : found.end()])
        pieces += [
            text[done:start],
            normal if keeps_accents else _ACCENTED.sub(_unaccented, normal),
        ]
        done = found.end()
    return "".join([*pieces, text[done:]])


def _unaccented(found: re.Match[str]) -> str:
    letter = _ACCENT.sub("", unicodedata.normalize("NFD", found[0]))
    return PLAIN_LETTERS.get(letter.lower(), letter)
