"""Finding the subjects that records share."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

import numpy as np

from whywiki.config import TopicSettings
from whywiki.knowledge.topics.membership import Traits, members_of
from whywiki.knowledge.topics.names import is_mentioned, slug, topic_key
from whywiki.knowledge.topics.phrases import Phrases
from whywiki.knowledge.topics.usage import Usage
from whywiki.knowledge.topics.variants import variants

_SAME_RECORDS = 0.8  # the overlap at which two names are one topic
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
    parent: "Topic | None" = field(default=None, repr=False)
    children: "list[Topic]" = field(default_factory=list, repr=False)

    @cached_property
    def url(self) -> str:
        return f"{'projects' if self.is_project else 'topics'}/{slug(self.name)}/"

    def is_named_in(self, text: str) -> bool:
        return any(is_mentioned(name, text) for name in self.spellings.values())

    def bearing(self, record_id: str, line: str, prompt: str, is_narrow: bool) -> float:
        """How far a line of one of its records is about the topic, from 0 to 1.

        An empty `prompt` is the record's first. A narrow record is about its title throughout.
        """
        is_filed = record_id in self.filed
        if self.is_project:
            return 1
        is_asked = self.is_named_in(prompt) if prompt else is_filed
        if self.is_named_in(line):
            return 1 if is_asked else 0.8 if is_filed else 0.7
        return 0.7 if is_asked else 0.6 if is_filed and is_narrow else 0


def find_topics(
    phrases: Mapping[str, Phrases], settings: TopicSettings, projects: Set[str], withheld: Set[str]
) -> list[Topic]:
    """Return the topics, largest first, each with its records in the order of `phrases`."""
    usage = Usage(list(phrases.values()))
    is_tag, is_name, is_common = usage.subjects()
    is_tag &= ~usage.among(withheld)  # links to a withheld note make no topic of its name
    is_tag |= usage.among([*settings.renamed, *projects])
    is_subject = (is_tag | is_name | is_common) & ~usage.among(settings.hide)
    spellings = usage.spellings(is_subject, is_proper=is_name | is_tag)
    keys = {word: topic_key(name) for word, name in spellings.items()}
    chosen = {topic_key(spelling): name for spelling, name in settings.renamed.items()}
    merged = {keys[a]: keys[b] for a, b in variants(usage, spellings, is_name, is_tag).items()}
    groups: defaultdict[str, list[int]] = defaultdict(list)
    for word in sorted(keys, key=keys.__getitem__):
        key = merged.get(keys[word], keys[word])
        groups[topic_key(chosen[key]) if key in chosen else key].append(word)

    project_keys = set(map(topic_key, projects))
    topic_of_word = np.full(len(is_tag), -1)
    topics: list[Topic] = []
    for key, words in groups.items():
        topic_of_word[words] = len(topics)
        own = {keys[word]: spellings[word] for word in words}
        name = chosen.get(key) or own[key]
        topics.append(Topic(key, name, own, key in project_keys, chosen.get(key) in settings.pin))
    traits = Traits(
        is_name=np.bincount(topic_of_word + 1, is_name | is_tag, len(topics) + 1)[1:] > 0,
        is_chosen=np.array([topic.key in chosen for topic in topics], bool),
        is_project=np.array([topic.is_project for topic in topics], bool),
    )
    members, ids = members_of(usage, topic_of_word, traits), list(phrases)
    for number, record, is_filed in zip(*(c.tolist() for c in members), strict=True):
        topics[number].record_ids.append(ids[record])
        if is_filed:
            topics[number].filed.add(ids[record])

    topics = [t for t in topics if len(t.record_ids) > (not t.is_project and t.key not in chosen)]
    tags = {key for word, key in keys.items() if is_tag[word]} | chosen.keys()
    topics = _without_repeats(topics, tags)
    topics.sort(key=lambda topic: (-len(topic.record_ids), topic.key))
    _nest(topics)
    return topics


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
