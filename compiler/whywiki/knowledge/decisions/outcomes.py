"""What came of a decision: the report or the commit that followed it in its episode."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import chain
from math import inf

from whywiki.knowledge.decisions.carriers import next_request
from whywiki.knowledge.decisions.draft import Draft
from whywiki.knowledge.decisions.evidence import is_sibling, is_statement
from whywiki.knowledge.decisions.matter import ALIKE, Matter, Remark, closeness
from whywiki.knowledge.decisions.withdrawals import conflict
from whywiki.knowledge.episodes.headlines import matter_terms
from whywiki.text.sentences import Sentence, all_terms, holding
from whywiki.text.words import telling

_REFERENCE = re.compile(r"[#/]\d+\b|\b(?=[a-f]*\d)[0-9a-f]{7,12}\b", re.A)  # a number or a hash
_NO_OUTCOME = ("hedge", "delivery", "intent", "errand", "recommendation")
_SAME_SUBJECT = 0.22  # as a closeness
_MAX_DELIVERY_CHARS = 300
_OPENING = 2  # sentences of a report
_LATER_REMARKS = 600


def outcome_of(draft: Draft, matter: Matter) -> list[Sentence]:
    """Return the best report of finished work on the choice, which is never an earlier one."""
    later = [remark for remark in _after(draft, matter) if remark.place in ("closing", "commit")]
    worded = set(holding([remark.sentence for remark in later], "result", "change", "checked"))
    worded.update(draft.choice)
    reports = [r for r in later if (r.is_headline or r.sentence in worded) and _is_report(r)]
    others = [remark for remark in reports if not _is_beside(remark.sentence, draft)]
    if not draft.core.has("housekeeping"):  # a test that was added is not what came of it
        others = [r for r in others if r.is_headline or not _is_tidying(r.sentence)]
    restating = [remark for remark in reports if remark.sentence in draft.choice]
    end = next_request(draft) if others else inf
    likeliest = chain(_on_its_subject(others, draft, end), _verdicts(others, draft, end), restating)
    for remark in likeliest:
        if not conflict(draft.core, remark.sentence):
            return [remark.sentence]
    return []


def deliveries_of(draft: Draft, matter: Matter) -> list[Sentence]:
    """Return the next sentence in the episode that names a commit or a pull request."""
    replies = [r.sentence for r in _after(draft, matter) if r.place in ("work", "closing")]
    for sentence in holding([s for s in replies if _REFERENCE.search(s.text)], "delivery"):
        is_prose = len(sentence.text) < _MAX_DELIVERY_CHARS and sentence.marker != "|"
        if is_prose and sentence.has("delivery"):
            return [sentence]
    return []


def _after(draft: Draft, matter: Matter) -> list[Remark]:
    if not any(exchange.setting == "work" for exchange in matter.exchanges):
        return []  # later chat is advice, and no report
    start = bisect_left(matter.remarks, draft.exchange.number, key=lambda r: r.exchange.number)
    for remark in matter.remarks_in([draft.choice[0], draft.core]):
        # A commit's subject tells what came of a choice in its body.
        start = max(start, remark.order - (remark.position if remark.place == "commit" else 0))
    later = matter.remarks[start : start + _LATER_REMARKS]
    return [remark for remark in later if remark.sentence is not draft.choice[0]]


def _is_report(remark: Remark) -> bool:
    sentence = remark.sentence
    if remark.place == "commit":
        return remark.is_headline or (is_statement(sentence) and sentence.has("change"))
    return remark.exchange.has_worked and is_statement(sentence) and not sentence.has(*_NO_OUTCOME)


def _is_tidying(sentence: Sentence) -> bool:
    return sentence.has("housekeeping") and not sentence.has("checked", "change", "rule")


def _is_beside(sentence: Sentence, draft: Draft) -> bool:
    """The next item in the choice's own list reports another change."""
    return any(sentence is own or is_sibling(sentence, own) for own in draft.choice)


def _on_its_subject(reports: list[Remark], draft: Draft, end: float) -> list[Remark]:
    subjects = [telling(sentence.terms) for sentence in draft.choice]
    fits = {
        remark: max(closeness(telling(remark.sentence.terms), subject) for subject in subjects)
        for remark in reports
    }
    # After another request, a report that is only somewhat alike tells of another change.
    close = [r for r in reports if fits[r] >= (_SAME_SUBJECT if r.exchange.number < end else ALIKE)]
    return sorted(close, key=lambda remark: -fits[remark])


def _verdicts(reports: list[Remark], draft: Draft, end: float) -> Iterator[Remark]:
    """Yield how the work that carried the choice out was closed: its commit, or its checks."""
    terms = draft.terms
    for remark in reports:
        sentence = remark.sentence
        if remark.exchange.number >= end:
            return
        names_it = bool(matter_terms(sentence.text) & terms)
        if remark.is_headline:  # a dialog or a plan is about the work that follows, in any words
            is_verdict = names_it or draft.rule in ("dialog", "plan")
            is_verdict = is_verdict or len(all_terms(remark.passage) & terms) > 1
        elif sentence.has("checked"):  # a check that failed on the way was run again
            is_verdict = not holding(remark.passage[remark.position + 1 :], "checked", "change")
        else:
            is_verdict = names_it and remark.position < _OPENING
        if is_verdict:
            yield remark
