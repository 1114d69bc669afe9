"""One session is one record, however many notes hold it."""

from collections.abc import Iterator, Sequence
from typing import Protocol, TypeVar

from msgspec.structs import replace

from whywiki.model import SPOKEN, Record, Role, Turn
from whywiki.vault.classify import Verdict, strength

_OPENING_CHARS = 150

R = TypeVar("R", bound=Record)


class Said(Protocol):
    role: Role
    text: str


def merge_records(records: list[R]) -> R:
    """Show every turn once. The first note gives the path and the title, and keeps its anchors."""
    if len(records) == 1:
        return records[0]
    first = records[0]
    renamed = [first.turns] + [
        [replace(turn, anchor=f"{turn.anchor}-{number}") for turn in record.turns]
        for number, record in enumerate(records[1:], 2)
    ]
    # The note that knows the most times came from the raw log, and has the roles right.
    turns, *others = sorted(renamed, key=lambda ts: (-sum(bool(t.time) for t in ts), -len(ts)))
    for other in others:
        turns = _weave(turns, other, keep_anchors=other is first.turns)
    verdict = max((Verdict(record.kind, record.rule) for record in records), key=strength)
    return replace(
        first,
        kind=verdict.kind,
        rule=verdict.rule,
        date=min(filter(None, (record.date for record in records)), default=None),
        session_id=next(filter(None, (record.session_id for record in records)), None),
        tags=list(dict.fromkeys(tag for record in records for tag in record.tags)),
        properties={k: v for record in reversed(records) for k, v in record.properties.items()},
        is_transcript=any(record.is_transcript for record in records),
        turns=turns,
    )


def holds_all(turns: Sequence[Said], others: Sequence[Said]) -> bool:
    return all(place is not None for place in _places(turns, others))


def _weave(turns: list[Turn], others: list[Turn], *, keep_anchors: bool) -> list[Turn]:
    """Put each turn that `turns` lacks after the last one that both have."""
    turns = list(turns)
    added: dict[int, list[Turn]] = {}
    last = 0
    for turn, place in zip(others, list(_places(turns, others)), strict=True):
        if place is None:
            added.setdefault(last, []).append(turn)
        elif place:
            last = place
            if keep_anchors:
                turns[place - 1] = replace(turns[place - 1], anchor=turn.anchor)
    woven = added.get(0, [])
    for place, turn in enumerate(turns, 1):
        woven += [turn, *added.get(place, ())]
    return woven


def _places(turns: Sequence[Said], others: Sequence[Said]) -> Iterator[int | None]:
    """Where each of `others` stands in `turns`, from 1; 0 if only its lines do; else None."""
    places: dict[str, list[int]] = {}
    for place, turn in reversed(list(enumerate(turns, 1))):
        # Folded text may be cut short, so its opening stands for it.
        key = _words(turn) if turn.role in SPOKEN else _words(turn)[:_OPENING_CHARS]
        places.setdefault(key, []).append(place)
    # Some converters join neighbouring messages, so a turn made of known lines is known too.
    lines = {line.strip() for turn in turns for line in turn.text.split("\n")} | {""}
    for turn in others:
        words = _words(turn)
        if same := places.get(words) or places.get(words[:_OPENING_CHARS]):
            yield same.pop()
        elif words in places and turn.role in SPOKEN:
            yield None  # said once more than `turns` has it
        else:
            yield 0 if all(line.strip() in lines for line in turn.text.split("\n")) else None


def _words(turn: Said) -> str:
    return "".join(turn.text.split())
