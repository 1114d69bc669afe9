"""Every record's decisions, joined into one history."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from whywiki.knowledge.decisions import history
from whywiki.knowledge.decisions.clauses import title_of
from whywiki.knowledge.decisions.committed import COMMIT_RULE
from whywiki.knowledge.decisions.curate import Applied, Curation, Curator
from whywiki.knowledge.decisions.hiding import Hidden
from whywiki.knowledge.decisions.model import Decision, Finding
from whywiki.knowledge.decisions.naming import decision_id
from whywiki.knowledge.decisions.overlap import TELLING_WIDTH
from whywiki.knowledge.decisions.recalling import recall_replaced
from whywiki.knowledge.decisions.replacing import follow_replacements
from whywiki.knowledge.episodes.model import Episode
from whywiki.knowledge.links import Resolver
from whywiki.knowledge.readings.replacements import follow_readings, join_added
from whywiki.model import Record
from whywiki.text.fitting import width
from whywiki.text.markup import plain


class DecisionLog(NamedTuple):
    decisions: list[Decision]  # newest first
    stale: list[tuple[int, str]]
    hidden: Hidden
    applied: list[Applied]
    dismissed: Mapping[str, list[Decision]]  # by record
    unread: frozenset[str]  # records whose corrections cannot be read


def compile_log(
    records: Mapping[str, Record],
    findings: Mapping[str, Sequence[Finding]],
    episodes: Mapping[str, Sequence[Episode]],
    resolver: Callable[[], Resolver],
    curation: Curation,
) -> DecisionLog:
    """Join the findings, apply the corrections, and work out what became of each decision."""
    curator = Curator(curation, records)
    findings = _with_unique_ids(findings)
    candidates = [
        Decision(records[key], f, f.title or title_of(f.choice[0].text), f.status)
        for key in records
        for f in findings[key]
        if key not in curation.unread
    ]
    found = curator.choose(candidates)
    settled = {*found, *curator.dismissed}
    found.sort(key=history.moment_of)
    curator.hide_for_authors()
    decisions = curator.apply(_without_repeats(found, curator.apart()), "merge")
    decisions = join_added(decisions)
    curator.hide(decisions)
    # Hidden decisions stay until here, so that what they replaced remains replaced.
    curator.protect()
    history.follow_links(decisions, resolver)
    rest = [d for d in candidates if d not in settled and not curator.hidden.would_return_in(d)]
    commits = [d for d in rest if d.finding.rule == COMMIT_RULE]
    read = {d.record.id for d in found if d.finding.rule == "reading"}  # a model has judged those
    doubtful = [d for d in rest if d.finding.rule != COMMIT_RULE and d.record.id not in read]
    decisions += recall_replaced(decisions, doubtful)
    decisions = follow_replacements(decisions, commits, episodes)
    curator.apply(decisions, "confirm", "retitle", "stands", "annotate", "weigh")
    follow_readings(decisions)
    curator.apply(decisions, "supersede")
    decisions = curator.hidden.remove_from(decisions)
    history.relate(decisions)
    decisions.sort(key=lambda decision: decision.date or "")
    dismissed = defaultdict(list)
    for decision in curator.dismissed:
        dismissed[decision.record.id].append(decision)
    stale, hidden = sorted(curator.stale), curator.hidden
    return DecisionLog(decisions[::-1], stale, hidden, curator.applied, dismissed, curation.unread)


def _with_unique_ids(findings: Mapping[str, Sequence[Finding]]) -> dict[str, list[Finding]]:
    """Two people's notes of one name may give the same id. Then each finding gets its own.

    The shared id still names both, so that a hide written before the second came stays in force.
    """
    homes = Counter(name for own in findings.values() for name in {f.id for f in own})
    unique: dict[str, list[Finding]] = {}
    for key in sorted(findings):
        unique[key] = []
        for finding in findings[key]:
            if homes[finding.id] > 1:
                finding = replace(finding, id=decision_id(key, finding.id), other_ids=finding.ids)
            unique[key].append(finding)
    return unique


def _without_repeats(decisions: list[Decision], apart: Mapping[Decision, object]) -> list[Decision]:
    """The same words in the same project are one decision, dated by its first source.

    Those that have a key in `apart` join only others with the same key.
    """
    first: dict[tuple[object, str | None, str], Decision] = {}
    kept = []
    for decision in decisions:
        finding = decision.finding
        asked = finding.question.text if finding.question and finding.rule == "dialog" else ""
        wordings = [decision.title, *(asked + excerpt.text for excerpt in finding.choice[:2])]
        keys = [
            (apart.get(decision), decision.project, "".join(filter(str.isalnum, words.casefold())))
            for words in map(plain, wordings)
            if width(words) >= TELLING_WIDTH or (words == decision.title and _is_specific(decision))
        ]
        # A note with no project, such as a daily one, may repeat a decision from any.
        keys += [(side, None, words) for side, project, words in keys if project]
        earlier = (first[key] for key in keys if key in first)
        origin = next((other for other in earlier if _may_repeat(decision, other)), None)
        if origin:
            origin.repeats.append(decision)
        else:
            kept.append(decision)
        first |= dict.fromkeys(keys, origin or decision)
    return kept


def _is_specific(decision: Decision) -> bool:
    return decision.finding.rule != "dialog" and len(decision.terms) > 2


def _may_repeat(decision: Decision, origin: Decision) -> bool:
    if decision.record is origin.record and decision.finding.rule == "reading":
        return False  # the model told them apart, though they may cite one commit
    is_own_record = decision.finding.rule in ("record", "added") or decision.finding.reversals
    is_replay = decision.finding.choice[0].text == origin.finding.choice[0].text
    return (
        (not is_own_record or (is_replay and bool(decision.finding.reversals)))
        and decision.status == origin.status
        and history.share_project(decision.record, origin.record)
    )
