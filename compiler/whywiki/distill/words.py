"""The words that any summary may use, whatever its sources say, and the words for numbers."""

import re
from functools import cache

from whywiki.text import lexicon
from whywiki.text.words import function_words

_FIRST_TEN = 3  # the list of tens starts at thirty


@cache
def common_words() -> frozenset[str]:
    """Return the words that need no source. "May" does, since it is a month too."""
    linking = {word for word in function_words() if word.isascii()} - {"may"}
    return lexicon.words("summaries.common") | linking


@cache
def common_unspaced() -> re.Pattern[str]:
    """Return a pattern for the common words that no spaces set off, the longest first."""
    words = sorted(word for word in common_words() if not word.isascii())
    return re.compile("|".join(sorted(words, key=len, reverse=True)))


@cache
def number_words() -> dict[str, str]:
    """Return what each is compared as. That is never a plain word, which any sentence could use."""
    numbers = {word: f"#{word}" for word in lexicon.listed("summaries.amounts")}
    for language in lexicon.languages("summaries"):
        listed = lexicon.entries("summaries", language)
        for number, word in enumerate(listed.get("counted", ())):
            numbers[word] = str(number)
        for tens, word in enumerate(listed.get("tens", ()), _FIRST_TEN):
            numbers[word] = f"{tens}0"
    return numbers
