"""Which words could name a subject, and the number that stands for each."""

import re
from functools import lru_cache
from hashlib import blake2b

from whywiki.knowledge.topics.names import topic_key
from whywiki.text.words import inflected_stop_words

REST = r"[A-Za-z0-9]*+(?:[.-][A-Za-z][A-Za-z0-9]*+)*+(?:\+\+|#)?"  # of a word, after its initial
WORD = rf"(?:[A-Za-z]|\.(?=NET(?![A-Za-z]))){REST}"

_CACHED = 200_000
_MAX_TOKEN_CHARS = 120
_NAME = re.compile(f"{WORD}(?: {WORD})?")
_PART = re.compile("[A-Za-z][A-Za-z0-9]+")
_HUMP = re.compile("[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]{2,}")
_IDENTIFIER = re.compile(
    r"\d.*[a-z].*\d|\d{3}|^[a-z]\d+$|\.(?:md|txt|jsonl?|ya?ml|tsx?|py|png|com|org)$"
)
LANGUAGES = {
    written: name
    for name, spellings in {
        "Go": "go golang",
        "JavaScript": "js jsx javascript",
        "Python": "py python",
        "Ruby": "rb ruby",
        "Rust": "rs rust",
        "Shell": "bash console sh shell zsh",
        "SQL": "sql",
        "TypeScript": "ts tsx typescript",
    }.items()
    for written in spellings.split()
}


def number_of(name: str) -> int:
    """48 bits, the same for every spelling of the name."""
    return int.from_bytes(blake2b(topic_key(name).encode(), digest_size=6).digest())


@lru_cache(_CACHED)
def word_number(name: str) -> int:
    """0 for a filler, a fragment, a path or an identifier."""
    word = name.lower()
    if word in inflected_stop_words() or (
        _is_latin_noise if word.isascii() else _is_japanese_noise
    )(name):
        return 0
    return number_of(name)


@lru_cache(_CACHED)
def inner_words(token: str) -> frozenset[int]:
    """Such as `react` in `@types/react` and `useReactRouter`."""
    text = token[:_MAX_TOKEN_CHARS]
    return frozenset(map(word_number, _PART.findall(text) + _HUMP.findall(text))) - {0}


def _is_latin_noise(name: str) -> bool:
    first, _, second = name.partition(" ")
    # The Queue, Please Check; but not VS Code.
    opens_with_filler = first.lower() in inflected_stop_words() and not first.isupper()
    return (
        not 1 < len(name) <= 30
        or not _NAME.fullmatch(name)
        or bool(_IDENTIFIER.search(name.lower()))
        or (opens_with_filler and (len(first) < 5 or second.lower() in inflected_stop_words()))
    )


def _is_japanese_noise(word: str) -> bool:
    is_fragment = word[0] in "ーッンャュョ々" or word[-1] in "的様下頂致" or len(word) > 12
    is_two_kana = len(word) == 2 and word[0] < "一"
    # Such as 確認済 and 再実行.
    extends_stop_word = len(word) > 2 and not inflected_stop_words().isdisjoint(
        (word[:-1], word[1:])
    )
    return is_fragment or is_two_kana or extends_stop_word
