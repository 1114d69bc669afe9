"""The phrases of one record that could name a subject."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache

from msgspec import Struct

from whywiki.knowledge.fillers import ENGLISH, JAPANESE
from whywiki.model import SPOKEN, Record
from whywiki.vault.origin import infer_source

_SAMPLE_CHARS = 3000  # per record, shared by its turns: subjects are named early
_MIN_TURN_SAMPLE_CHARS = 160
_MAX_PHRASES = 24
_MAX_SLUG_CHARS = 50

_KANJI, _KATAKANA = "[一-鿿々]", "[ァ-ヺー]"
_WORD = r"[A-Za-z][A-Za-z0-9]*(?:[.-][A-Za-z][A-Za-z0-9]*)*(?:\+\+|#)?"
_TOKEN = re.compile(rf"{_KANJI}{{2,}}|{_KATAKANA}{{2,}}|{_WORD}")
_COMPOUND = re.compile(
    rf"(?=(?<![一-鿿々ァ-ヺーA-Za-z0-9.-])({_WORD} {_WORD}|{_KANJI}{{2,}}{_KATAKANA}{{2,}}|{_KATAKANA}{{2,}}{_KANJI}{{2,}}))"
)
_NOT_PROSE = re.compile(r"https?://[!-~]+|/[!-~]*/[!-~]*|\[(?:masked|email|user)\]|</?[\w-]+>")
_IDENTIFIER = re.compile(
    r"\d.*[a-z].*\d|\d{3}|^[a-z]\d+$|\.(?:md|txt|jsonl?|ya?ml|tsx?|py|png|com|org)$"
)
# Names that Windows, or a section's own index page, has taken.
_RESERVED = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d|index")


class Phrase(Struct, array_like=True):
    name: str  # as written
    count: int = 0
    in_title: bool = False
    is_tag: bool = False


def phrases_of(record: Record) -> dict[str, Phrase]:
    """Keyed by slug, so that spelling variants meet."""
    spoken = [turn.text for turn in record.turns if turn.role in SPOKEN]
    share = max(_MIN_TURN_SAMPLE_CHARS, _SAMPLE_CHARS // max(1, len(spoken)))
    sample = _NOT_PROSE.sub(" ", "\n".join(text[:share] for text in spoken))
    phrases: dict[str, Phrase] = {}
    for name, count in Counter(_TOKEN.findall(sample)).most_common():
        if key := _key(name):
            if key in phrases:
                phrases[key].count += count
            elif len(phrases) < _MAX_PHRASES:
                phrases[key] = Phrase(name, count)
    title = _NOT_PROSE.sub(" ", unicodedata.normalize("NFKC", record.title))
    for name in _TOKEN.findall(title) + _COMPOUND.findall(title):
        if (key := _key(name)) and all(map(_key, _TOKEN.findall(name))):
            phrases.setdefault(key, Phrase(name, sample.count(name))).in_title = True
    for name in _labels(record):
        if key := _spelling(name):
            phrase = phrases.setdefault(key, Phrase(name))
            phrase.is_tag = True
    return phrases


@lru_cache(50_000)
def slug(name: str) -> str:
    """A name for a folder, safe on every file system and in a URL."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    words = re.findall(r"[^\W_]+", folded.replace("+", " plus ").replace("#", " sharp "))
    joined = "-".join(words)[:_MAX_SLUG_CHARS].rstrip("-")
    return f"{joined}-" if _RESERVED.fullmatch(joined) else joined


def _labels(record: Record) -> list[str]:
    """Subjects that a person named. A converter's tag for its source is none."""
    named = [tag for tag in record.tags if not (record.is_transcript and infer_source("", [tag]))]
    for key in ("project", "topics", "categories"):
        named += [value.strip("[]") for value in record.properties.get(key, ())]
    return [name for name in named if "[" not in name]


def _spelling(name: str) -> str:
    """Join plurals to singulars, and サーバー to サーバ."""
    key = slug(name)
    if len(key) > 3 and key.endswith("ー"):
        return key[:-1]
    return re.sub(r"(?<=[a-z]{3})(?:ies$|(?<![isu])s$)", lambda end: "y" * (end[0] == "ies"), key)


@lru_cache(200_000)
def _key(name: str) -> str | None:
    word = name.lower()
    if len(word) > 30 or word in JAPANESE or word in ENGLISH:
        return None
    if word.isascii():
        stems = {re.sub(end, into, word) for end, into in _STEMS}
        too_short = len(word) < 3 and not (name.isupper() and len(word) == 2)
        if too_short or not ENGLISH.isdisjoint(stems) or _IDENTIFIER.search(word):
            return None
    elif (
        word[0] in "ーッンャュョ々"
        or word[-1] in "的様下頂致"
        or len(word) > 12
        or word[:-1] in JAPANESE
        or word[1:] in JAPANESE
        or re.fullmatch(f"{_KATAKANA}{{2}}", word)
    ):
        return None
    return _spelling(name)


_STEMS = [
    (re.compile(end), into)
    for end, into in (
        (r"(?:s|ed|ing|ly)$", ""),
        (r"(?:ed|ing)$", "e"),
        (r"es$", ""),
        (r"ie[sd]$", "y"),
        (r"(.)\1(?:ed|ing)$", r"\1"),
    )
]
