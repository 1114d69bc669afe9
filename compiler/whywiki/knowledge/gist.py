"""What compiled pages need from a record, small enough to hold for the whole vault."""

from collections import Counter

from msgspec import Struct
from msgspec.structs import replace

from whywiki.config import Settings
from whywiki.knowledge.cited.stored_episodes import restored_episodes
from whywiki.knowledge.cited.stored_findings import restored_findings, restored_quotes
from whywiki.knowledge.decisions.extract import findings_of
from whywiki.knowledge.decisions.model import Finding
from whywiki.knowledge.divided import Divided
from whywiki.knowledge.episodes.model import Episode
from whywiki.knowledge.learning.tally import Tally
from whywiki.knowledge.links import link_targets
from whywiki.knowledge.quotations.aspects import Aspect
from whywiki.knowledge.quotations.quotes import Quote, quotes_of
from whywiki.knowledge.readings.findings import (
    read_episodes,
    read_findings,
    topics_named,
    with_topics,
)
from whywiki.knowledge.timeline import moment_of
from whywiki.knowledge.topics.phrases import Phrases, phrases_of
from whywiki.model import SPOKEN, Record
from whywiki.vault.findings import decode
from whywiki.vault.readings.stored import parts_of
from whywiki.vault.reflections.model import is_reflections


class Gist(Struct, array_like=True):
    phrases: Phrases
    quotes: list[Quote]  # the best first
    links: list[str]
    findings: list[Finding]
    turns_at: dict[str, int]  # how many were spoken at each moment
    prompt_count: int
    tallies: dict[str, Tally] = {}  # of reflections, by moment
    episodes: list[Episode] = []
    topics: list[str] = []  # those that its reading names
    is_read: bool = False  # by a model, wholly or in part


def gist_of(divided: Divided, settings: Settings) -> Gist:
    record = divided.record
    zone, lenses = settings.zone, settings.lenses
    if is_reflections(record):
        from whywiki.knowledge.learning.day_extracts import (
            reflection_quotes,
            subject_matter,
            tallies_of,
        )

        tallies = tallies_of(record, zone)
        phrases = phrases_of(subject_matter(record), [], settings.topics.renamed)
        counts = {moment: tally.count for moment, tally in tallies.items()}
        return Gist(phrases, reflection_quotes(record, zone), [], [], counts, 0, tallies)
    if record.findings:
        return _stored_gist(record, record.findings, settings)
    name = record.shown_path.rpartition("/")[2]
    if name.lower() == "skill.md":  # what a role would do is nothing that happened or was decided
        return Gist(Phrases(b"", "", False), [], link_targets(record), [], {}, 0)
    # A kind under neither lens may hold either, as `unknown` does.
    tells_why = record.kind in lenses.why or record.kind not in lenses.outcome
    tells_outcome = record.kind in lenses.outcome or record.kind not in lenses.why
    aspects: list[Aspect] = ["why"] if tells_why else []
    aspects += ["outcome", "failure"] if tells_outcome else []
    # Advice from a chat assistant is no lesson of one's own, and leaves no work open.
    aspects += ["lesson", "open"] if record.kind != "chatgpt" else []
    links = link_targets(record)
    # A memory file repeats its daily notes, and keeps beliefs that were given up.
    is_quoted = name != "MEMORY.md"
    episodes = divided.episodes
    findings = findings_of(divided, zone)
    if parts := parts_of(record):
        findings = read_findings(record, parts, findings, zone)
        episodes = read_episodes(parts, episodes)
    topics = topics_named(parts)
    return Gist(
        phrases_of(with_topics(record, topics), links, settings.topics.renamed, episodes),
        quotes_of(record, aspects, lambda turn: moment_of(turn.time, zone)) if is_quoted else [],
        links,
        findings,
        _turns_at(record, settings),
        sum(turn.role == "user" for turn in record.turns),
        episodes=episodes,
        topics=topics,
        is_read=bool(parts),
    )


def _stored_gist(record: Record, data: str, settings: Settings) -> Gist:
    """Restore a gist from stored findings. Cited passages have lost the talk that rules need."""
    stored = decode(data)
    findings = restored_findings(stored, record, settings.zone)
    # The record's own title only says where and when.
    subject = replace(record, title=" / ".join(finding.title for finding in findings))
    subject = with_topics(subject, [topic for finding in findings for topic in finding.topics])
    return Gist(
        phrases_of(subject, [], settings.topics.renamed),
        restored_quotes(stored, record, settings.zone),
        [],
        findings,
        _turns_at(record, settings),
        stored.prompt_count,
        episodes=restored_episodes(stored, record),
    )


def _turns_at(record: Record, settings: Settings) -> dict[str, int]:
    zone = settings.zone
    moments = (moment_of(turn.time, zone) for turn in record.turns if turn.role in SPOKEN)
    return Counter(filter(None, moments))
