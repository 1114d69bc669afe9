"""What readings say of other decisions, applied to the log."""

from collections import defaultdict
from collections.abc import Sequence

from whywiki.knowledge.decisions.history import share_project
from whywiki.knowledge.decisions.model import Decision
from whywiki.knowledge.decisions.overlap import Words, passages_of


def follow_readings(oldest_first: Sequence[Decision]) -> None:
    """Let each decision replace the earlier ones of its project that its reading names.

    What a person confirmed, added or wrote as a decision record is only ever put in doubt.
    """
    earlier: defaultdict[str, list[Decision]] = defaultdict(list)
    for decision in oldest_first:
        for finding in (source.finding for source in decision.sources):
            for mark in finding.replaces_marks + finding.may_replace_marks:
                for named in earlier[mark]:
                    if share_project(decision.record, named.record):
                        _replace(named, decision, is_sure=mark in finding.replaces_marks)
        for mark in {source.finding.mark for source in decision.sources}:
            earlier[mark].append(decision)


def _replace(earlier: Decision, later: Decision, *, is_sure: bool) -> None:
    if earlier.status == "superseded" or earlier.outlasts(later):
        return
    is_by_model = any(source.finding.written_by for source in later.sources)
    is_protected = is_by_model and (earlier.is_confirmed or earlier.finding.rule == "record")
    if is_sure and not is_protected:
        later.supersede(earlier)
    elif later not in earlier.may_be_replaced_by:
        earlier.may_be_replaced_by.append(later)


def join_added(decisions: list[Decision]) -> list[Decision]:
    """Make a model's reading of a decision that a person added a repeat of that decision."""
    joined: set[Decision] = set()
    for added in (decision for decision in decisions if decision.finding.rule == "added"):
        words = Words(passages_of(added), {added.record.id})
        for other in decisions:
            if other.finding.rule == "reading" and other not in joined and words.cover(other):
                added.repeats += other.sources
                joined.add(other)
                break
    return [decision for decision in decisions if decision not in joined]
