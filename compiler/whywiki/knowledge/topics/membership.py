"""Which records belong to a topic.

A pair of a record and a topic is one number, `record * topic_count + topic`. The weights were
chosen on the collections in docs/benchmarks.md, where a change of 0.1 in one matters little.
"""

from typing import NamedTuple

import numpy as np

from whywiki.knowledge.topics.likeness import likeness
from whywiki.knowledge.topics.usage import Flags, Floats, Ints, Usage
from whywiki.knowledge.topics.word_tally import HOST, LANGUAGE, LEAD, TAG, TITLE, TITLE_PART

_SEED = 0.7  # the evidence at which a record shows what the topic's other words are
_MEMBER = 0.85
_LARGE = 5
_LIKENESS = 0.6  # too little by itself
_RIVAL, _SMALL_RIVAL = 0.3, 0.08


class Traits(NamedTuple):
    """A flag for each topic."""

    is_name: Flags
    is_chosen: Flags  # in the settings, so that any mention is enough
    is_project: Flags  # which only its own records belong to


class Members(NamedTuple):
    """A row for each record of each topic, in the records' order."""

    topic: Ints
    record: Ints
    is_filed: Flags  # there by its title or its tags


class _Mentions:
    """A row for each topic that a record names, under any of its spellings."""

    def __init__(self, usage: Usage, topic_of_word: Ints, traits: Traits) -> None:
        self._size = size = len(traits.is_name)
        topics = topic_of_word[usage.word]
        rows = np.flatnonzero(topics >= 0)
        self.pairs, at = np.unique(usage.record[rows] * size + topics[rows], return_inverse=True)
        self.record, self.topic = np.divmod(self.pairs, size)
        self.count = np.bincount(at, usage.count[rows], len(self.pairs)).astype(float)
        self._uses = np.zeros(len(self.pairs), np.uint8)
        np.bitwise_or.at(self._uses, at, usage.uses[rows])
        self.is_name = traits.is_name[self.topic]

    def used_as(self, uses: int) -> Flags:
        return self._uses & uses > 0

    def in_topic(self, values: Flags | Floats) -> Floats:
        """For each row, the sum over its topic."""
        return np.bincount(self.topic, values, self._size)[self.topic].astype(float)

    def most_in_record(self, values: Floats) -> Floats:
        most = np.zeros(self.record.max(initial=0) + 1)
        np.maximum.at(most, self.record, values)
        return most[self.record]


def members_of(usage: Usage, topic_of_word: Ints, traits: Traits) -> Members:
    size, found = len(traits.is_name), _Mentions(usage, topic_of_word, traits)
    is_open = ~traits.is_project[found.topic]
    is_filed = found.used_as(TAG) | (found.used_as(TITLE) & is_open)
    is_sure = is_filed | (traits.is_chosen[found.topic] & (found.count > 0) & is_open)
    is_sure |= (
        found.is_name & (found.count >= np.maximum(3, found.most_in_record(found.count))) & is_open
    )
    strength = _evidence(found, usage)
    strength += _against_rivals(found, (is_sure | (strength >= _SEED)) & is_open)
    seeds = found.pairs[is_sure | (strength >= _SEED)]
    strength += _LIKENESS * likeness(usage, seeds, found.pairs, size)
    kept = is_sure | ((strength >= _MEMBER) & is_open)
    # Strengths shift with every new record, so a small topic must not rest on them alone.
    is_small = found.in_topic(kept) < _LARGE
    kept &= ~is_small | (found.in_topic(is_sure) >= 2) | ~is_open | traits.is_chosen[found.topic]
    return Members(found.topic[kept], found.record[kept], is_filed[kept])


def _evidence(found: _Mentions, usage: Usage) -> Floats:
    count, hosted = found.count, found.used_as(HOST)
    # A link to postgresql.org tells the subject, and one to github.com does not.
    trust = found.in_topic(hosted & found.used_as(TITLE | LEAD)) / (1 + found.in_topic(hosted))
    users = found.in_topic(np.maximum(count > 0, 0.5 * found.used_as(LANGUAGE)))
    spread = np.sqrt(users / (usage.record_count + 30))
    weighted = [
        (0.3, found.used_as(TITLE | TITLE_PART)),
        (0.3, found.used_as(LEAD)),
        (0.2, found.used_as(LANGUAGE)),
        (0.55, hosted * np.minimum(1, 2 * trust)),
        (0.2, found.is_name * np.minimum(1, count / 3)),
        (0.45, count / np.maximum(1, found.most_in_record(count))),
        (-0.15, ~found.is_name),
        (-0.8, spread),  # what most records mention, few are about
        (-0.15, usage.is_session[found.record]),  # a session touches much on its way
    ]
    total = np.full(len(count), 0.65)  # for any mention, even inside a path or an identifier
    for weight, values in weighted:
        total += weight * values
    return total


def _against_rivals(found: _Mentions, is_seed: Flags) -> Floats:
    """Less if the record opens with another large subject. More for code with no such subject."""
    is_code = found.used_as(LANGUAGE)
    extent = 1 + found.in_topic(is_seed | is_code)
    is_claim = is_seed & found.is_name
    # The fraction tells equal claims apart, so that a topic is never its own rival.
    claim = np.where(is_claim & found.used_as(TITLE | LEAD | TAG), extent, 0.0)
    claim += 1 / (2 + found.topic)
    first = found.most_in_record(claim)
    second = found.most_in_record(np.where(claim < first, claim, 0.0))
    rival = np.floor(np.where(claim < first, first, second))
    in_prose = np.where(is_claim & (found.count > 0), found.in_topic(is_seed), 0.0)
    named = found.most_in_record(in_prose)
    is_only_subject = is_code & (named < _SMALL_RIVAL * extent)
    change: Floats = 0.2 * is_only_subject - _RIVAL * np.minimum(1, rival / extent)
    return change
