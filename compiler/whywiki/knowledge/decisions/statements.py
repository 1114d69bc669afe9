"""Decisions that are simply stated: in a section of their own, or in a sentence."""

from collections.abc import Iterator

from whywiki.knowledge.decisions.exchange import Draft, Exchange, line_starts, rest_of_line
from whywiki.knowledge.decisions.model import Settler
from whywiki.knowledge.decisions.prose import Sentence, width
from whywiki.knowledge.decisions.weights import AGENT, SURE, score
from whywiki.knowledge.decisions.wording import mentions

_EXPLICIT = ("label", "settled", "declined", "reversal")
_IN_WORK = (*_EXPLICIT, "change", "removal", "keeping", "deliberate", "remedy", "contrast")
_HEADINGS = ("decisions_heading",)
_MIN_WIDTH, _MAX_CHARS = 16, 400
_OPENING_CHARS = 120


def sections(exchange: Exchange) -> Iterator[Draft]:
    if exchange.prompt.role == "note":
        if mentions(exchange.prompt.text, _HEADINGS):
            yield from listed_in(exchange.parsed(exchange.prompt), "writer")
    elif exchange.is_work:
        for sentences in exchange.saying(_HEADINGS):
            yield from listed_in(sentences, "agent")


def listed_in(sentences: list[Sentence], settled_by: Settler) -> Iterator[Draft]:
    """Each item or row under a heading such as "Decisions". What is nested under it says why."""
    listed = [s for s in sentences if s.is_under("decisions_heading")]
    items = [s for s in line_starts(listed) if s.marker and not s.indent]
    if not items and settled_by == "writer":
        items = [s for s in listed[:1] if width(s.text) >= _MIN_WIDTH]
    for item, following in zip(items, [*items[1:], None], strict=False):
        if item.has("question", "nothing") or len(item.text) > _MAX_CHARS:
            continue
        rest = listed[listed.index(item) + 1 : listed.index(following) if following else None]
        rest = [s for s in rest if s.line == item.line or s.indent]
        cells = item.text.strip("| ").split(" | ") if item.marker == "|" else []
        reasons = [item.part(cells[-1])] if len(cells) > 1 else rest[:2]
        title = ": ".join(cells[: max(1, len(cells) - 1)][:2])
        yield Draft([item], settled_by, SURE, title, reasons=reasons, stands_alone=True)


def statements(exchange: Exchange) -> Iterator[Draft]:
    prompt = exchange.prompt
    if prompt.role == "note":
        if mentions(prompt.text, _EXPLICIT):
            yield from _explicit(exchange.parsed(prompt), "writer")
    elif exchange.is_work:
        for sentences in exchange.saying(_IN_WORK):
            yield from _weighed(sentences, exchange)
    elif exchange.offer and exchange.replies:
        # In a chat, only a reply that opens by confirming a choice is more than advice.
        reply = exchange.replies[0]
        if mentions(reply.text[:_OPENING_CHARS], _EXPLICIT) and len(prompt.text) < 300:
            for draft in _explicit(exchange.parsed(reply)[:1], "person"):
                is_asked = exchange.asked and exchange.asked[0].has("question", "hedge")
                if not is_asked and len(draft.terms & exchange.offered_terms) > 1:
                    yield draft


def _explicit(sentences: list[Sentence], settled_by: Settler) -> Iterator[Draft]:
    for sentence in sentences:
        if sentence.has(*_EXPLICIT) and not sentence.has("question", "hedge") and _fits(sentence):
            yield Draft([sentence], settled_by, SURE)


def _weighed(sentences: list[Sentence], exchange: Exchange) -> Iterator[Draft]:
    is_agreed = any(s.has("agreement") for s in exchange.parsed(exchange.replies[0])[:2])
    for sentence in sentences:
        if sentence.has(*_IN_WORK) and not sentence.has("question") and _fits(sentence):
            rest = rest_of_line(sentence, sentences)
            facts = {
                "agreed": is_agreed,
                "explained": any(s.has("reason") for s in rest[:1]),
                "bold": "**" in sentence.text,
                "row": sentence.marker == "|",
                "lead_in": sentence.text.endswith((":", "：")),
                "brief": len(sentence.terms) < 3,
            }
            settled_by: Settler = (
                "person" if is_agreed and sentence in exchange.answered[:6] else "agent"
            )
            yield Draft([sentence], settled_by, score(AGENT, sentence, facts))


def _fits(sentence: Sentence) -> bool:
    is_option = sentence.is_under("rejected_heading")
    return width(sentence.text) >= _MIN_WIDTH and len(sentence.text) <= _MAX_CHARS and not is_option
