"""Telling that two subjects are one under different spellings."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from whywiki.knowledge.topics.names import sound, topic_key
from whywiki.knowledge.topics.usage import Flags, Usage
from whywiki.knowledge.topics.word_tally import SPELT, TITLE


def variants(
    usage: Usage, spellings: Mapping[int, str], is_name: Flags, is_tag: Flags
) -> dict[int, int]:
    """Map each lesser spelling to the commoner, where some record uses both."""
    pairs = _look_alikes(spellings, is_name)
    is_paired = np.zeros(len(is_name), bool)
    is_paired[[word for pair in pairs for word in pair]] = True
    rows = is_paired[usage.word] & (usage.used_as(SPELT) | (usage.count > 1))
    users = defaultdict(set)
    for word, record in zip(usage.word[rows].tolist(), usage.record[rows].tolist(), strict=True):
        users[word].add(record)

    titles = usage.records_with(usage.used_as(TITLE))

    def ranked(pair: tuple[int, int]) -> list[int]:
        if spellings[pair[0]].isascii() == spellings[pair[1]].isascii():
            return sorted(pair, key=lambda word: (is_tag[word], len(users[word])))
        # Japanese text borrows English words freely, and a close contest would keep turning.
        weights = dict(zip(pair, (1, 3), strict=True))
        return sorted(pair, key=lambda word: (is_tag[word], titles[word] * weights[word]))

    merged: dict[int, int] = {}
    majors = set()
    for pair in pairs:
        minor, major = ranked(pair)
        is_free = not (is_tag[minor] or major in merged or minor in merged or minor in majors)
        if is_free and not users[minor].isdisjoint(users[major]):
            merged[minor] = major
            majors.add(major)
    return merged


def _look_alikes(spellings: Mapping[int, str], is_name: Flags) -> list[tuple[int, int]]:
    """Plugin and プラグイン, アクセシブル and アクセシビリティ, Postgres and PostgreSQL."""
    words = dict(sorted((topic_key(name), word) for word, name in spellings.items()))
    by_sound = defaultdict(list)
    for word in words.values():
        by_sound[sound(spellings[word])].append(word)
    by_sound.pop(None, None)
    pairs = [
        (a, b)
        for alike in by_sound.values()
        for a in alike
        for b in alike
        if spellings[a].isascii() > spellings[b].isascii()
    ]
    pairs += [
        (words[key[:-3] + "ブル"], word)
        for key, word in ((key.replace("ビリティ", "..."), word) for key, word in words.items())
        if key.endswith("...") and key[:-3] + "ブル" in words
    ]
    return pairs + [
        (words[key[:end]], word)
        for key, word in words.items()
        for end in range(max(5, len(key) - 3), len(key) - 1)
        if is_name[word] and key[:end] in words and is_name[words[key[:end]]]
    ]
