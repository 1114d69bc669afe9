"""Finding the wordings in a text."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from whywiki.knowledge.decisions.wording import WORDING

_START = re.compile(r"(?<!\[)\^")
_QUOTED = re.compile(r'「[^「」]{4,}」|"[^"]{12,}"')


def cues_in(sentence: str) -> frozenset[str]:
    """The names of the wordings that `sentence` holds outside quotation marks."""
    text = _bare(sentence)
    if "「" in text or '"' in text:
        text = _QUOTED.sub("…", text)
    return _named(tuple(_all_wordings().Match(text.encode()) or ()))


def mentions(text: str, names: tuple[str, ...], *, at_line_start: bool = False) -> bool:
    """Tell cheaply whether a whole turn is worth parsing for one of `names`."""
    return bool(_any_of(names, at_line_start).Match(_bare(text).encode()))


def _bare(text: str) -> str:
    return text.replace("**", "").replace("`", "").replace("’", "'").lower()


@cache
def _named(numbers: tuple[int, ...]) -> frozenset[str]:
    names = list(WORDING)
    return frozenset(names[number] for number in numbers)


@cache
def _all_wordings() -> Any:
    return _compiled(map(_either, WORDING))


@cache
def _any_of(names: tuple[str, ...], at_line_start: bool) -> Any:
    pattern = "|".join(map(_either, names))
    # In a whole turn, a sentence may start anywhere.
    return _compiled([f"(?m){pattern if at_line_start else _START.sub('', pattern)}"])


def _either(name: str) -> str:
    return rf"{WORDING[name].japanese}|\b(?:{WORDING[name].english})\b"


def _compiled(patterns: Iterable[str]) -> Any:
    """A set finds all of its patterns in one pass."""
    import re2

    options = re2.Options()
    options.max_mem = 32 << 20
    found = re2.Set.SearchSet(options)
    for pattern in patterns:
        found.Add(pattern)
    found.Compile()
    return found
