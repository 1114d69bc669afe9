"""Finding the subjects that records share."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from msgspec import Struct

from whywiki.knowledge.gist import Gist
from whywiki.knowledge.phrases import Phrase, slug

_MIN_REPEATS = 3  # a phrase outside the title must come back this often
_MIN_PROMINENCE = 0.5  # and this often beside the record's most repeated subject
_SAME_RECORDS = 0.8  # the overlap at which two names are one topic


class Topic(Struct):
    key: str
    name: str
    record_ids: list[str]

    @property
    def url(self) -> str:
        return f"topics/{slug(self.name)}/"


def find_topics(gists: Mapping[str, Gist]) -> list[Topic]:
    """Return the topics, largest first."""
    uses: defaultdict[str, list[Phrase]] = defaultdict(list)
    for gist in gists.values():
        for key, phrase in gist.phrases.items():
            uses[key].append(phrase)
    subjects = {key for key, phrases in uses.items() if _is_subject(phrases)}

    members: defaultdict[str, list[str]] = defaultdict(list)
    for record_id, gist in gists.items():
        own = {key: phrase for key, phrase in gist.phrases.items() if key in subjects}
        most = max((phrase.count for phrase in own.values()), default=0)
        for key, phrase in own.items():
            if _is_named(phrase) or phrase.count >= max(_MIN_REPEATS, _MIN_PROMINENCE * most):
                members[key].append(record_id)

    topics = [Topic(key, _name(uses[key]), ids) for key, ids in members.items() if len(ids) > 1]
    tagged = {topic.key for topic in topics if any(p.is_tag for p in uses[topic.key])}
    topics = _without_repeats(topics, tagged)
    topics.sort(key=lambda topic: (-len(topic.record_ids), topic.key))
    return topics


def _is_named(phrase: Phrase) -> bool:
    return phrase.in_title or phrase.is_tag


def _is_subject(uses: list[Phrase]) -> bool:
    """People put a subject in titles and then dwell on it. A filler is only ever passing."""
    if len(uses) < 2:
        return False
    if any(phrase.is_tag for phrase in uses):
        return True
    titled = [phrase for phrase in uses if phrase.in_title]
    dwelt_on = sum(phrase.count >= _MIN_REPEATS for phrase in uses)
    return len(titled) >= 2 and (
        dwelt_on >= max(2, 0.2 * len(uses)) or all(phrase.count >= 2 for phrase in titled)
    )


def _name(uses: list[Phrase]) -> str:
    """The spelling that running text uses most; titles capitalise everything."""
    spellings = Counter(phrase.name for phrase in uses)
    return min(spellings, key=lambda name: (-spellings[name], name))


def _without_repeats(topics: list[Topic], tagged: set[str]) -> list[Topic]:
    """Of names that cover nearly the same records, keep a tag, or else the fullest name."""
    kept: list[Topic] = []
    of_record: defaultdict[str, list[int]] = defaultdict(list)
    for topic in sorted(
        topics, key=lambda t: (t.key not in tagged, " " not in t.name, -len(t.name), t.key)
    ):
        shared = Counter(number for member in topic.record_ids for number in of_record[member])
        if topic.key in tagged or not any(
            count >= _SAME_RECORDS * max(len(topic.record_ids), len(kept[number].record_ids))
            for number, count in shared.items()
        ):
            for member in topic.record_ids:
                of_record[member].append(len(kept))
            kept.append(topic)
    return kept
