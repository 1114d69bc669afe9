"""Finding the subjects that records share."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

import numpy as np

from whywiki.config import TopicSettings
from whywiki.knowledge.topics.membership import Traits, members_of
from whywiki.knowledge.topics.names import is_mentioned, slug, topic_key, words_of_pair
from whywiki.knowledge.topics.phrases import Phrases
from whywiki.knowledge.topics.usage import Usage
from whywiki.knowledge.topics.variants import variants
from whywiki.text import lexicon

_SAME_RECORDS = 0.8  # the overlap at which two names are one topic
_MERGED = 0.6  # the share of a word's records at which it only stands for a longer name
_LEAST_IN_PROJECT = 3  # records, for a common word
_INSIDE = 0.6  # the share of a topic's records that puts it under a larger one


@dataclass(eq=False)
class Topic:
    key: str
    name: str
    spellings: dict[str, str]  # by key: every phrase that stands for it
    is_project: bool = False
    is_pinned: bool = False
    record_ids: list[str] = field(default_factory=list, repr=False)
    filed: set[str] = field(default_factory=set, repr=False)  # by their titles or tags
    merged_names: list[str] = field(default_factory=list, repr=False)  # of topics it took in
    parent: "Topic | None" = field(default=None, repr=False)
    children: "list[Topic]" = field(default_factory=list, repr=False)

    @cached_property
    def url(self) -> str:
        return f"{'projects' if self.is_project else 'topics'}/{slug(self.name)}/"

    def is_named_in(self, text: str) -> bool:
        return any(is_mentioned(name, text) for name in self.spellings.values())


def find_topics(
    phrases: Mapping[str, Phrases],
    settings: TopicSettings,
    projects: Set[str],
    withheld: Set[str],
    has_a_say: Callable[[Topic, str], bool],
    kept: Set[str] = frozenset(),
) -> list[Topic]:
    """Return the topics, largest first, each with its records in the order of `phrases`.

    `has_a_say` tells whether the record with some id has anything to show on a topic's page.
    For a name in `kept`, as for one in the settings, any mention is enough.
    """
    usage = Usage(list(phrases.values()))
    is_tag, is_name, is_common = usage.subjects()
    is_tag &= ~usage.among(withheld)  # links to a withheld note make no topic of its name
    is_tag |= usage.among([*settings.renamed, *projects, *kept])
    is_setting = usage.among(lexicon.words("topics.setting")) & usage.mostly_in_sessions()
    is_subject = (is_tag | ((is_name | is_common) & ~is_setting)) & ~usage.among(settings.hide)
    spellings = usage.spellings(is_subject, is_proper=is_name | is_tag)
    keys = {word: topic_key(name) for word, name in spellings.items()}
    chosen = {topic_key(spelling): name for spelling, name in settings.renamed.items()}
    merged = {keys[a]: keys[b] for a, b in variants(usage, spellings, is_name, is_tag).items()}
    groups: defaultdict[str, list[int]] = defaultdict(list)
    for word in sorted(keys, key=keys.__getitem__):
        key = merged.get(keys[word], keys[word])
        groups[topic_key(chosen[key]) if key in chosen else key].append(word)

    wanted = {*chosen, *map(topic_key, kept)}
    project_names = {topic_key(name): name for name in sorted(projects, reverse=True)}
    topic_of_word = np.full(len(is_tag), -1)
    topics: list[Topic] = []
    for key, words in groups.items():
        topic_of_word[words] = len(topics)
        own = {keys[word]: spellings[word] for word in words}
        name = chosen.get(key) or own[key]
        # The text may lend a project its capitals, but no plural, which would change its address.
        if key in project_names and key not in chosen and slug(name) != slug(project_names[key]):
            name = project_names[key]
        topics.append(Topic(key, name, own, key in project_names, chosen.get(key) in settings.pin))
    traits = Traits(
        is_name=np.bincount(topic_of_word + 1, is_name | is_tag, len(topics) + 1)[1:] > 0,
        is_chosen=np.array([topic.key in wanted for topic in topics], bool),
        is_project=np.array([topic.is_project for topic in topics], bool),
    )
    members, ids = members_of(usage, topic_of_word, traits), list(phrases)
    for number, record, is_filed in zip(*(c.tolist() for c in members), strict=True):
        topics[number].record_ids.append(ids[record])
        if is_filed:
            topics[number].filed.add(ids[record])

    tags = {key for word, key in keys.items() if is_tag[word]} | chosen.keys()
    topics = _with_parts_merged(topics, tags, ids)
    for topic in topics:
        if topic.key not in tags:
            topic.record_ids = [key for key in topic.record_ids if has_a_say(topic, key)]
    topics = [t for t in topics if len(t.record_ids) > (not t.is_project and t.key not in wanted)]
    topics = _without_passing_words(topics, tags)
    topics = _without_repeats(topics, tags)
    topics.sort(key=lambda topic: (-len(topic.record_ids), topic.key))
    _nest(topics)
    return topics


def _with_parts_merged(topics: list[Topic], tags: Set[str], ids: list[str]) -> list[Topic]:
    """`RSS feed` takes in `RSS` and `feed`, if most records of each are also the others'."""
    by_key = {topic.key: topic for topic in topics if topic.record_ids}
    places = {record_id: place for place, record_id in enumerate(ids)}
    for whole in list(by_key.values()):
        keys = dict.fromkeys(map(topic_key, words_of_pair(whole.name)))
        parts = [by_key[key] for key in keys if key in by_key and key not in tags]
        family = [whole, *parts]
        for part in [p for p in parts if not whole.is_project and _is_covered(p, family)]:
            whole.spellings |= part.spellings
            whole.filed |= part.filed
            whole.record_ids = sorted({*whole.record_ids, *part.record_ids}, key=places.__getitem__)
            whole.merged_names.append(part.name)
            del by_key[part.key]
    return list(by_key.values())


