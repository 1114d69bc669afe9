"""Telling that a word in katakana and one in Latin letters are the same, by their consonants."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cached_property
from itertools import pairwise

# English spelling, in the order in which it is rewritten.
_SPELLINGS = (
    ("[ts]ion", "sn"),
    ("t?ch|ture", "t"),
    ("ph", "f"),
    ("th|sh|c(?=[eiy])", "s"),
    ("x", "ks"),
    ("dg|g(?=[eiy])", "j"),
    ("gh|(?<=[aeiou])r(?![aeiouy])|r(?=e$)", ""),
)
# Consonants that katakana does not tell apart.
_ALIKE = str.maketrans("lvcqzjm", "rbkkssn")
_SILENT = re.compile("[aeiouy]|(?<!^)[hw]|[^a-z]")
_FEWEST_CONSONANTS = 2
_NEARLY = 0.85  # so that a word of four consonants or more may have a silent one


class Sounds:
    """Some words, and each two neighbours as one, since katakana leaves no space between them."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = words

    def has(self, word: str) -> bool:
        """Tell whether one of the words sounds like this one."""
        consonants = _consonants(word)
        if len(consonants) < _FEWEST_CONSONANTS:
            return False
        is_same = consonants.removesuffix("s") in self._known
        return is_same or bool(get_close_matches(consonants, self._known, 1, _NEARLY))

    @cached_property
    def _known(self) -> set[str]:
        single = [_consonants(word) for word in self._words]
        every = {*single, *(first + second for first, second in pairwise(single))}
        return every | {consonants.removesuffix("s") for consonants in every}


def _consonants(word: str) -> str:
    if word.isascii():
        spelled = word.lower()
        for pattern, sound in _SPELLINGS:
            spelled = re.sub(pattern, sound, spelled)
        spelled = re.sub(r"(.)\1|c(k)", r"\1\2", spelled)
    else:
        spelled = "".join(map(_syllable, word))
    return _SILENT.sub("", spelled).translate(_ALIKE)


def _syllable(kana: str) -> str:
    """Unicode's name for a kana ends in its sound."""
    name = unicodedata.name(kana, "")
    if "SMALL" in name or not name.startswith("KATAKANA LETTER"):
        return ""
    return "f" if kana == "フ" else name.rpartition(" ")[2].lower()
