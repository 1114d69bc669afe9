"""Doubtful findings that a later decision proves: "switch from X" shows that X had been chosen."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence

from whywiki.knowledge.decisions.comparing import verdict_on
from whywiki.knowledge.decisions.history import moment_of
from whywiki.knowledge.decisions.model import Decision
from whywiki.knowledge.decisions.replacing import is_comparable, turning_in
from whywiki.knowledge.decisions.swaps import gives_something_up, names_in

_LATEST = 8  # findings with a name are looked at


def recall_replaced(decisions: Sequence[Decision], doubtful: Sequence[Decision]) -> list[Decision]:
    """Supersede and return the doubtful findings that a decision swaps for something else."""
    waiting = [d for d in decisions if any(gives_something_up(e.text) for e in d.finding.choice)]
    if not (waiting and doubtful):
        return []
    holders: defaultdict[tuple[str | None, str], list[Decision]] = defaultdict(list)
    for finding in sorted([*decisions, *doubtful], key=moment_of):
        for term in names_in(finding.finding.choice[0].text):
            holders[finding.project, term].append(finding)
    unproven = set(doubtful)
    recalled = []
    while waiting:
        later = waiting.pop()
        earlier = _named_by(later, holders)
        if earlier and earlier in unproven and later.supersede(earlier):
            unproven.remove(earlier)
            recalled.append(earlier)
            waiting.append(earlier)
    return recalled


def _named_by(
    later: Decision, holders: defaultdict[tuple[str | None, str], list[Decision]]
) -> Decision | None:
    """Return the last finding before it that chose what it swaps."""
    turning = turning_in(later)
    for swap in (swap for swap in turning.swaps if swap.new and swap.form == "leaving"):
        fewest = min((holders[later.project, term] for term in sorted(swap.old)), key=len)
        end = bisect_left(fewest, moment_of(later), key=moment_of)
        for earlier in reversed(fewest[max(0, end - _LATEST) : end]):
            counts = Counter({term: len(holders[later.project, term]) for term in swap.old})
            verdict = verdict_on(turning_in(earlier), turning._replace(swaps=[swap]), counts)
            if verdict == "replaces" and is_comparable(earlier, later):
                return earlier
    return None
