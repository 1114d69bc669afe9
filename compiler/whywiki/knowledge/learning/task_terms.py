"""The words of a task, each with the others that people use for it, and their patterns."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from string import ascii_lowercase, digits
from typing import NamedTuple

from whywiki.knowledge.learning.thesaurus import concepts
from whywiki.text import lexicon
from whywiki.text.words import function_words, pairs_of, stem

_WEAK = 0.5  # the weight of a direction, or of a single kanji
_NOT_A_WORD = bytes(c if chr(c) in ascii_lowercase + digits else ord(" ") for c in range(256))
_PIECE = re.compile(
    r"[ァ-ヺー]{2,}|[一-鿿々]{2,}|(?<![一-鿿\0])[一-鿿](?=[ぁ-ゖ])|[^\W\0-~぀-鿿]{2,}"
)


class TaskTerm(NamedTuple):
    word: str
    synonyms: tuple[str, ...] = ()
    weight: float = 1


def task_terms(task: str) -> Iterator[TaskTerm]:
    """Yield the words and phrases that say what a folded task is about."""
    known = concepts()
    fillers = function_words() | lexicon.words("reflections.task")
    directions = set(map(stem, lexicon.words("reflections.direction")))

    def term(word: str) -> TaskTerm:
        groups = known.get(word, ())
        is_vague = any(group[0] in directions for group in groups)
        return TaskTerm(word, tuple(chain.from_iterable(groups)), _WEAK if is_vague else 1)

    words = re.findall(r"[a-z][a-z0-9]*|[0-9]{2,}", task)
    stems = list(map(stem, words))
    place = 0
    while place < len(words):
        size = next((n for n in (3, 2) if " ".join(stems[place : place + n]) in known), 1)
        if size > 1 or (words[place] not in fillers and len(words[place]) > 1):
            yield term(" ".join(stems[place : place + size]))
        place += size
    for word in sorted((w for w in known if not w.isascii() and w in task), key=len, reverse=True):
        is_short_kana = len(word) == 2 and word < "一"  # ログ is no part of ブログ
        if re.search(f"(?<![ァ-ヺ]){word}" if is_short_kana else word, task):
            task = task.replace(word, "\0")
            yield term(word)
    for piece in _PIECE.findall(task):
        if piece in fillers:
            continue
        if "一" <= piece[0] <= "鿿" and len(piece) > 2:  # a compound, with no spaces to go by
            pairs = pairs_of(piece)
            yield from (TaskTerm(pair, weight=len(piece) / 2 / len(pairs)) for pair in pairs)
        else:
            yield TaskTerm(stem(piece), weight=_WEAK if len(piece) == 1 else 1)


def forms_in(texts: Iterable[str]) -> dict[str, list[str]]:
    """Return the English words of folded texts, by their stems."""
    forms = defaultdict(list)
    for word in set(" ".join(texts).encode().translate(_NOT_A_WORD).decode().split()):
        forms[stem(word)].append(word)
    return forms


def pattern_of(word: str, forms: Mapping[str, list[str]]) -> str:
    """Return a pattern for a term's word or phrase, in the forms that the texts have."""
    if not word.isascii():
        is_short_katakana = len(word) == 2 and "ァ" <= word < "一"
        return f"(?:^|[^ァ-ヺ]){word}" if is_short_katakana else word
    parts = ("|".join([part, *forms.get(part, ())]) for part in word.split())
    return rf"\b(?:{')[ -]?(?:'.join(parts)})\b"
