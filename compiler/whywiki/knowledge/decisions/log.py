"""Every record's decisions, joined into one history."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from whywiki.knowledge.decisions import history
from whywiki.knowledge.decisions.curate import Curation, Curator
from whywiki.knowledge.decisions.model import Decision, Finding
from whywiki.knowledge.decisions.prose import width
from whywiki.knowledge.decisions.terms import likeness, terms_of
from whywiki.knowledge.decisions.titles import title_of
from whywiki.knowledge.links import Resolver
from whywiki.model import Record
from whywiki.text.markup import plain

_TELLING_WIDTH = 40  # shorter words, such as "Keep it as it is", recur by chance


class Log(NamedTuple):
    decisions: list[Decision]  # newest first
    stale: list[tuple[int, str]]


def compile_log(
    records: Mapping[str, Record],
    findings: Mapping[str, Sequence[Finding]],
    resolver: Callable[[], Resolver],
    curation: Curation,
) -> Log:
    curator = Curator(curation)
    found = [
        Decision(records[key], f, f.title or title_of(f.choice[0].text), f.status)
        for key in records
        for f in findings[key]
        if not f.is_doubtful or not curator.named.isdisjoint(f.ids)
    ]
    found += {decision.id: decision for decision in curator.added(records)}.values()
    found.sort(key=_moment)
    decisions = curator.apply(_without_repeats(found), ("merge", "hide"))
    history.follow_links(decisions, resolver)
    decisions = history.follow_reversals(decisions)
    curator.apply(decisions, ("confirm", "retitle", "supersede"))
    history.relate(decisions)
    history.find_work(decisions, list(records.values()))
    decisions.sort(key=lambda decision: decision.date or "")
    return Log(decisions[::-1], sorted(curator.stale))


def _moment(decision: Decision) -> tuple[str, str, bool, str]:
    """Oldest first. A fork replays its parent, so the parent goes before it."""
    record = decision.record
    return (
        decision.date or "9",
        decision.finding.time or "",
        bool(record.parent_id),
        record.shown_path,
    )


def _without_repeats(decisions: list[Decision]) -> list[Decision]:
    """The same words in the same project are one decision, dated by its first source."""
    first: dict[tuple[str | None, str], Decision] = {}
    kept = []
    for decision in decisions:
        finding = decision.finding
        asked = finding.question.text if finding.question and finding.rule == "dialog" else ""
        wordings = [decision.title, *(asked + excerpt.text for excerpt in finding.choice[:2])]
        keys = [
            (decision.project, "".join(filter(str.isalnum, words.casefold())))
            for words in map(plain, wordings)
            if width(words) >= _TELLING_WIDTH
            or (words == decision.title and _is_specific(decision))
        ]
        # A note with no project, such as a daily one, may repeat a decision from any.
        keys += [(None, words) for project, words in keys if project]
        earlier = (first[key] for key in keys if key in first)
        origin = next((other for other in earlier if _may_repeat(decision, other)), None)
        if origin:
            origin.repeats.append(decision)
        else:
            kept.append(decision)
        for reversal in finding.reversals:  # what is decided again after this is decided anew
            terms = terms_of(reversal.text)
            first = {key: d for key, d in first.items() if likeness(terms, d.terms) < history.NAMED}
        first |= dict.fromkeys(keys, origin or decision)
    return kept


def _is_specific(decision: Decision) -> bool:
    return decision.finding.rule != "dialog" and len(decision.terms) > 2


def _may_repeat(decision: Decision, origin: Decision) -> bool:
    is_own_record = decision.finding.rule in ("record", "added") or decision.finding.reversals
    is_replay = decision.finding.choice[0].text == origin.finding.choice[0].text
    return (
        (not is_own_record or (is_replay and bool(decision.finding.reversals)))
        and decision.status == origin.status
        and history.share_project(decision.record, origin.record)
    )
