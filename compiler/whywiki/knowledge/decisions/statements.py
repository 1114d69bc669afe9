"""Decisions that are simply stated: in a section of their own, or in a sentence."""

from collections.abc import Iterator

from whywiki.knowledge.decisions.cues import mentions
from whywiki.knowledge.decisions.exchange import Draft, Exchange, line_starts, rest_of_line
from whywiki.knowledge.decisions.model import Settler
from whywiki.knowledge.decisions.prose import Sentence, all_terms, width
from whywiki.knowledge.decisions.terms import likeness
from whywiki.knowledge.decisions.titles import reason_within
from whywiki.knowledge.decisions.weights import SURE, score

_EXPLICIT = ("label", "settled", "declined", "reversal")
_IMPLICIT = ("change", "removal", "keeping", "deliberate", "remedy", "repair", "adoption")
_IN_WORK = _EXPLICIT + _IMPLICIT
_HEADINGS = ("decisions_heading",)
_MIN_WIDTH, _MAX_CHARS = 16, 400


def sections(exchange: Exchange) -> Iterator[Draft]:
    if exchange.setting == "work":
        for sentences in exchange.saying(_HEADINGS):
            yield from listed_in(sentences, "agent")
    elif mentions(exchange.prompt.text, _HEADINGS):
        yield from listed_in(exchange.parsed(exchange.prompt), "writer")


def listed_in(sentences: list[Sentence], settled_by: Settler) -> Iterator[Draft]:
    """Each item or row under a heading such as "Decisions". What is nested under it says why."""
    listed = [s for s in sentences if s.is_under("decisions_heading")]
    items = [s for s in line_starts(listed) if s.marker and not s.indent]
    if not items and settled_by == "writer":
        items = [s for s in listed[:1] if width(s.text) >= _MIN_WIDTH]
    withdrawn: list[Sentence] = []
    for item, following in zip(items, [*items[1:], None], strict=False):
        rest = listed[listed.index(item) + 1 : listed.index(following) if following else None]
        rest = [s for s in rest if s.line == item.line or s.indent]
        is_open = any(s.has("question", "undecided") for s in [item, *rest[:1]])
        if is_open or len(item.text) > _MAX_CHARS:
            continue
        if item.has("reversal") and following and item.terms & following.terms:
            withdrawn = [item]  # the next item says what takes its place
            continue
        cells = item.text.strip("| ").split(" | ") if item.marker == "|" else []
        reasons = [item.part(cells[-1])] if len(cells) > 1 else rest[:2]
        title = ": ".join(cells[: max(1, len(cells) - 1)][:2])
        yield Draft([item, *withdrawn], settled_by, SURE, title, reasons=reasons, stands_alone=True)
        withdrawn = []


def written(exchange: Exchange) -> Iterator[Draft]:
    if mentions(exchange.prompt.text, _EXPLICIT):
        for sentence in filter(_is_explicit, exchange.parsed(exchange.prompt)):
            if not sentence.has("tutorial"):
                yield Draft([sentence], "writer", SURE)


def confirmed(exchange: Exchange) -> Iterator[Draft]:
    """After the person's word, and not in answer to "what would you do?"."""
    if not (exchange.replies and mentions(exchange.replies[0].text[:_MAX_CHARS], _EXPLICIT)):
        return
    if (asked := exchange.asked) and not asked[0].has("question", "hedge"):
        is_told = any(s.has("yes", "pick", "resolve", "settled") for s in asked[:2])
        for sentence in exchange.parsed(exchange.replies[0])[:2]:
            if _is_explicit(sentence) and (is_told or sentence.has("label")):
                yield Draft([sentence], "person", SURE)
                return


def reported(exchange: Exchange) -> Iterator[Draft]:
    for sentence, turn in exchange.holding(_IN_WORK):
        if not sentence.has("question") and _fits(sentence):
            yield _weighed(sentence, turn, exchange)


def _weighed(sentence: Sentence, turn: list[Sentence], exchange: Exchange) -> Draft:
    is_agreed = exchange.opens_with("agreement")
    beside = [sentence, *rest_of_line(sentence, turn)[:1]]
    is_last_word = sentence.anchor == exchange.replies[-1].anchor and sentence.has(
        "remedy", "repair"
    )
    setting = {
        "agreed": is_agreed,
        "dangling": sentence.has("pointer") and not is_agreed,
        "explained": any(s.has("reason") for s in beside) or bool(reason_within(sentence)),
        "echoed": likeness(sentence.terms, all_terms(exchange.asked)) >= 0.3,
        "unanswered": is_last_word
        and not any(s.has("result") for s in turn[turn.index(sentence) :]),
    }
    is_conceded = is_agreed and sentence.anchor == exchange.replies[0].anchor
    is_told = setting["echoed"] and any(s.has("wish", "order", "resolve") for s in exchange.asked)
    settled_by: Settler = "person" if is_conceded or is_told else "agent"
    lead = turn[:1] if is_conceded and sentence.has("pointer") else []  # what it points to
    return Draft(
        [*lead, sentence],
        settled_by,
        score("agent", sentence, setting | {"told": settled_by == "person"}),
    )


def _is_explicit(sentence: Sentence) -> bool:
    is_open = sentence.has("question", "undecided") or (
        sentence.has("hedge") and not sentence.has("label")
    )
    return sentence.has(*_EXPLICIT) and not is_open and _fits(sentence)


def _fits(sentence: Sentence) -> bool:
    is_option = sentence.is_under("rejected_heading")
    return width(sentence.text) >= _MIN_WIDTH and len(sentence.text) <= _MAX_CHARS and not is_option
