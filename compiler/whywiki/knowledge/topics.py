"""Finding the subjects that records share."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field

from whywiki.config import TopicSettings
from whywiki.knowledge.names import mention, slug, sound, topic_key
from whywiki.knowledge.phrases import Phrase

_MIN_REPEATS = 3  # of a common word outside the title
_MIN_PROMINENCE = 0.25  # a phrase's count, beside that of the record's most repeated subject
_SAME_RECORDS = 0.8  # the overlap at which two names are one topic
_INSIDE = 0.6  # the share of a topic's records that puts it under a larger one

Phrases = Mapping[str, Mapping[str, Phrase]]  # by record id, then by key


@dataclass(eq=False)
class Topic:
    key: str
    name: str
    record_ids: list[str]
    spellings: dict[str, str]  # by key: every phrase that stands for it
    is_project: bool = False
    is_pinned: bool = False
    parent: "Topic | None" = field(default=None, repr=False)
    children: "list[Topic]" = field(default_factory=list, repr=False)

    @property
    def url(self) -> str:
        return f"{'projects' if self.is_project else 'topics'}/{slug(self.name)}/"

    def is_named_in(self, text: str) -> bool:
        return any(mention(name).search(text) for name in self.spellings.values())


def find_topics(phrases: Phrases, settings: TopicSettings, projects: Set[str]) -> list[Topic]:
    """Return the topics, largest first, each with its records in the order of `phrases`."""
    uses: defaultdict[str, list[Phrase]] = defaultdict(list)
    for own in phrases.values():
        for key, phrase in own.items():
            uses[key].append(phrase)
    chosen = {topic_key(spelling): name for spelling, name in settings.renamed.items()}
    project_keys = set(map(topic_key, projects))
    shared = {key: own for key, own in uses.items() if len(own) > 1}
    tags = {key for key, own in shared.items() if any(phrase.is_tag for phrase in own)}
    tags |= chosen.keys() | project_keys
    names = {key for key, own in shared.items() if _is_name(own)}
    subjects = tags | names | {key for key, own in shared.items() if _is_dwelt_on(own)}
    subjects -= set(map(topic_key, settings.hide))

    findable = names | chosen.keys()  # one mention is enough
    members: defaultdict[str, set[str]] = defaultdict(set)
    for record_id, own in phrases.items():
        for key in _subjects_of(own, subjects, findable):
            if own[key].is_tag or key not in project_keys:
                members[key].add(record_id)
    spellings = {key: _spelling(uses[key]) for key in members}
    merged = _variants(members, spellings, names, tags) | {
        k: topic_key(n) for k, n in chosen.items()
    }

    groups: defaultdict[str, list[str]] = defaultdict(list)
    for key in members:
        groups[merged.get(key, key)].append(key)
    order = {record_id: place for place, record_id in enumerate(phrases)}
    topics = [
        Topic(
            key,
            chosen.get(key) or spellings[key],
            sorted(set().union(*(members[k] for k in keys)), key=order.__getitem__),
            {k: spellings[k] for k in keys},
            is_project=key in project_keys,
            is_pinned=chosen.get(key) in settings.pin,
        )
        for key, keys in groups.items()
    ]
    topics = [t for t in topics if len(t.record_ids) > 1 or t.is_project or t.key in chosen]
    topics = _without_repeats(topics, tags)
    topics.sort(key=lambda topic: (-len(topic.record_ids), topic.key))
    _nest(topics)
    return topics


def _is_name(uses: list[Phrase]) -> bool:
    """A proper name that some records are about, unlike a person who is thanked in passing."""
    return sum(p.is_name or p.is_language for p in uses) >= max(2, 0.35 * len(uses)) and (
        sum(p.in_title for p in uses) >= 2
        or sum(p.is_language or (p.is_name and p.count >= 2) for p in uses) >= 4
    )


def _is_dwelt_on(uses: list[Phrase]) -> bool:
    """People put a subject in titles and then repeat it. A filler is only ever passing."""
    titled = [phrase for phrase in uses if phrase.in_title]
    return len(titled) >= max(2, 0.05 * len(uses)) and (
        sum(phrase.count >= _MIN_REPEATS for phrase in uses) >= max(2, 0.2 * len(uses))
        or all(phrase.count >= 2 for phrase in titled)
    )


def _subjects_of(own: Mapping[str, Phrase], subjects: Set[str], names: Set[str]) -> list[str]:
    candidates = {key: phrase for key, phrase in own.items() if key in subjects}
    most = max((phrase.count for phrase in candidates.values()), default=0)
    most_named = max((p.count for key, p in candidates.items() if key in names), default=0)
    for_word = max(_MIN_REPEATS, _MIN_PROMINENCE * most)
    for_name = max(1, _MIN_PROMINENCE * most_named, 0.1 * most)
    found = [
        key
        for key, phrase in candidates.items()
        if phrase.in_title
        or phrase.is_tag
        or phrase.count >= (for_name if key in names else for_word)
    ]
    # The language of its code is a record's subject only when nothing more exact is named.
    if not any(key in names or candidates[key].is_tag for key in found):
        found += [key for key, phrase in candidates.items() if phrase.is_language]
    return found


def _spelling(uses: list[Phrase]) -> str:
    """The commonest, with a name's capitals counting for more."""
    votes: Counter[str] = Counter()
    for phrase in uses:
        votes[phrase.name] += 1 + 2 * (phrase.is_name and not phrase.name.islower())
    return min(votes, key=lambda name: (-votes[name], name))


