"""Judging whether a later choice takes the place of an earlier one."""

from collections.abc import Mapping
from math import fsum, sqrt
from typing import Literal

from whywiki.knowledge.decisions.swaps import Swap, Terms, Turning

Verdict = Literal["replaces", "may replace"]

_SHORT = 3  # terms beside a name. A choice with no more is about what it names
_BRIEF = 6  # terms. In a longer choice, "for" and "in" introduce all kinds of things
_RARE = 4  # a term in no more of a project's decisions than this points at them
_COMMON = 10  # and one in more than this names nothing by itself
# The closeness at which two choices answer one question.
_SAME_QUESTION, _SAME_QUESTION_IF_CHANGED = 0.5, 0.3


def verdict_on(earlier: Turning, later: Turning, counts: Mapping[str, int]) -> Verdict | None:
    """Compare two choices. `counts` tells how many of the project's decisions have each term."""
    if _serve_other_ends(earlier, later):
        left = (swap for swap in later.swaps if swap.form == "leaving")
        return "may replace" if any(_named_by(s, earlier, later, counts) for s in left) else None
    verdicts = {_named_by(swap, earlier, later, counts) for swap in later.swaps}
    if "replaces" in verdicts:
        return "replaces"
    if "may replace" in verdicts or _takes_back(earlier, later, counts):
        return "may replace"
    return "may replace" if _answers_anew(earlier, later, counts) else None


def _serve_other_ends(earlier: Turning, later: Turning) -> bool:
    """Redis for the cache stands beside Postgres for the queue."""
    if not (earlier.scope and later.scope) or max(len(earlier.kept), len(later.kept)) > _BRIEF:
        return False
    return not (earlier.scope & later.kept or later.scope & earlier.kept)


def _named_by(
    swap: Swap, earlier: Turning, later: Turning, counts: Mapping[str, int]
) -> Verdict | None:
    """Judge whether what the later choice gives up is what the earlier one took."""
    old, come = swap.old, swap.new - swap.old
    if not (old & later.given_up and old <= earlier.kept) or _is_too_common(old, counts):
        return None
    if come and come <= earlier.kept:  # it made the same choice, and mentioned the other
        return None
    rest, later_rest = earlier.kept - old, later.kept - old - come
    is_short = len(rest) <= _SHORT
    is_on_subject = bool(rest & later_rest) or not rest or not later_rest
    is_its_object = old in earlier.phrases and not old <= earlier.scope
    is_long_name = len(old) > 1 and any(old <= phrase for phrase in earlier.phrases)
    if come:
        is_parallel = is_long_name and bool(old & swap.new)  # "bun publish" and "npm publish"
        is_sure = is_parallel or (is_on_subject and (is_short or is_its_object or is_long_name))
    else:  # what is removed may be a detail of the earlier choice
        is_sure = is_on_subject and is_short and (is_its_object or len(old) > 1)
    if is_sure and swap.form != "aside":
        return "replaces"
    is_likely = is_long_name or (is_short and come) or (is_on_subject and is_its_object)
    return "may replace" if is_likely or (is_short and is_its_object) else None


def _is_too_common(name: Terms, counts: Mapping[str, int]) -> bool:
    return len(name) == 1 and counts[min(name)] > _COMMON


def _takes_back(earlier: Turning, later: Turning, counts: Mapping[str, int]) -> bool:
    """Tell whether the later choice takes up what the earlier one gave up."""
    for old, new, _ in earlier.swaps:
        is_taken = old & earlier.given_up and old in later.phrases
        is_about_it = later.is_second_thought or len(later.kept - old) <= _SHORT
        is_agreed = new and new <= later.kept
        if is_taken and is_about_it and not is_agreed and not _is_too_common(old, counts):
            return True
    return False


def _answers_anew(earlier: Turning, later: Turning, counts: Mapping[str, int]) -> bool:
    """Tell whether two choices share their subject, and each has something of its own."""
    if earlier.given_up & later.given_up or earlier.kept <= later.kept:
        return False
    if later.kept <= earlier.kept and not later.swaps:
        return False
    if earlier.scope and earlier.scope == later.scope:
        own = (earlier.kept | later.kept) - earlier.scope
        if len(own) <= _SHORT:  # "MySQL for the database", then "Postgres for the database"
            return True
    shared = earlier.terms & later.terms
    if len(shared) < 2:
        return False
    is_changed = later.given_up & earlier.kept or (later.is_change and not later.swaps)
    least = _SAME_QUESTION_IF_CHANGED if is_changed else _SAME_QUESTION
    if len(shared) < least * sqrt(len(earlier.terms) * len(later.terms)) / 2:
        return False  # far apart, which is cheaper to tell without the weights
    size = sqrt(_weight(earlier.terms, counts) * _weight(later.terms, counts))
    return _weight(shared, counts) >= least * size


def _weight(terms: Terms, counts: Mapping[str, int]) -> float:
    """A term that many decisions have tells less. `fsum` does not depend on the set's order."""
    return fsum(sqrt(_RARE / max(_RARE, counts[term])) for term in terms)
