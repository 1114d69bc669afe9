"""Every id that a decision in a record may once have had, so that its address leads to its turn."""

from collections.abc import Callable, Iterable, Iterator

from whywiki.knowledge.decisions.exchange import exchanges_of
from whywiki.knowledge.decisions.model import Finding
from whywiki.knowledge.decisions.naming import answers_in, decision_id
from whywiki.knowledge.decisions.rules import may_settle
from whywiki.model import SPOKEN, Record, Turn
from whywiki.text.sentences import sentences_of

SHELVES = "0123456789abcdef"  # ids are filed by their first digit

# By shelf, a line such as `RECORD ID#a3 ID#q4`.
FormerIds = dict[str, str]


def ids_in(
    record: Record, findings: Iterable[Finding], is_hidden: Callable[[str, str], bool] | None = None
) -> dict[str, str]:
    """Return the anchor of each id. `is_hidden` is asked with an anchor and the words."""
    anchors, advice = {}, _mere_advice(record)
    for turn in reversed(record.turns):  # so that the first saying of the words wins
        if turn.role in SPOKEN and turn.anchor not in advice:
            for words in _seeds_in(turn):
                if not (is_hidden and is_hidden(turn.anchor, words)):
                    anchors[decision_id(record.id, words)] = turn.anchor
    for finding in findings:
        first = finding.choice[0]
        if not (is_hidden and is_hidden(first.anchor, first.text)):
            anchors |= dict.fromkeys(finding.ids, first.anchor)
    return anchors


def _mere_advice(record: Record) -> set[str]:
    """Return the anchors of a chat's replies that nobody took up. No rule has ever read those."""
    if record.reading:  # a model has read them
        return set()
    exchanges = exchanges_of(record)
    is_read = [*map(may_settle, exchanges), False]
    return {
        reply.anchor
        for number, exchange in enumerate(exchanges)
        if not is_read[number] and not is_read[number + 1]
        for reply in exchange.replies
        if not reply.label
    }


def _seeds_in(turn: Turn) -> Iterator[str]:
    yield from answers_in(turn)
    yield from (sentence.text for sentence in sentences_of(turn))


def shelved(record_id: str, anchors: dict[str, str]) -> FormerIds:
    """Write a record's ids as the lines that the browser reads."""
    lines: dict[str, list[str]] = {}
    # In the order of the ids, which tells nothing about the text.
    for name, anchor in sorted(anchors.items()):
        lines.setdefault(name[0], [record_id]).append(f"{name}#{anchor}")
    return {shelf: " ".join(words) for shelf, words in lines.items()}
