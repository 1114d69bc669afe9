"""The plan or the commit that carried a choice out. Its title says what the choice was part of."""

from collections.abc import Iterator
from typing import NamedTuple

from whywiki.knowledge.decisions.draft import Draft
from whywiki.knowledge.decisions.exchange import Exchange
from whywiki.knowledge.decisions.matter import Matter
from whywiki.knowledge.episodes.commits import is_routine
from whywiki.knowledge.episodes.cutting import matter_of
from whywiki.knowledge.episodes.plans import PLAN, plan_title
from whywiki.text.sentences import Sentence
from whywiki.text.words import telling, terms_of

_LATER_EXCHANGES = 30
_COMPARED_CHARS = 1500
_SHARED_TERMS = 3  # with the body of a commit that follows another request


class Carrier(NamedTuple):
    headline: Sentence
    is_next: bool  # nothing else was asked for between the choice and it


def carriers_of(draft: Draft, matter: Matter) -> Iterator[Carrier]:
    """Yield the plans and commits from a choice's exchange on that may be about it, in order."""
    end, terms = next_request(draft), draft.terms
    first = max(0, draft.exchange.number - matter.exchanges[0].number)
    for exchange in matter.exchanges[first : first + _LATER_EXCHANGES]:
        for headline, body in _headlines(exchange):
            told = telling(terms_of(f"{headline.text}\n{body[:_COMPARED_CHARS]}"))
            if exchange.number < end or len(told & terms) >= _SHARED_TERMS:
                yield Carrier(headline, exchange.number < end)


def _headlines(exchange: Exchange) -> Iterator[tuple[Sentence, str]]:
    if exchange.carries_plan and (title := plan_title(exchange.prompt)):
        yield Sentence(title, exchange.prompt.anchor), exchange.prompt.text
    for turn in exchange.turns:
        if turn.label == PLAN and not _is_turned_down(exchange) and (title := plan_title(turn)):
            yield Sentence(title, turn.anchor), turn.text
        for commit in turn.facts.commits if turn.facts else ():
            if not is_routine(commit):
                yield Sentence(commit.subject, turn.anchor), commit.body


def _is_turned_down(proposing: Exchange) -> bool:
    answer = proposing.following.prompt if proposing.following else None
    return answer is not None and answer.label == "Plan rejected" and answer.text != "(rejected)"


def next_request(draft: Draft) -> float:
    """Return the number of the first later exchange that asks for something of its own."""
    exchange = draft.exchange.following
    while exchange and exchange.number <= draft.exchange.number + _LATER_EXCHANGES:
        is_its_own = any(sentence in draft.choice for sentence in exchange.asked)
        if not (exchange.prompt.label or is_its_own) and matter_of(exchange.prompt.text):
            break
        exchange = exchange.following
    return exchange.number if exchange else float("inf")
