"""A reading's prompt: the instructions, what the wiki already knows, and the sessions."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from whywiki.distill.packets import first_that_fit, line_tokens
from whywiki.distill.reading.sheet import SessionSheet
from whywiki.knowledge.decisions.model import Decision
from whywiki.knowledge.graph import Graph
from whywiki.text.tokens import count_tokens
from whywiki.text.words import terms_of
from whywiki.vault.summaries import PROMPT_MARK

INSTRUCTIONS = Path(__file__).with_name("prompt.md").read_text("utf-8")
KNOWN_SHARE = 0.08  # the room for known decisions, against that of the sessions
_MIN_KNOWN_TOKENS = 200
_MAX_TOPICS = 40
_SMOOTHING_TERMS = 2  # keeps a decision of one or two terms from leading by chance


def prompt_for(sheet: SessionSheet, known: list[Decision], topics: list[str]) -> str:
    """Put the packet together. Its last line shows a reader that nothing was cut off."""
    project = " ".join((sheet.sessions[0].record.value("project") or "none").split())
    context = [f"Project: {project}", f"Known topics: {', '.join(topics) or 'none yet'}"]
    if known:
        context.append("Known decisions, which stood before:")
        context += [f"K{n} {_listed(decision)}" for n, decision in enumerate(known, 1)]
    closing = f"End of the packet. Sessions to answer for: {len(sheet.sessions)}."
    return "\n\n".join([PROMPT_MARK, INSTRUCTIONS.strip(), "\n".join(context), sheet.text, closing])


def _listed(decision: Decision) -> str:
    return " ".join(f"{decision.date or ''} {decision.title}".split())


def known_decisions(sheet: SessionSheet, graph: Graph) -> list[Decision]:
    """Choose the project's standing decisions that the sessions are most likely to overturn."""
    project = sheet.sessions[0].record.value("project")
    days = [session.record.date or "9" for session in sheet.sessions]
    days += [b.turn.time[:10] for s in sheet.sessions for b in s.blocks[-1:] if b.turn.time]
    last_day = max(days)
    in_packet = {(s.record.id, b.turn.anchor) for s in sheet.sessions for b in s.blocks}
    standing = [
        decision
        for decision in graph.decisions
        if decision.project == project
        and decision.status == "accepted"
        and (decision.date or "") <= last_day
        and (decision.record.id, decision.finding.choice[0].anchor) not in in_packet
        and _lasts(decision)
    ]
    if not standing:
        return []
    lines = (line for session in sheet.sessions for line in session.lines.values())
    said = frozenset().union(*(terms_of(line.text) for line in lines))
    standing.sort(key=lambda d: -len(d.terms & said) / (len(d.terms) + _SMOOTHING_TERMS))
    room = max(_MIN_KNOWN_TOKENS, KNOWN_SHARE * count_tokens(sheet.text))
    chosen = first_that_fit(standing, lambda decision: line_tokens(_listed(decision)), room)
    return sorted(chosen, key=lambda decision: decision.date or "")


def _lasts(decision: Decision) -> bool:
    """Tell whether a decision outlasts its record's reading, as one found by rules does not."""
    return decision.is_confirmed or decision.finding.rule in ("reading", "record")


def known_topics(project: str | None, graph: Graph) -> list[str]:
    """List the names that people and readings have used, the project's most frequent first."""
    records = [record for record in graph.records if record.value("project") == project]
    named = Counter(name for record in records for name in graph.gists[record.id].topics)
    pinned = [topic.name for topic in graph.topics if topic.is_pinned]
    found = [topic.name for topic, _ in graph.topics_among(records) if not topic.is_project]
    return _distinct([*pinned, *(name for name, _ in named.most_common()), *found])[:_MAX_TOPICS]


def _distinct(names: Iterable[str]) -> list[str]:
    spellings: dict[str, str] = {}
    for name in names:
        spellings.setdefault(name.casefold(), " ".join(name.split()))
    return list(spellings.values())
