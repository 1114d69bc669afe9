"""Saying whether a decision still holds, and which decisions lead a list."""

from collections.abc import Iterable

from whywiki.knowledge.decisions.model import STATUSES, Decision
from whywiki.locales import Labels

IN_DOUBT = "_in_doubt"
STANDINGS = (*STATUSES, *(status + IN_DOUBT for status in STATUSES if status != "superseded"))
_WEIGHT_RANKS = {"major": 2, None: 1, "minor": 0}


def standing_of(decision: Decision) -> str:
    """Return the status, which ends in `IN_DOUBT` if a later decision may have replaced it."""
    return decision.status + IN_DOUBT if decision.may_be_replaced_by else decision.status


def standing_label(decision: Decision, labels: Labels) -> str:
    """Return the words that mark a decision wherever it is named, such as "Superseded"."""
    return labels[f"status:{standing_of(decision)}"]


def weight_rank(decision: Decision) -> int:
    """Return a number that is higher for a weightier decision."""
    return _WEIGHT_RANKS[decision.weight]


def in_log_order(newest_first: Iterable[Decision]) -> list[Decision]:
    """Put the newest day first, and let each day's major decisions lead it."""
    return sorted(newest_first, key=lambda d: (d.date or "", weight_rank(d)), reverse=True)
