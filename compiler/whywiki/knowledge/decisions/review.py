"""The queue of what only a person can settle: doubtful decisions and possible replacements."""

from collections.abc import Iterator
from typing import NamedTuple

from whywiki.knowledge.decisions.clauses import title_of
from whywiki.knowledge.decisions.committed import COMMIT_RULE
from whywiki.knowledge.decisions.model import Decision
from whywiki.knowledge.decisions.overlap import Words, passages_of
from whywiki.knowledge.decisions.standing import weight_rank
from whywiki.knowledge.graph import Graph
from whywiki.model import Record


class Doubt(NamedTuple):
    """Is this a decision? Or, with `later`: did that one replace it?"""

    decision: Decision
    later: Decision | None = None


def review_queue(graph: Graph) -> list[Doubt]:
    """Return the doubts, the most important first.

    Weight comes first. Then a page that may mislead goes before one that is missing, a record's
    likeliest finding before any record's second, and the newer before the older.
    """
    doubts = [Doubt(d, later) for d in graph.decisions for later in d.may_be_replaced_by]
    places = dict.fromkeys(doubts, 0)
    for record in graph.records:
        for place, decision in enumerate(_doubtful_in(record, graph), 1):
            places[Doubt(decision)] = place

    def importance(doubt: Doubt) -> tuple[int, int, str]:
        return weight_rank(doubt.decision), -places[doubt], doubt.decision.date or ""

    return sorted(places, key=importance, reverse=True)


def _doubtful_in(record: Record, graph: Graph) -> Iterator[Decision]:
    """Yield what fell short of the log, less what a person or a model has judged."""
    log, gist = graph.decision_log, graph.gists[record.id]
    findings = [f for f in gist.findings if f.is_doubtful and f.rule != COMMIT_RULE]
    if gist.is_read or not findings or record.id in log.unread:
        return
    sources = (s for decision in graph.decisions_of.get(record.id, ()) for s in decision.sources)
    judged = [source for source in sources if source.record is record]
    judged += log.dismissed.get(record.id, ())
    names = {name for source in judged for name in source.finding.ids}
    said = Words(passage for source in judged for passage in passages_of(source))
    for finding in findings:
        title = finding.title or title_of(finding.choice[0].text)
        decision = Decision(record, finding, title, finding.status)
        if not (
            finding.id in names or said.cover(decision) or log.hidden.would_return_in(decision)
        ):
            yield decision
