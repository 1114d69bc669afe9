"""The words of a claim, less their endings, for telling when two claims are one."""

import re
from functools import lru_cache
from typing import NamedTuple

from whywiki.search.analysis import fold
from whywiki.text.cues import Cue
from whywiki.text.words import empty_words, stem

_READ_CHARS = 1000
_WORD = re.compile(
    r"[a-z]+(?:\+\+|#)?|\d+(?:\.\d+)?|[<>≤≥]"
    r"|[ァ-ヺー]+|[一-鿿々]+|[ぁ-ゖ]+|[^\W\dぁ-鿿a-z_]+"
)
_GRAMMAR = Cue("reflections.grammar", flags=0)
_NEGATION = Cue("reflections.negation", flags=0)


class Claim(NamedTuple):
    terms: tuple[str, ...]  # in order, since "A beats B" is not "B beats A"
    is_negated: bool


@lru_cache(100_000)
def _term(word: str) -> str:
    if "ぁ" <= word[0] <= "ゖ":
        word = _GRAMMAR.sub("", word)
        return word if len(word) > 1 else ""
    return "" if word in empty_words() else stem(word)


@lru_cache(20_000)
def claim_of(text: str) -> Claim:
    """Reduce a sentence to its stems, and to whether it denies them."""
    plain, negations = _NEGATION.regex.subn(" ", fold(text[:_READ_CHARS]))
    terms = tuple(filter(None, map(_term, _WORD.findall(plain))))
    return Claim(terms or (text,), negations % 2 == 1)
