"""Decisions, episodes and remarks as entries: a few quotations each, with what each one is."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import tzinfo

from whywiki.knowledge.decisions.model import Decision
from whywiki.knowledge.episodes.model import Episode
from whywiki.knowledge.graph import Graph
from whywiki.knowledge.quotations.quotes import Quote
from whywiki.knowledge.timeline import moment_of
from whywiki.model import Record
from whywiki.text.excerpt import Excerpt
from whywiki.text.fitting import shortened
from whywiki.text.markup import plain
from whywiki.vault.articles import Source

# Roles are stored with an article's sources.
DECIDED, PROPOSED, REPLACED = "decision", "proposal", "decision, since replaced"
NOT_CHOSEN, DECIDED_AGAINST = "not chosen", "decision against"
QUESTION, REQUEST, COMMIT, RESULT = "question", "request", "commit", "result"
OUTCOME, REMARK, CONCLUSION, LEFT_OPEN = "its outcome", "remark", "conclusion", "left open"
OF_WORK = frozenset({COMMIT, RESULT, OUTCOME, "failure", "lesson", LEFT_OPEN})

_CHOICES = {
    "accepted": DECIDED,
    "rejected": DECIDED_AGAINST,
    "proposed": PROPOSED,
    "superseded": REPLACED,
}
_PARTS = {"reasons": "its reason", "rejected": NOT_CHOSEN, "outcome": OUTCOME}
_ASPECTS = {
    "about": "description",
    "why": REMARK,
    "outcome": RESULT,
    "failure": "failure",
    "lesson": "lesson",
    "open": LEFT_OPEN,
}
_PER_PART = 3
_MAX_CHARS = 500
# When room is short, the lowest go first.
_MAJOR, _DECISION, _DELIVERED, _LESSER = 4, 3, 2, 1


@dataclass(eq=False)
class ArticleEntry:
    record: Record
    moment: str  # a day or a quarter of one, or nothing
    weight: int
    sources: list[Source]
    title: str = ""  # a model's or a person's. The rules' titles only repeat the quotations
    decision: Decision | None = None
    is_remark: bool = False

    @property
    def day(self) -> str:
        return self.moment[:10]

    @property
    def annotation(self) -> str:
        """What a person added to the decision in a correction."""
        added = self.decision.own_words.values() if self.decision else ()
        return " ".join(word for own in added for word in own.text.split())


def decision_mark(decision: Decision) -> str:
    """Return what names a decision in every view and in an export."""
    return decision.finding.mark or decision.finding.id


def decision_entry(decision: Decision, zone: tzinfo) -> ArticleEntry:
    """Make an entry of a decision's choice, reasons, rejected options and outcome."""
    finding, record = decision.finding, decision.record
    quoted = [(QUESTION, record, finding.question)] if finding.question else []
    for part, role in {"choice": _CHOICES[decision.status], **_PARTS}.items():
        quoted += [(role, *pair) for pair in decision.quoted(part)[:_PER_PART]]
    sources: list[Source] = []
    for role, said_in, excerpt in quoted:
        if any(source.text == plain(excerpt.text) for source in sources):
            continue  # one sentence may hold both the choice and its reason
        title = decision.title if decision.title_written_by and said_in is record else ""
        sources += _sources(said_in, [(role, excerpt)], title, decision)
    is_titled = decision.title_written_by or decision.title != finding.title
    weights = {"major": _MAJOR, "minor": _DELIVERED, None: _DECISION}
    moment = moment_of(finding.time, zone) or decision.date or ""
    title = decision.title if is_titled else ""
    return ArticleEntry(record, moment, weights[decision.weight], sources, title, decision)


def episode_entry(episode: Episode, graph: Graph, zone: tzinfo, *, is_work: bool) -> ArticleEntry:
    """Make an entry of an episode's request, commits and result."""
    record = graph.by_id[episode.record_id]
    quoted = [(REQUEST, episode.request)] if episode.request else []
    for made in episode.commits[-_PER_PART:]:
        quoted.append((COMMIT, Excerpt(made.commit.subject, made.anchor)))
    if episode.result:
        has_worked = is_work or episode.files or episode.commits
        quoted.append((RESULT if has_worked else CONCLUSION, episode.result))
    title = episode.title if episode.written_by else ""
    moment = moment_of(episode.started, zone) or record.date or ""
    weight = _DELIVERED if episode.commits or episode.result else _LESSER
    return ArticleEntry(record, moment, weight, list(_sources(record, quoted, title)), title)


def remark_entry(record: Record, quote: Quote) -> ArticleEntry:
    """Make an entry of one line that the rules picked, such as a lesson or an open end."""
    quoted = [(_ASPECTS.get(quote.aspect, REMARK), Excerpt(quote.text, quote.anchor))]
    weights = {"about": _DECISION, "open": _DELIVERED, "lesson": _DELIVERED}
    weight = weights.get(quote.aspect, _LESSER)
    moment = quote.moment or record.date or ""
    return ArticleEntry(record, moment, weight, list(_sources(record, quoted)), is_remark=True)


def weightiest_first(entries: Iterable[ArticleEntry]) -> list[ArticleEntry]:
    """Sort entries by weight, and those of equal weight newest first."""
    return sorted(entries, key=lambda entry: (entry.weight, entry.moment), reverse=True)


def _sources(
    record: Record,
    quoted: Iterable[tuple[str, Excerpt]],
    title: str = "",
    decision: Decision | None = None,
) -> Iterator[Source]:
    for role, excerpt in quoted:
        text = shortened(plain(excerpt.text), _MAX_CHARS)
        if any(character.isalnum() for character in text):
            yield Source(
                record=record.id,
                anchor=excerpt.anchor,
                role=role,
                text=text,
                decision=decision_mark(decision) if decision else "",
                was_replaced=bool(decision and decision.status == "superseded"),
                title=title,
            )
