"""Decisions that are simply stated: in a section of their own, or in a sentence."""

from collections.abc import Iterator

from whywiki.knowledge.decisions import features
from whywiki.knowledge.decisions.exchange import Draft, Exchange, line_starts
from whywiki.knowledge.decisions.features import EXPLICIT, SURE
from whywiki.knowledge.decisions.model import Settler
from whywiki.text.cues import Cue
from whywiki.text.fitting import width
from whywiki.text.sentences import SENTENCE_CUES, Sentence, heading_cues, holding

_TOLD = ("prompt_wish", "prompt_order", "prompt_doubt")
_ANSWER_COLUMN = Cue("answers.column", " — {}$")
_HEADINGS = ("headings.decisions_heading",)
_REPORT_WITHIN = 60  # sentences
_MIN_WIDTH, _MAX_CHARS = 16, 400


def sections(exchange: Exchange) -> Iterator[Draft]:
    if exchange.setting == "work":
        for turn in exchange.spoken:
            if any("decisions_heading" in heading_cues(h) for h in {s.heading for s in turn}):
                yield from listed_in(turn, "agent")
    elif SENTENCE_CUES.mentions(exchange.prompt.text, _HEADINGS):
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
        if len(cells) == 2 and _ANSWER_COLUMN.search(item.heading):
            title, reasons = ": ".join(cells), []
        else:
            title = ": ".join(cells[: max(1, len(cells) - 1)][:2])
            reasons = [item.part(cells[-1])] if len(cells) > 1 else rest[:2]
        yield Draft([item, *withdrawn], settled_by, SURE, title, reasons=reasons, stands_alone=True)
        withdrawn = []


def written(exchange: Exchange) -> Iterator[Draft]:
    if SENTENCE_CUES.mentions(exchange.prompt.text, EXPLICIT):
        for sentence in filter(_is_explicit, exchange.parsed(exchange.prompt)):
            if not sentence.has("tutorial"):
                yield Draft([sentence], "writer", SURE)


def confirmed(exchange: Exchange) -> Iterator[Draft]:
    """After the person's word, and not in answer to "what would you do?"."""
    if not (
        exchange.replies and SENTENCE_CUES.mentions(exchange.replies[0].text[:_MAX_CHARS], EXPLICIT)
    ):
        return
    if (asked := exchange.asked) and not asked[0].has("question", "hedge"):
        is_told = any(s.has("yes", "pick", "resolve", "settled") for s in asked[:2])
        for sentence in exchange.parsed(exchange.replies[0])[:2]:
            if _is_explicit(sentence) and (is_told or sentence.has("label")):
                yield Draft([sentence], "person", SURE)
                return


def reported(exchange: Exchange) -> Iterator[Draft]:
    for turn in exchange.spoken:
        for sentence in holding(turn, *features.ACTING):
            if not features.is_promising(sentence.cues):
                continue
            place = turn.index(sentence)
            is_open = sentence.has("question") or (
                turn is exchange.spoken[-1] and _is_left_open(place, turn)
            )
            if _fits(sentence) and not is_open and not _is_aside(sentence, exchange):
                yield _weighed(place, turn, exchange)


def _is_aside(sentence: Sentence, exchange: Exchange) -> bool:
    """Tell a chore, or a remark that nothing is done about."""
    if sentence.has(*EXPLICIT):
        return False
    is_deed = sentence.has("act", "intent", "imperative", *features.CHOOSING)
    is_remark = not is_deed and (not exchange.has_worked or sentence.has("musing"))
    return is_remark or sentence.has("chore")


def _is_left_open(place: int, turn: list[Sentence]) -> bool:
    """Tell a proposal that ends the reply, with nothing done about it."""
    is_proposal = turn[place].has("remedy", "repair", "recommendation", "verdict")
    return (
        is_proposal
        and not turn[place].has(*EXPLICIT)
        and not holding(turn[place : place + _REPORT_WITHIN], "result")
    )


def _weighed(place: int, turn: list[Sentence], exchange: Exchange) -> Draft:
    sentence, facts = turn[place], features.of_statement(place, turn, exchange)
    is_conceded = "first_after_agreeing" in facts
    is_told = "echoes_prompt" in facts and not facts.isdisjoint(_TOLD)
    lead = turn[:1] if is_conceded and place and sentence.has("pointer") else []  # what it means
    score = SURE if sentence.has("label") else features.score(facts, is_person=False)
    settled_by: Settler = "person" if is_conceded or is_told else "agent"
    return Draft([*lead, sentence], settled_by, score, features=facts)


def _is_explicit(sentence: Sentence) -> bool:
    is_open = sentence.has("question", "undecided") or (
        sentence.has("hedge") and not sentence.has("label")
    )
    return sentence.has(*EXPLICIT) and not is_open and _fits(sentence)


def _fits(sentence: Sentence) -> bool:
    is_option = sentence.is_under("rejected_heading")
    return width(sentence.text) >= _MIN_WIDTH and len(sentence.text) <= _MAX_CHARS and not is_option
