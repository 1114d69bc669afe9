"""Decisions that are simply stated: in a section of their own, or in a sentence."""

from collections.abc import Iterator

from whywiki.knowledge.decisions.draft import Draft, line_starts
from whywiki.knowledge.decisions.exchange import Exchange
from whywiki.knowledge.decisions.matter import EXPLICIT
from whywiki.knowledge.decisions.model import Settler
from whywiki.text.cues import Cue
from whywiki.text.fitting import fitted, width
from whywiki.text.markup import plain
from whywiki.text.sentences import SENTENCE_CUES, Sentence, holding

_ASIDES = ("hedge", "tooling", "routine", "errand", "pointer")
_ANSWER_COLUMN = Cue("answers.column", " — {}$")
_AIM = Cue("titles.aim", whole_words=True)
_HEADINGS = ("headings.decisions_heading",)
_MIN_APPROACH_WIDTH = 24
_MIN_WIDTH, _MAX_CHARS = 16, 400


def sections(exchange: Exchange) -> Iterator[Draft]:
    """Yield the items of a list headed "Decisions", in a note or a reply."""
    if exchange.setting == "work":
        for turn in exchange.replies:
            if not turn.label and SENTENCE_CUES.mentions(turn.text, _HEADINGS):
                yield from _listed_in(exchange.parsed(turn), exchange, "agent")
    elif SENTENCE_CUES.mentions(exchange.prompt.text, _HEADINGS):
        yield from _listed_in(exchange.parsed(exchange.prompt), exchange, "writer")


def _listed_in(
    sentences: list[Sentence], exchange: Exchange, settled_by: Settler
) -> Iterator[Draft]:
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
        yield Draft(
            exchange,
            [item, *withdrawn],
            settled_by,
            title=fitted(plain(title)),
            reasons=reasons,
            is_listed=True,
        )
        withdrawn = []


def written(exchange: Exchange) -> Iterator[Draft]:
    """Yield the sentences of a note that say outright what was decided."""
    if SENTENCE_CUES.mentions(exchange.prompt.text, EXPLICIT):
        for sentence in filter(_is_explicit, exchange.parsed(exchange.prompt)):
            if not sentence.has("tutorial"):
                yield Draft(exchange, [sentence], "writer")


def confirmed(exchange: Exchange) -> Iterator[Draft]:
    """Yield a reply's "Decision: …" after the person's word, but not after "what would you do?"."""
    if not (
        exchange.replies and SENTENCE_CUES.mentions(exchange.replies[0].text[:_MAX_CHARS], EXPLICIT)
    ):
        return
    if (asked := exchange.asked) and not asked[0].has("question", "hedge", "writing"):
        is_told = any(s.has("yes", "pick", "resolve", "settled") for s in asked[:2])
        for sentence in exchange.parsed(exchange.replies[0])[:2]:
            if _is_explicit(sentence) and (is_told or sentence.has("label")):
                yield Draft(exchange, [sentence], "person")
                return


def reported(exchange: Exchange) -> Iterator[Draft]:
    """Yield what the assistant says outright that it chose, while it works."""
    for turn in exchange.replies:
        if turn.label or not SENTENCE_CUES.mentions(turn.text, EXPLICIT):
            continue
        for sentence in filter(_is_explicit, holding(exchange.parsed(turn), *EXPLICIT)):
            is_aside = sentence.marker == "|" or sentence.has(*_ASIDES)
            if sentence.has("label") or not is_aside:
                yield Draft(exchange, [sentence], "agent")


def planned(exchange: Exchange) -> Iterator[Draft]:
    """Yield the decisions that an approved plan lists, and its answer to its problem."""
    if not (plan := exchange.plan):
        return
    prose = [s for s in plan if not s.is_heading and width(s.text) > _MIN_APPROACH_WIDTH]
    approach = [s for s in plan[1:] if s.is_heading and s.has("remedy")]
    approach += [
        s for s in prose if s.is_under("approach_heading") and not s.is_under("checks_heading")
    ]
    aim = _aim_of(plan) if _was_carried_out(exchange) else []
    if approach or aim:
        rejected = [s for s in line_starts(plan) if s.is_under("rejected_heading") and s.marker]
        choice = list(dict.fromkeys([plan[0], *approach[:2], *aim]))
        yield Draft(exchange, choice, "person", rejected=rejected, is_listed=True)
    yield from _listed_in(plan, exchange, "person")


def _aim_of(plan: list[Sentence]) -> list[Sentence]:
    """A plan's context tells what is wrong, and then what is to be done about it."""
    context = [s for s in plan if s.is_under("context_heading") or s.is_under("aim_heading")]
    if plan[0].has("housekeeping"):
        return []
    for place, sentence in enumerate(context):
        is_aim = sentence.is_under("aim_heading") or _AIM.search(plain(sentence.text))
        if not (place and is_aim) or sentence.has("question"):
            continue
        if sentence.text.rstrip("*").endswith((":", "：")):
            return [item for item in context[place + 1 : place + 3] if item.marker]
        return [sentence]
    return []


def _was_carried_out(exchange: Exchange) -> bool:
    """The work may have been interrupted once."""
    return exchange.has_worked or bool(exchange.following and exchange.following.has_worked)


def _is_explicit(sentence: Sentence) -> bool:
    is_open = sentence.has("question", "undecided") or (
        sentence.has("hedge") and not sentence.has("label")
    )
    return sentence.has(*EXPLICIT) and not is_open and _fits(sentence)


def _fits(sentence: Sentence) -> bool:
    is_option = sentence.is_under("rejected_heading")
    return width(sentence.text) >= _MIN_WIDTH and len(sentence.text) <= _MAX_CHARS and not is_option
