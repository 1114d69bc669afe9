"""Every id that a decision in a record may once have had, so that its address leads to its turn."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from whywiki.knowledge.decisions.exchange import Exchange
from whywiki.knowledge.decisions.model import Finding
from whywiki.knowledge.decisions.naming import answers_in, decision_id
from whywiki.knowledge.decisions.rules import may_settle
from whywiki.knowledge.divided import Divided
from whywiki.model import Turn

SHELVES = "0123456789abcdef"  # ids are filed by their first digit

# By shelf, a line such as `RECORD ID#a3 ID#q4`.
FormerIds = dict[str, str]


def ids_in(
    divided: Divided,
    findings: Iterable[Finding],
    is_hidden: Callable[[str, str], bool] | None = None,
) -> dict[str, str]:
    """Return the anchor of each id. `is_hidden` is asked with an anchor and the words."""
    anchors: dict[str, str] = {}
    for exchange, turn in _read_turns(divided):
        for words in [*answers_in(turn), *(sentence.text for sentence in exchange.parsed(turn))]:
            if not (is_hidden and is_hidden(turn.anchor, words)):
                anchors.setdefault(decision_id(divided.record.id, words), turn.anchor)
    for finding in findings:
        first = finding.choice[0]
        if not (is_hidden and is_hidden(first.anchor, first.text)):
            anchors |= dict.fromkeys(finding.ids, first.anchor)
    return anchors


def _read_turns(divided: Divided) -> Iterator[tuple[Exchange, Turn]]:
    """Leave out a chat's mere questions, and the advice that nobody took up.

    No rule has ever read those, though a model may have.
    """
    settling = [bool(divided.record.reading) or may_settle(one) for one in divided.exchanges]
    for exchange, (is_read, is_taken_up) in zip(
        divided.exchanges, pairwise([*settling, False]), strict=True
    ):
        if is_read:
            yield exchange, exchange.prompt
        for reply in exchange.replies:
            if is_read or is_taken_up or reply.label:
                yield exchange, reply


def shelved(record_id: str, anchors: dict[str, str]) -> FormerIds:
    """Write a record's ids as the lines that the browser reads."""
    lines: dict[str, list[str]] = {}
    # In the order of the ids, which tells nothing about the text.
    for name, anchor in sorted(anchors.items()):
        lines.setdefault(name[0], [record_id]).append(f"{name}#{anchor}")
    return {shelf: " ".join(words) for shelf, words in lines.items()}
