"""Finding the wordings in a text."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import repeat
from typing import Any

from whywiki.knowledge.decisions.signs import SIGNS
from whywiki.knowledge.decisions.wording import WORDING
from whywiki.text.spaces import plain_spaces

_ALL = WORDING | SIGNS
_OF_SENTENCES = tuple(name for name in _ALL if not name.endswith("_heading"))
_OF_HEADINGS = ("options", *(name for name in _ALL if name.endswith("_heading")))
_JAPANESE = re.compile("[ぁ-ヶ一-龥]")
_QUOTED = re.compile(r'「[^「」]{4,}」|"[^"]{12,}"')
_START = re.compile(r"(?<!\[)\^")
_ONE_LINE = bytes.maketrans(b"\n", b" ")


def cues_in(sentence: str) -> frozenset[str]:
    """The names of the wordings that `sentence` holds outside quotation marks."""
    if "「" in sentence or '"' in sentence:
        sentence = _QUOTED.sub("…", sentence)
    numbers = _matcher(is_in_japanese(sentence), False).Match(_bare(sentence)) or ()
    names = [_OF_SENTENCES[number] for number in numbers]
    is_asked = sentence.rstrip("*)）").endswith(("?", "？"))
    return frozenset([*names, "question"] if is_asked else names)


@lru_cache(256)
def heading_cues(heading: str) -> frozenset[str]:
    numbers = _matcher(is_in_japanese(heading), True).Match(_bare(heading)) or ()
    return frozenset(_OF_HEADINGS[number] for number in numbers)


def is_in_japanese(text: str) -> bool:
    return not text.isascii() and bool(_JAPANESE.search(text))


def mentions(text: str, names: tuple[str, ...], openings: tuple[str, ...] = ()) -> bool:
    """Tell cheaply whether a whole turn is worth parsing for one of these wordings.

    Those in `openings` count only at its very start.
    """
    return bool(_any_of(names, openings).Match(_bare(text, None)))


def may_hold(sentences: list[str], names: tuple[str, ...]) -> Iterator[object]:
    """Tell of each sentence. A few wordings are matched several times faster than all of them."""
    pieces = _bare("\0".join(sentences)).replace(b"\0", b"\n\n\0 \n").split(b"\0")
    if len(pieces) != len(sentences):  # one holds the separator itself
        return repeat(True)
    return map(_one_of(names).Match, pieces)


def _bare(text: str, table: bytes | None = _ONE_LINE) -> bytes:
    """Line breaks stand for the two ends, because `^` and `$` make RE2 twice as slow to warm up."""
    text = plain_spaces(text)
    return b" \n%b\n\n" % text.replace("’", "'").encode().translate(table, b"*`").lower()


@cache
def _matcher(is_japanese: bool, of_headings: bool) -> Any:
    wordings = (_ALL[name] for name in (_OF_HEADINGS if of_headings else _OF_SENTENCES))
    return _compiled(w.japanese if is_japanese else _whole(w.english) for w in wordings)


@cache
def _one_of(names: tuple[str, ...]) -> Any:
    english = _whole("|".join(_ALL[name].english for name in names))
    return _compiled(["|".join([english, *(_ALL[n].japanese for n in names)])])


@cache
def _any_of(names: tuple[str, ...], openings: tuple[str, ...]) -> Any:
    def either(name: str) -> str:
        return f"{_ALL[name].japanese}|{_whole(_ALL[name].english)}"

    # In a whole turn, a sentence may start anywhere.
    anywhere = [_START.sub("", either(name)) for name in names]
    return _compiled(["|".join([*anywhere, *(rf"\A ?(?:{either(n)})" for n in openings)])])


def _whole(words: str) -> str:
    r"""Opening with `\b` or `\W` would make RE2 much slower to warm up."""
    return rf"[ (\n](?:{words})\W"


def _compiled(patterns: Iterable[str]) -> Any:
    """A set finds all of its patterns in one pass."""
    import re2

    options = re2.Options()
    options.max_mem = 32 << 20
    found = re2.Set.SearchSet(options)
    for pattern in patterns:
        found.Add(_START.sub("$", pattern).replace("$", r"\n"))
    found.Compile()
    return found
