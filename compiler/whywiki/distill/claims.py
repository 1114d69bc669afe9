"""Finding a number or a name in a sentence that its sources do not hold.

With no dictionary, whatever might be one is taken for one. A good sentence may be lost that way.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from whywiki.distill.words import common_unspaced, common_words, number_words
from whywiki.text.cues import Cue
from whywiki.text.words import pairs_of, stem

_MIN_SHARED = 0.4  # of a sentence's own words
_LETTER = r"[^\W\u3000-\u9fff]"
# With the marks that hold a version, a path or an identifier together.
_WORD = re.compile(rf"{_LETTER}+(?:[./:@]+{_LETTER}+)*(?:\+\+|#|%)?")
_OPENING_WORD = re.compile(r"(?:^|(?<=[.:!?] ))[A-Z][a-z]*\b", re.M)
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_QUOTED = re.compile(r'`([^`]+)`|"([^"]+)"|“([^”]+)”|「([^」]+)」|『([^』]+)』')
_KATAKANA = re.compile(r"[ァ-ヺ][ァ-ヺー]+")
_KANJI = re.compile(r"[一-鿿々]+")
_NUMERAL = re.compile(r"[〇一二三四五六七八九十百千万億兆半倍]+")
_ADDRESSED = Cue("summaries.honorific", "(?:[一-鿿]|[ぁ-ゖ]{2})(?={})")


def unsupported(sentence: str, cited: Sequence[str], supplied: Sequence[str]) -> str | None:
    """Why the `cited` quotations do not bear the sentence out, if they do not."""
    text, source = _normal(sentence), _normal("\n".join(cited))
    if absent := next(_absent(text, source, _normal("\n".join(supplied))), None):
        return f"{absent!r} is not in its source"
    own = terms_in(text)
    if not own or len(own & terms_in(source)) < _MIN_SHARED * len(own):
        return "it has too few of its source's words"
    return None


def _absent(text: str, source: str, supplied: str) -> Iterator[str]:
    held = {_key(word) for word in _WORD.findall(source)} | {"e.g", "i.e", "and/or"}
    # `journal` is in `src/journal.ts`, but 5 is not in 1.5.
    held |= {part for word in held for part in re.split(r"[./:@_]", word) if part.isalpha()}
    inner = _WORD.findall(_OPENING_WORD.sub("", supplied))
    names = {word.lower() for word in inner if not word.islower()}  # `redis`, if one says Redis
    is_japanese = re.search("[ぁ-ゖ]", text)
    stems = {stem(word) for word in held if word.isalpha()}
    for number, word in enumerate(_WORD.findall(text)):
        key, opens = _key(word), word.istitle() and not number
        if key.isalpha() and (word.islower() or opens or word == "I"):
            is_ordinary = word.islower() and not is_japanese and key not in names
            if is_ordinary or key in common_words() or stem(key) in stems:
                continue
        if held.isdisjoint((key, key.removesuffix("s"))):
            yield word
    for quoted in _QUOTED.finditer(text):
        if (words := quoted[quoted.lastindex or 0]).strip(".,。").lower() not in source.lower():
            yield words
    katakana = {word.rstrip("ー") for word in (*_KATAKANA.findall(source), *common_words())}
    yield from (word for word in _KATAKANA.findall(text) if word.rstrip("ー") not in katakana)
    rest = common_unspaced().sub(" ", text)
    numerals = set(_NUMERAL.findall(source))
    yield from (numeral for numeral in _NUMERAL.findall(rest) if numeral not in numerals)
    yield from (name for name in _ADDRESSED.findall(rest) if name not in source)
    # A summary shortens 負担が増える to 負担増, so a compound is judged by its characters.
    yield from (run for run in _KANJI.findall(rest) if len(run) > 1 and set(run) - set(source))


def _normal(text: str) -> str:
    return _THOUSANDS.sub("", unicodedata.normalize("NFKC", text))


def _key(word: str) -> str:
    return number_words().get(word.lower(), word.lower())


def terms_in(text: str) -> set[str]:
    """Return the stems of the words that need a source, and pairs of Japanese characters."""
    words = {_key(word) for word in re.findall(f"{_LETTER}+", text)} - common_words()
    rest = common_unspaced().sub(" ", text)
    runs = _KATAKANA.findall(rest) + _KANJI.findall(rest)
    pairs = {pair for run in runs for pair in pairs_of(run) or [run]}
    return {stem(word) for word in words if len(word) > 1} | pairs
