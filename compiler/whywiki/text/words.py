"""Stems, stop words, and telling whether two texts are about the same thing."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain
from typing import Any

from whywiki.text import lexicon

_JAPANESE = re.compile("[ぁ-ヶ一-龥]")
_TERM = re.compile(r"[a-z][a-z0-9]+|\d[\d.]*\d|[ァ-ヶー]{2,}|[一-龥々]{2,}")
_BRITISH_ISE = re.compile(r"(?<=[a-z]{4})is(?=(?:e[sdr]?|ing|ations?)$)")
_FEWEST_TERMS = 3  # a text with fewer is compared as if it had this many


@lru_cache(1 << 16)
def stem(word: str) -> str:
    """Return what the forms of a lower-case word share, as in retry and retries, or サーバー."""
    if not word.isascii():
        return word.rstrip("ー") or word
    return str(_snowball().stemWord(_BRITISH_ISE.sub("iz", word)))


def root(term: str) -> str:
    """Return the letters with which every form of a stem begins: `retr` for `retri`."""
    return term[:-1] if term.endswith(("i", "e", "bl")) and len(term) > 2 else term


@cache
def _snowball() -> Any:
    import Stemmer

    return Stemmer.Stemmer("english", 0)  # `stem` has the cache


def empty_words() -> frozenset[str]:
    """Return the words that a claim can lose without changing, such as "the"."""
    return lexicon.words("words.empty")


def function_words() -> frozenset[str]:
    """Return the empty words, and those such as "before" and "why" that only link others."""
    return lexicon.words("words.empty", "words.linking")


def stop_words() -> frozenset[str]:
    """Return the function words, and the general ones that name no subject, such as "file"."""
    return lexicon.words("words.empty", "words.linking", "words.general")


@cache
def inflected_stop_words() -> frozenset[str]:
    """Return the stop words in all of their forms."""
    english = (word for word in stop_words() if word.isascii() and len(word) > 1)
    return stop_words().union(*map(_inflections, english))


def _inflections(word: str) -> Iterator[str]:
    """Yield an English word's regular forms. Stems would also stop "container" with "contain"."""
    yield from (f"{word}s", f"{word}es", f"{word}ly")
    for base in (word, word.removesuffix("e"), word + word[-1]):
        yield from (f"{base}ed", f"{base}ing")
    if word.endswith("y"):
        yield from (f"{word[:-1]}ies", f"{word[:-1]}ied")


@lru_cache(4096)
def terms_of(text: str) -> frozenset[str]:
    """Return the stems that tell what a text is about. Kanji have no spaces and count in pairs.

    Japanese stop words stay, since a pair may be part of a longer word. `telling` removes them.
    """
    return frozenset(chain.from_iterable(map(_terms_in_word, _TERM.findall(text.lower()))))


@lru_cache(1 << 14)
def _terms_in_word(word: str) -> tuple[str, ...]:
    if word >= "一":
        return tuple(pairs_of(word))
    if word in stop_words():
        return () if word.isascii() else (word,)
    return (stem(word),)


def telling(terms: frozenset[str]) -> frozenset[str]:
    """Return the terms less the Japanese stop words."""
    return terms - _japanese_stop_words()


@cache
def _japanese_stop_words() -> frozenset[str]:
    return frozenset(word for word in stop_words() if not word.isascii())


def pairs_of(run: str) -> list[str]:
    """Return each two neighbouring characters."""
    return [run[start : start + 2] for start in range(len(run) - 1)]


def likeness(ours: frozenset[str], theirs: frozenset[str]) -> float:
    """Return the share of the shorter text's terms that the other has too. One is only chance."""
    shared = len(ours & theirs)
    if shared <= 1:
        return 0
    return shared / max(_FEWEST_TERMS, min(len(ours), len(theirs)))


def is_in_japanese(text: str) -> bool:
    """Tell whether a text has any kana or kanji."""
    return not text.isascii() and bool(_JAPANESE.search(text))


def is_written_in_japanese(text: str) -> bool:
    """Tell whether more than a tenth of a text is kana or kanji, as a quoted name is not."""
    return 10 * len(_JAPANESE.findall(text)) > len(text)
