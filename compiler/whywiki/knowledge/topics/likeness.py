"""How much a record's other words are those of a topic's records, as `buffer` is of Vim's."""

from itertools import pairwise

import numpy as np

from whywiki.knowledge.topics.usage import Floats, Ints, Usage
from whywiki.knowledge.topics.word_tally import LANGUAGE, TITLE

_TELLING_WORDS = 20  # of each record
_MIN_SHARE = 0.1  # of a word's records, below which it says nothing of a topic
_RECORDS_PER_STEP = 1000  # each has hundreds of votes, so all at once would take much memory


def likeness(usage: Usage, seeds: Ints, pairs: Ints, size: int) -> Floats:
    """From 0 to 1 for each pair, where 1 is about the mean of the topic's seeds.

    Pairs are sorted, and numbered as in `membership.py`. Records are never compared with each
    other: each word learns its topics from the seeds, so the work grows with the number of rows.
    """
    record, word, weight = _telling_words(usage)
    users = np.bincount(word)
    row, seed = _joined(record, seeds // size, usage.record_count)
    links, shared = np.unique(word[row] * size + seeds[seed] % size, return_counts=True)
    is_telling = shared >= np.maximum(2, _MIN_SHARE * users[links // size])
    links, shared = links[is_telling], shared[is_telling]

    is_seed = np.zeros(len(pairs), bool)
    is_seed[np.searchsorted(pairs, seeds)] = True
    support = np.zeros(len(pairs))
    starts = np.searchsorted(record, range(0, usage.record_count, _RECORDS_PER_STEP))
    for start, end in pairwise([*starts, len(record)]):
        row, link = _joined(word[start:end], links // size, len(users))
        row += start
        voted = record[row] * size + links[link] % size
        at = np.searchsorted(pairs, voted).clip(max=len(pairs) - 1)
        # A record does not vote for itself.
        votes = weight[row] * (shared[link] - is_seed[at]) / users[word[row]] * (pairs[at] == voted)
        support += np.bincount(at, votes, len(pairs))
    possible = np.bincount(record, weight * (1.05 - 1 / users[word]), usage.record_count)
    support /= np.maximum(possible[pairs // size], 1e-9)

    topic = pairs % size
    usual = np.bincount(topic, support * is_seed) / np.maximum(1, np.bincount(topic, is_seed))
    return np.minimum(1.0, support / (usual[topic] + 0.1))


def _telling_words(usage: Usage) -> tuple[Ints, Ints, Floats]:
    """Each record's heaviest words by TF-IDF, of its whole words that others have too."""
    users = usage.records_with(slice(None))[usage.word]
    rows = np.flatnonzero((users > 1) & ((usage.count > 0) | (usage.uses > 0)))
    weight = np.log(np.maximum(0.75, usage.count[rows], dtype=float)) + 1
    weight += 2 * usage.used_as(TITLE)[rows] + usage.used_as(LANGUAGE)[rows]
    weight *= 1 + np.log(usage.record_count / users[rows])
    record = usage.record[rows]
    # Whole numbers, so that the last bits of a logarithm cannot change the order.
    order = np.argsort(record << 16 | (0xFFFF - (weight * 100).astype(int)), kind="stable")
    starts = np.searchsorted(record, np.arange(usage.record_count))
    order = order[np.arange(len(rows)) - starts[record] < _TELLING_WORDS]
    return record[order], usage.word[rows[order]], weight[order] ** 2


def _joined(left: Ints, right: Ints, limit: int) -> tuple[Ints, Ints]:
    """The places of every two equal values. `right` is sorted, and all are below `limit`."""
    counts = np.bincount(right, minlength=limit)
    ends, matches = np.cumsum(counts)[left], counts[left]
    places = np.repeat(np.arange(len(left)), matches)
    return places, np.arange(len(places)) + (ends - np.cumsum(matches))[places]