def _variants(
    members: Mapping[str, set[str]], spellings: Mapping[str, str], names: Set[str], tags: Set[str]
) -> dict[str, str]:
    """Join Postgres to PostgreSQL, and plugin to プラグイン, where records use both."""
    kin: defaultdict[str, list[str]] = defaultdict(list)
    for key, name in sorted(spellings.items()):
        if heard := sound(name):
            kin[heard].append(key)
    pairs = [
        (a, b) for keys in kin.values() for a in keys for b in keys if a.isascii() > b.isascii()
    ]
    pairs += [
        (key[:end], key)
        for key in sorted(names & members.keys() - tags)
        for end in range(max(5, len(key) - 3), len(key) - 1)
        if key[:end] in names and key[:end] in members
    ]
    merged: dict[str, str] = {}
    for pair in pairs:
        minor, major = sorted(pair, key=lambda key: (key in tags, len(members[key])))
        is_free = minor not in tags and major not in merged and minor not in merged.values()
        if is_free and members[minor] & members[major]:
            merged.setdefault(minor, major)
    return merged


def _overlaps(topics: list[Topic], kept: list[Topic]) -> Iterator[tuple[Topic, Counter[Topic]]]:
    """Yield each topic with the records that it shares with those that `kept` holds by then."""
    of_record: defaultdict[str, list[Topic]] = defaultdict(list)
    for topic in topics:
        yield topic, Counter(other for member in topic.record_ids for other in of_record[member])
        if kept and kept[-1] is topic:
            for member in topic.record_ids:
                of_record[member].append(topic)


def _without_repeats(topics: list[Topic], tags: Set[str]) -> list[Topic]:
    """Of names that cover nearly the same records, keep a tag, or else the fullest name."""
    topics.sort(key=lambda t: (t.key not in tags, " " not in t.name, -len(t.name), t.key))
    kept: list[Topic] = []
    for topic, shared in _overlaps(topics, kept):
        if topic.key in tags or not any(
            count >= _SAME_RECORDS * max(len(topic.record_ids), len(other.record_ids))
            for other, count in shared.items()
        ):
            kept.append(topic)
    return kept


def _nest(largest_first: list[Topic]) -> None:
    """Put a topic under the top-level one that holds most of its records."""
    tops: list[Topic] = []
    for topic, shared in _overlaps(largest_first, tops):
        [(parent, count)] = shared.most_common(1) or [(topic, 0)]
        if count >= _INSIDE * len(topic.record_ids) and not (topic.is_project or topic.is_pinned):
            topic.parent = parent
            parent.children.append(topic)
        else:
            tops.append(topic)
