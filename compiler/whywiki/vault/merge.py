"""One session is one record, however many notes hold it."""

from msgspec.structs import replace

from whywiki.model import Record, Turn
from whywiki.vault.classify import Verdict, strength


def merge_records(records: list[Record]) -> Record:
    """Show the fullest note, with the turns that only the others have. The first gives the path."""
    if len(records) == 1:
        return records[0]
    fullest, *others = sorted(records, key=lambda record: -len(record.turns))
    turns = fullest.turns
    for number, other in enumerate(others, 2):
        turns = _weave(turns, other.turns, f"-{number}")
    verdict = max((Verdict(record.kind, record.rule) for record in records), key=strength)
    return replace(
        records[0],
        kind=verdict.kind,
        rule=verdict.rule,
        date=fullest.date or records[0].date,
        session_id=next(filter(None, (record.session_id for record in records)), None),
        tags=list(dict.fromkeys(tag for record in records for tag in record.tags)),
        properties={k: v for record in reversed(records) for k, v in record.properties.items()},
        is_transcript=any(record.is_transcript for record in records),
        turns=turns,
    )


def _weave(turns: list[Turn], others: list[Turn], suffix: str) -> list[Turn]:
    """Put each turn that `turns` lacks after the last one that both have."""
    places: dict[str, list[int]] = {}
    for place, turn in reversed(list(enumerate(turns, 1))):
        places.setdefault(_words(turn), []).append(place)
    # Some converters join neighbouring messages, so a turn made of known lines is known too.
    lines = {line.strip() for turn in turns for line in turn.text.split("\n")}
    added: dict[int, list[Turn]] = {}
    place = 0
    for turn in others:
        if same := places.get(_words(turn)):
            place = same.pop()
        elif not all(line.strip() in lines for line in turn.text.split("\n") if line.strip()):
            added.setdefault(place, []).append(replace(turn, anchor=turn.anchor + suffix))
    woven = added.get(0, [])
    for place, turn in enumerate(turns, 1):
        woven += [turn, *added.get(place, ())]
    return woven


def _words(turn: Turn) -> str:
    return "".join(turn.text.split())
