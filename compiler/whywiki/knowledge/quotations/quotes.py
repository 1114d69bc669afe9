"""The passages of one record that are worth quoting on a compiled page."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import cache
from itertools import zip_longest
from typing import Literal

from msgspec import Struct

from whywiki.knowledge.quotations.aspects import CHANGE, DONE, Aspect, Scanner
from whywiki.knowledge.quotations.clarity import clarity
from whywiki.knowledge.quotations.descriptions import descriptions_in
from whywiki.knowledge.quotations.passages import Candidate, cued, left_to_do, opening
from whywiki.model import SPOKEN, Record, Turn

_KEPT = {"why": 3, "outcome": 6, "failure": 2, "lesson": 3, "open": 5, "about": 2}
# How much of a turn is read. An answer gives its result first, and only the last has loose ends.
_READ_CHARS = {"user": 400, "assistant": 700, "note": 50_000}
_LAST_ANSWER_CHARS = 2000
_ENOUGH_REASONS = 6
_REPORT, _REMARK, _LEFT_TO_DO = 6, 2, 8  # beside the weights of cues
_REPORT_CHARS = 160  # an answer says this early that it reports work
_FALLBACK_ANSWERS = 3
_LATENESS = 0.5  # added to a weight by the end of a record, since later words are more settled
_DETAIL = 0.65  # what an item of a transcript's list keeps, as one change among many


class Quote(Struct, array_like=True, frozen=True, gc=False):
    aspect: Aspect | Literal["about"]  # `about` says what its project is
    text: str  # as written, less its Markdown marks
    anchor: str
    score: float  # 0 for a line with no cue
    moment: str | None  # as in `timeline.py`
    time: str | None = None
    place: int = 0  # it grows through the record
    context: str = ""  # the title of its reflection
    subject: str = ""  # that reflection's hypothesis, which tells what the line is about


def quotes_of(
    record: Record, aspects: Collection[Aspect], moment_of: Callable[[Turn], str | None]
) -> list[Quote]:
    """Return a record's passages, best first.

    With no cue at all, take how its answer opens or how its work ends.
    """
    settled = list(_settled(record))
    answers = [turn for turn in settled if turn.role != "user"]
    last = answers[-1] if answers else None
    quotes: dict[str, Quote] = {}

    def add(aspect: Aspect | Literal["about"], text: str, score: float, turn: Turn) -> None:
        moment, place = moment_of(turn), len(quotes)
        quote = Quote(aspect, text, turn.anchor, round(score, 2), moment, turn.time, place)
        quotes.setdefault(text, quote)

    for turn, text in descriptions_in(record, record.turns):
        add("about", text, 0, turn)
    reasons = 0
    for place, turn in enumerate(settled, 1):
        # Reasons abound, and the decision log has those that were acted on.
        heard = _heard(turn.role, tuple(aspects), turn is last, reasons < _ENOUGH_REASONS)
        if not heard:
            continue
        for aspect, text, weight, is_listed in _candidates(turn, heard, turn is last):
            weight += _LATENESS * place / len(settled)
            if is_listed and record.is_transcript:
                weight *= _DETAIL
            if aspect in aspects and (clear := clarity(text)):
                add(aspect, text, weight * clear, turn)
            reasons += aspect == "why"
    is_work = any(turn.role == "tool" for turn in record.turns)
    is_advice = "why" in aspects and not (is_work and "outcome" in aspects)
    aspect, answers = ("why", answers) if is_advice else ("outcome", answers[::-1])
    for turn in answers[:_FALLBACK_ANSWERS] if aspect in aspects else ():
        if not quotes and (found := opening(turn, Scanner(aspects))) and clarity(found[0]):
            add(aspect, found[0], 0, turn)
    return _best(quotes.values())


def _best(quotes: Collection[Quote]) -> list[Quote]:
    seen: Counter[str] = Counter()
    best = []
    for quote in sorted(quotes, key=lambda quote: -quote.score):
        seen[quote.aspect] += 1
        if seen[quote.aspect] <= _KEPT[quote.aspect]:
            best.append(quote)
    return best


def _settled(record: Record) -> Iterator[Turn]:
    """Leave out the running commentary between an assistant's tool calls, and plans."""
    for turn, following in zip_longest(record.turns, record.turns[1:]):
        is_commentary = turn.role == "assistant" and following and following.role == "tool"
        if turn.role in SPOKEN and not turn.label and not is_commentary:
            yield turn


@cache
def _heard(
    role: str, aspects: tuple[Aspect, ...], is_last: bool, wants_reasons: bool
) -> tuple[Aspect, ...]:
    """What was open in the middle of a session may have been settled by its end."""
    is_told = {"why": wants_reasons, "open": role != "user" and (is_last or role == "note")}
    return tuple(aspect for aspect in aspects if is_told.get(aspect, role != "user"))


def _candidates(turn: Turn, aspects: Collection[Aspect], is_last: bool) -> Iterator[Candidate]:
    """Yield a note's tasks, the opening of a report, and the passages with a cue."""
    if turn.role == "note" or (is_last and "open" in aspects):
        yield from (Candidate("open", text, _LEFT_TO_DO, False) for text in left_to_do(turn))
    scanner = Scanner(aspects)
    is_answer = turn.role == "assistant"
    is_report = (
        is_answer and "outcome" in aspects and DONE.search(turn.text[:_REPORT_CHARS].lower())
    )
    if is_report and (report := opening(turn, scanner)):
        text, is_listed = report
        aspect, weight = scanner.judge(text)
        if aspect in ("why", "outcome"):
            aspect, weight = "outcome", _REPORT if CHANGE.search(text.lower()) else _REMARK
        yield Candidate(aspect, text, weight, is_listed)
    chars = _LAST_ANSWER_CHARS if is_answer and is_last else _READ_CHARS[turn.role]
    yield from cued(turn, scanner, chars)