def _is_covered(part: Topic, family: list[Topic]) -> bool:
    """Whether a word is seldom a subject without the rest of its phrase."""
    own = set(part.record_ids)
    others = {key for topic in family if topic is not part for key in topic.record_ids}
    return len(own & others) >= _MERGED * len(own) and len(own) <= 2 * len(family[0].record_ids)


def _without_passing_words(topics: list[Topic], tags: Set[str]) -> list[Topic]:
    """A common word that a few sessions of various projects use is no subject of any of them."""
    project_of = {key: topic for topic in topics if topic.is_project for key in topic.record_ids}

    def is_passing(topic: Topic) -> bool:
        if topic.name != topic.name.lower() or words_of_pair(topic.name):
            return False
        counts = Counter(map(project_of.get, topic.record_ids))
        return None not in counts and max(counts.values(), default=0) < _LEAST_IN_PROJECT

    return [topic for topic in topics if topic.key in tags or not is_passing(topic)]


class _Overlaps:
    """The topics added so far, by their records."""

    def __init__(self) -> None:
        self._of_record: defaultdict[str, list[Topic]] = defaultdict(list)

    def add(self, topic: Topic) -> None:
        for record_id in topic.record_ids:
            self._of_record[record_id].append(topic)

    def shared_with(self, topic: Topic) -> Counter[Topic]:
        return Counter(chain(*map(self._of_record.__getitem__, topic.record_ids)))


def _without_repeats(topics: list[Topic], tags: Set[str]) -> list[Topic]:
    """Of names that cover nearly the same records, keep a tag, or else the fullest name."""
    topics.sort(key=lambda t: (t.key not in tags, " " not in t.name, -len(t.name), t.key))
    kept, overlaps = [], _Overlaps()
    for topic in topics:
        if topic.key in tags or not any(
            count >= _SAME_RECORDS * max(len(topic.record_ids), len(other.record_ids))
            for other, count in overlaps.shared_with(topic).items()
        ):
            kept.append(topic)
            overlaps.add(topic)
    return kept


def _nest(largest_first: list[Topic]) -> None:
    """Put a topic under the top-level one that holds most of its records."""
    tops = _Overlaps()
    for topic in largest_first:
        [(parent, count)] = tops.shared_with(topic).most_common(1) or [(topic, 0)]
        if count >= _INSIDE * len(topic.record_ids) and not (topic.is_project or topic.is_pinned):
            topic.parent = parent
            parent.children.append(topic)
        else:
            tops.add(topic)
