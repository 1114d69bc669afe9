"""Finding the texts that bear on a task, also where they use other words or the other language.

There is no index to keep: the task becomes a set of patterns, and one pass tries them all.
"""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import chain

import re2

from whywiki.knowledge.learning.task_terms import forms_in, pattern_of, task_terms
from whywiki.search.analysis import fold

MAX_TASK_CHARS = 2000
_SET_MEMORY = 64 << 20
_TYPICAL_TERMS, _MAX_TERMS = 8, 80
_UNSEEN_TEXTS = 10  # keeps a few texts from making every word look common
_SYNONYM, _BODY = 0.75, 0.6  # what a match counts for, beside the task's own word in a head
_UNMATCHED = 0.5  # a word that nothing has may only be the task's way of putting it
_BREADTH, _CROWDING = 0.3, 0.1  # powers of the terms matched, and of the texts ahead that are alike
_OF_TASK, _OF_BEST = 0.2, 0.25  # the least share that counts as bearing on the task

Text = tuple[str, str]  # a head and a body
Match = tuple[Sequence[int], Sequence[int]]  # the numbers of the words that each has


def rank(task: str, lists: Sequence[Sequence[Text]]) -> list[dict[int, float]]:
    """For each list, the places of the texts that bear on the task, with scores, best first."""
    terms = list(dict.fromkeys(task_terms(fold(task[:MAX_TASK_CHARS]))))[:_MAX_TERMS]
    if not terms:
        return [{} for _ in lists]
    words = [
        (n, word) for n, t in enumerate(terms) for word in dict.fromkeys((t.word, *t.synonyms))
    ]
    found = _matches([word for _, word in words], lists)
    with_word = Counter(chain.from_iterable({*head, *body} for head, body in chain(*found)))
    with_term: Counter[int] = Counter()
    for number, count in with_word.items():
        with_term[words[number][0]] += count
    total = sum(map(len, lists)) + _UNSEEN_TEXTS

    def rarity(count: int) -> float:
        return math.log(1 + total / min(total, count or 1))

    weights = []
    for number, (n, word) in enumerate(words):
        share = terms[n].weight * (1 if word == terms[n].word else _SYNONYM)
        # A rare word tells much, but less if it stands for a common idea.
        weights.append((n, share * (rarity(with_word[number]) + rarity(with_term[n])) / 2))
    whole = sum(
        term.weight * rarity(with_term[n]) * (1 if with_term[n] else _UNMATCHED)
        for n, term in enumerate(terms)
    )
    # A long task has many words that no one text could share.
    floor = _OF_TASK * whole * min(1, _TYPICAL_TERMS / len(terms))
    return [_ranked(matches, weights, floor) for matches in found]


def _matches(words: list[str], lists: Sequence[Sequence[Text]]) -> list[list[Match]]:
    folded = [[(fold(head), fold(body)) for head, body in texts] for texts in lists]
    forms = forms_in(text for texts in folded for pair in texts for text in pair)
    options = re2.Options()
    options.max_mem = _SET_MEMORY
    patterns = re2.Set.SearchSet(options)
    for word in words:
        patterns.Add(pattern_of(word, forms))
    patterns.Compile()

    def match(text: str) -> Sequence[int]:
        return patterns.Match(text.replace("_", " ").encode()) or ()

    return [[(match(head), match(body)) for head, body in texts] for texts in folded]


def _ranked(
    matches: list[Match], weights: list[tuple[int, float]], floor: float
) -> dict[int, float]:
    """Score the texts that reach `floor`. `weights` has each word's term and its worth."""
    scored = []
    for place, (head, body) in enumerate(matches):
        best: dict[int, float] = {}  # each term counts once, by its best match
        for share, numbers in ((1, head), (_BODY, body)):
            for term, weight in map(weights.__getitem__, numbers):
                best[term] = max(best.get(term, 0), share * weight)
        if best and (score := math.fsum(best.values())) >= floor:
            scored.append((score * len(best) ** _BREADTH, place, frozenset(best)))
    scored.sort(reverse=True)
    # A hundred texts that match alike must not crowd out the one that matches otherwise.
    alike: Counter[frozenset[int]] = Counter()
    ranked = {}
    for score, place, terms in scored:
        if score >= _OF_BEST * scored[0][0]:
            alike[terms] += 1
            ranked[place] = score / alike[terms] ** _CROWDING
    return dict(sorted(ranked.items(), key=lambda pair: -pair[1]))
