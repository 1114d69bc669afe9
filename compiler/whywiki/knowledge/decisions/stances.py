"""The person says firmly what they have chosen, or that they have changed their mind."""

from collections.abc import Iterator

from whywiki.knowledge.decisions.draft import Draft
from whywiki.knowledge.decisions.exchange import Exchange
from whywiki.knowledge.decisions.matter import EXPLICIT
from whywiki.text.sentences import Sentence

FIRM = (*EXPLICIT, "resolve", "second_thoughts")
_BRIEF_CHARS = 300


def resolved(exchange: Exchange) -> Iterator[Draft]:
    """Yield the person's firm words, which are a decision even if nothing is done about them."""
    if exchange.prompt.label or exchange.carries_plan or asks_for_text(exchange):
        return
    for sentence in exchange.asked:
        if not sentence.has(*FIRM) or sentence.has(
            "question", "hedge", "hearsay", "tutorial", "delegation"
        ):
            continue
        if exchange.opens_with("objection"):
            return
        terms = sentence.terms
        named = [s for s in exchange.offered if len(terms & s.terms) >= min(2, len(terms) or 1)]
        is_errand = exchange.setting == "work" and sentence.has("errand", "routine", "tooling")
        if sentence.has("label") or (
            not is_errand and (named or _is_announced(sentence, exchange))
        ):
            # "Let's go with that one" says less than the proposal does.
            proposal = named[-1] if named and len(terms) < 3 else None
            yield Draft(exchange, [sentence], "person", question=proposal)


def asks_for_text(exchange: Exchange) -> bool:
    """Tell whether a chat is about a piece of writing, whose sentences decide nothing."""
    if exchange.setting != "chat":
        return False
    return any(s.has("writing") and not s.has(*EXPLICIT) for s in exchange.asked)


def _is_announced(sentence: Sentence, exchange: Exchange) -> bool:
    """It opens the prompt, since further down may be pasted text, and is more than a suggestion."""
    if sentence.line and len(exchange.prompt.text) > _BRIEF_CHARS:
        return False
    if sentence.has(*EXPLICIT, "second_thoughts", "contrast", "calling_off"):
        return True
    if exchange.offer and exchange.opens_with("label"):
        return False  # the reply's "Decision: …" says it better, and gives the id
    return any(s.has("reason") for s in exchange.opening)
