"""The person says how it should be, or pushes back."""

from collections.abc import Iterator

from whywiki.knowledge.decisions.exchange import Draft, Exchange, rest_of_line
from whywiki.knowledge.decisions.prose import Sentence
from whywiki.knowledge.decisions.terms import likeness
from whywiki.knowledge.decisions.weights import SURE, score

_FIRM = ("resolve", "settled", "declined", "label", "reversal")
_ANY = (*_FIRM, "wish", "order", "doubt", "contrast")
_CHOOSING = ("change", "settled", "label", "declined", "removal", "keeping", "adoption")
_MAX_CHARS = 260


def taken_up(exchange: Exchange) -> Iterator[Draft]:
    prompt = exchange.prompt
    asked = [] if prompt.label == "Answer" or prompt.text.startswith("/") else exchange.asked
    said = [s for s in asked if s.has(*_ANY) and len(s.text) <= _MAX_CHARS]
    if not said or exchange.opens_with("objection"):
        return
    is_agreed = exchange.opens_with("agreement")
    for sentence in said:
        if sentence.has("question") and not is_agreed:
            continue
        echo = _echo(sentence, exchange)
        if not sentence.has("question"):
            setting = {
                "agreed": is_agreed,
                "echoed": bool(echo),
                "acted_on": bool(echo and echo.has(*_CHOOSING)),
                "opening": not exchange.offer,
                "explained": any(
                    s.has("reason") for s in [sentence, *rest_of_line(sentence, asked)[:1]]
                ),
            }
            choice = [sentence, echo] if echo else [sentence]
            yield Draft(choice, "person", score("person", sentence, setting))
        elif (
            echo and echo.has(*_CHOOSING, "wish", "recommendation", "act") and echo.text[-1] != ":"
        ):  # not a mere explanation
            yield Draft([echo], "person", SURE, question=sentence, seed=sentence.text)


def resolved(exchange: Exchange) -> Iterator[Draft]:
    """With nothing done about it, only a firm word on what was just discussed is a decision."""
    for sentence in [] if exchange.prompt.label else exchange.asked:
        if not sentence.has(*_FIRM) or sentence.has("question", "hedge"):
            continue
        terms = sentence.terms
        named = [s for s in exchange.offered if len(terms & s.terms) >= min(2, len(terms) or 1)]
        if (named or sentence.has("label")) and not exchange.opens_with("objection"):
            # "Let's go with that one" says less than the proposal does.
            proposal = named[-1] if named and len(terms) < 3 else None
            yield Draft([sentence], "person", SURE, question=proposal)


def _echo(said: Sentence, exchange: Exchange) -> Sentence | None:
    """The sentence in which the assistant best restates what it was told."""
    terms = said.terms

    def fit(sentence: Sentence) -> float:
        alike = likeness(terms, sentence.terms)
        if alike < 0.3 or sentence.has("question", "hedge") or len(sentence.text) > _MAX_CHARS:
            return 0
        if sentence.has("tooling") or (sentence.has("narration") and not sentence.has(*_CHOOSING)):
            return 0
        return alike + 0.4 * sentence.has(*_CHOOSING) + 0.2 * sentence.has("act")

    best = max(exchange.answered, key=fit, default=None) if len(terms) > 1 else None
    return best if best and fit(best) >= 0.45 else None
