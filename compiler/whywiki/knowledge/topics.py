"""Finding the subjects that records share."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from msgspec import Struct

from whywiki.knowledge.gist import Gist
from whywiki.knowledge.names import slug
from whywiki.knowledge.phrases import Phrase

_MIN_REPEATS = 3  # of a common word outside the title
_MIN_PROMINENCE = 0.25  # a phrase's count, beside that of the record's most repeated subject
_SAME_RECORDS = 0.8  # the overlap at which two names are one topic


class Topic(Struct):
    key: str
    name: str
    record_ids: list[str]

    @property
    def url(self) -> str:
        return f"topics/{slug(self.name)}/"


def find_topics(gists: Mapping[str, Gist]) -> list[Topic]:
    """Return the topics, largest first, each with its records in the order of `gists`."""
    uses: defaultdict[str, list[Phrase]] = defaultdict(list)
    for gist in gists.values():
        for key, phrase in gist.phrases.items():
            uses[key].append(phrase)
    tags = {key for key, phrases in uses.items() if any(phrase.is_tag for phrase in phrases)}
    names = {key for key, phrases in uses.items() if _is_name(phrases)}
    subjects = tags | names | {key for key, phrases in uses.items() if _is_dwelt_on(phrases)}

    members: defaultdict[str, list[str]] = defaultdict(list)
    for record_id, gist in gists.items():
        own = {key: phrase for key, phrase in gist.phrases.items() if key in subjects}
        most = max((phrase.count for phrase in own.values()), default=0)
        for key, phrase in own.items():
            enough = max(1 if key in names else _MIN_REPEATS, _MIN_PROMINENCE * most)
            if phrase.in_title or phrase.is_tag or phrase.count >= enough:
                members[key].append(record_id)

    topics = [Topic(key, _spelling(uses[key]), ids) for key, ids in members.items() if len(ids) > 1]
    topics = _without_repeats(topics, tags)
    topics.sort(key=lambda topic: (-len(topic.record_ids), topic.key))
    return topics


def _is_name(uses: list[Phrase]) -> bool:
    """A proper name that some records are about, unlike a person who is thanked in passing."""
    if len(uses) < 2:
        return False
    return sum(phrase.is_name for phrase in uses) >= max(2, 0.35 * len(uses)) and (
        sum(phrase.in_title for phrase in uses) >= 2
        or sum(phrase.count >= _MIN_REPEATS for phrase in uses) >= 4
    )


def _is_dwelt_on(uses: list[Phrase]) -> bool:
    """People put a subject in titles and then repeat it. A filler is only ever passing."""
    titled = [phrase for phrase in uses if phrase.in_title]
    return len(titled) >= 2 and (
        sum(phrase.count >= _MIN_REPEATS for phrase in uses) >= max(2, 0.2 * len(uses))
        or all(phrase.count >= 2 for phrase in titled)
    )


def _spelling(uses: list[Phrase]) -> str:
    spellings = Counter(phrase.name for phrase in uses)
    return min(spellings, key=lambda name: (-spellings[name], name))


def _without_repeats(topics: list[Topic], tags: set[str]) -> list[Topic]:
    """Of names that cover nearly the same records, keep a tag, or else the fullest name."""
    kept: list[Topic] = []
    of_record: defaultdict[str, list[int]] = defaultdict(list)
    for topic in sorted(
        topics, key=lambda t: (t.key not in tags, " " not in t.name, -len(t.name), t.key)
    ):
        shared = Counter(number for member in topic.record_ids for number in of_record[member])
        if topic.key in tags or not any(
            count >= _SAME_RECORDS * max(len(topic.record_ids), len(kept[number].record_ids))
            for number, count in shared.items()
        ):
            for member in topic.record_ids:
                of_record[member].append(len(kept))
            kept.append(topic)
    return kept
