"""The words that any sentence may use, whatever its sources say, and the words for figures."""

import re
from functools import cache

from whywiki.text import lexicon
from whywiki.text.words import function_words, stem, stop_words

_FIRST_TEN = 3  # the list of tens starts at thirty


@cache
def common_words() -> frozenset[str]:
    """Return the words with which any account is told, and which show nothing of its source."""
    linking = {word for word in function_words() if word.isascii()}
    return lexicon.words("summaries.common") | linking


@cache
def common_unspaced() -> re.Pattern[str]:
    """Return a pattern for the common words that no spaces set off, the longest first."""
    words = sorted(word for word in common_words() if not word.isascii())
    return re.compile("|".join(sorted(words, key=len, reverse=True)))


@cache
def everyday_stems() -> frozenset[str]:
    """Return the stems of words that are no names, even with a capital or in katakana."""
    words = common_words() | stop_words() | lexicon.words("summaries.everyday")
    return frozenset(map(stem, words.union(number_words())))


@cache
def number_words() -> dict[str, str]:
    """Return what each is compared as: its digits, or the first word of its group."""
    numbers = _groups("summaries.amounts")
    for language in lexicon.languages("summaries"):
        listed = lexicon.entries("summaries", language)
        for number, word in enumerate(listed.get("counted", ())):
            numbers[word] = str(number)
        for tens, word in enumerate(listed.get("tens", ()), _FIRST_TEN):
            numbers[word] = f"{tens}0"
    return numbers


@cache
def scales() -> dict[str, int]:
    """Return what a word such as "million" or 万 multiplies a number by."""
    return {word: int(factor) for word, factor in _groups("summaries.scales").items()}


@cache
def units() -> dict[str, str]:
    """Return the unit that each spelling stands for."""
    return _groups("summaries.units")


@cache
def translated_names() -> dict[str, str]:
    """Return the English for names that differ between languages, such as those of weekdays."""
    return _groups("summaries.translated")


@cache
def month_names() -> dict[str, int]:
    """Return each month's number, by its name and the name's first three letters."""
    names = lexicon.entries("summaries", "en")["months"]
    return {form: n for n, name in enumerate(names, 1) for form in (name, name[:3])}


def is_month(word: str) -> bool:
    """Tell whether a word, as it is written, names a month."""
    return word in month_names()


def _groups(key: str) -> dict[str, str]:
    """Read entries such as `h=hour,hours`."""
    pairs = (entry.split("=") for entry in lexicon.listed(key))
    return {word: meaning for meaning, words in pairs for word in words.split(",")}
