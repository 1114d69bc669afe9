"""Finding a name in a sentence that its sources do not hold, and a sentence that strays from them.

There is no dictionary, so a name is known by its shape, and by how the whole packet writes it.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from whywiki.distill.free_words import (
    common_unspaced,
    common_words,
    everyday_stems,
    is_month,
    number_words,
    translated_names,
    units,
)
from whywiki.distill.loanwords import Sounds
from whywiki.text.cues import Cue
from whywiki.text.words import is_in_japanese, pairs_of, stem

_LETTER = r"[^\W\u3000-\u9fff]"
# With the marks that hold a version, a path or an identifier together.
_WORD = re.compile(rf"{_LETTER}+(?:[./:@]+{_LETTER}+)*(?:\+\+|#)?")
_OPENING_WORD = re.compile(r"(?:^|(?<=[.:!?] ))[A-Z][a-z]*\b", re.M)
_FIGURE = re.compile(r"v?\d[\d.:/]*([a-z]*)", re.I)
_QUOTED = re.compile(r'`([^`]+)`|"([^"]+)"|“([^”]+)”|「([^」]+)」|『([^』]+)』')
_KATAKANA = re.compile(r"[ァ-ヺ][ァ-ヺー]+")
_KANJI = re.compile(r"[一-鿿々]+")
_HIRAGANA = re.compile("[ぁ-ゖ]")
_SPACED_WORD = re.compile(r"[a-z] (?=[a-z])")
_PLURAL = Cue("summaries.plural")
_ADDRESSED = Cue("summaries.honorific", "(?:[一-鿿]{1,2}|[ぁ-ゖ]{2})(?={})")
_SURNAME = Cue("summaries.surname")
_ORDINARY_ENDING = Cue("summaries.ordinary_ending", r"\w\w{}\Z")
_ANYWHERE = {"e.g", "i.e", "and/or", "i", "a.m", "p.m", "ai"}
_DIGITS = "0123456789."
_SUFFIXES = {"", "st", "nd", "rd", "th", "k", "x", "am", "pm"}


class Vocabulary:
    """How a whole packet writes its words."""

    def __init__(self, texts: Iterable[str]) -> None:
        text = _normal("\n".join(texts))
        inner = _WORD.findall(_OPENING_WORD.sub("", text))
        lower = {word for word in inner if word.islower()}
        self._names = {word.lower() for word in inner if not word.islower()} - lower
        self._ordinary = {stem(word) for word in lower}
        self._katakana = {stem(word) for word in _KATAKANA.findall(text)}

    def absent_name(self, sentence: str, source: str) -> str | None:
        """Return a name, an identifier or words in quotation marks that `source` does not have."""
        text, source = _normal(sentence), _normal(source)
        for quoted in _QUOTED.finditer(text):
            if (words := quoted[quoted.lastindex or 0]).strip(".,。").lower() not in source.lower():
                return words
        absent = (*self._absent_words(text, source), *self._absent_japanese(text, source))
        return next(iter(absent), None)

    def _absent_words(self, text: str, source: str) -> Iterator[str]:
        held = {word.lower() for word in _WORD.findall(source)} | _ANYWHERE
        held |= {part for word in held for part in re.split(r"[./:@_]", word)}  # of `src/load.py`
        held |= {word.removesuffix("s").lstrip(_DIGITS) for word in held}  # `km`, of `11km`
        held |= {name for word, name in translated_names().items() if word in source}
        stems = {stem(word) for word in held if word.isalpha()}
        sounds = Sounds(_KATAKANA.findall(source))
        opening = {found.start() for found in _OPENING_WORD.finditer(text)}
        for found in _WORD.finditer(text):
            word, key = found[0], found[0].lower()
            forms = (key, key.removesuffix("s"), key.lstrip(_DIGITS))
            if not held.isdisjoint(forms) or _is_part_of_a_figure(word):
                continue
            may_be_ordinary = key.isalpha() and (word.islower() or found.start() in opening)
            if may_be_ordinary and (stem(key) in stems or self._is_ordinary(found)):
                continue
            if not (key.isalpha() and sounds.has(key)):
                yield word

    def _is_ordinary(self, found: re.Match[str]) -> bool:
        """Judge a word in lower case, or one that has its capital only as a sentence's first."""
        word, key, text = found[0], found[0].lower(), found.string
        if _is_japanese(text):
            return False  # Japanese keeps Latin letters for names
        if stem(key) in everyday_stems():
            return True
        if key in self._names:
            return False
        if word.islower() or stem(key) in self._ordinary:
            return True
        return bool(_ORDINARY_ENDING.search(key) or _PLURAL.match(text[found.start() :]))

    def _absent_japanese(self, text: str, source: str) -> Iterator[str]:
        sounds = Sounds(_WORD.findall(source))
        for word in _KATAKANA.findall(text):
            if stem(word) not in source and not self._is_made_of_known_words(word, sounds):
                yield word
        for name in (*_ADDRESSED.findall(text), *_SURNAME.findall(text)):
            if name not in source:
                yield name

    def _is_made_of_known_words(self, word: str, sounds: Sounds) -> bool:
        def is_known(part: str) -> bool:
            is_listed = stem(part) in everyday_stems() or stem(part) in self._katakana
            return is_listed or bool(_ORDINARY_ENDING.search(part)) or sounds.has(part)

        cuts = range(2, len(word) - 1)
        return is_known(word) or any(is_known(word[:n]) and is_known(word[n:]) for n in cuts)


def shared_words(sentence: str, quotations: Sequence[str], source: str, subject: str) -> float:
    """Return the share of a sentence's words that its source has. A translation counts as all."""
    text = _normal(sentence)
    if not any(character.isalnum() for character in text):
        return 0
    own = terms_in(text) - terms_in(subject)  # any sentence would have that
    if not own or any(is_in_japanese(quotation) != _is_japanese(text) for quotation in quotations):
        return 1
    return len(own & terms_in(_normal(source))) / len(own)


def _is_japanese(sentence: str) -> bool:
    """Tell whether a sentence has more Japanese grammar than English words in a row."""
    return len(_HIRAGANA.findall(sentence)) > len(_SPACED_WORD.findall(sentence))


def _is_part_of_a_figure(word: str) -> bool:
    """Tell a number, a unit or a month, all of which `figures.py` checks by their value."""
    figure = _FIGURE.fullmatch(word)
    rest = figure[1].lower() if figure else word.lower()
    return rest in units() or is_month(word) or bool(figure and rest in _SUFFIXES)


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def terms_in(text: str) -> set[str]:
    """Return the stems of the words that need a source, and pairs of Japanese characters."""
    written = (word.lower() for word in re.findall(f"{_LETTER}+", text))
    words = {number_words().get(word, word) for word in written} - common_words()
    rest = common_unspaced().sub(" ", text)
    runs = _KATAKANA.findall(rest) + _KANJI.findall(rest)
    pairs = {pair for run in runs for pair in pairs_of(run) or [run]}
    return {stem(word) for word in words if len(word) > 1} | pairs
