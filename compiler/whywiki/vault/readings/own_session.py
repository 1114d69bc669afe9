"""Leaving packets and their answers out of a session in which a person had an agent distill.

They are copies of other records, which would outlast the withholding of those records.
"""

import re
from collections.abc import Iterator

from whywiki.model import Record, Turn
from whywiki.vault.calls.call import calls_in
from whywiki.vault.summaries import PROMPT_MARK

LEFT_OUT = "(Left out: the work of whywiki distill.)"
_COMMAND = re.compile(r"\bdistill\b[^\n]{0,300}?--(?:next|answer)\b")
_TOOLS = ("distill_next", "distill_answer")


def leave_out_distilling(record: Record) -> None:
    """Blank the turns that may hold a packet or an answer. The note itself keeps them."""
    if not record.is_transcript or not any(map(_is_distilling, record.turns)):
        return
    has_begun = False
    for exchange in _exchanges(record.turns):
        places = [n for n, turn in enumerate(exchange) if _is_distilling(turn)]
        if not places:
            continue
        # An answer to an earlier packet may be drafted before the call that hands it in.
        first = 0 if has_begun else places[0]
        last = places[-1]
        has_begun = True
        is_pasted = exchange[0].role == "user" and places[0] == 0
        for place, turn in enumerate(exchange[first:], first):
            is_prompt = turn.role == "user" and place not in places
            is_report = turn.role == "assistant" and place > last and not is_pasted
            is_commit = bool(turn.facts and turn.facts.commits) and place not in places
            if not (is_prompt or is_report or is_commit):
                turn.text = LEFT_OUT


def _is_distilling(turn: Turn) -> bool:
    """Tell a packet, or a call for one, from a mention such as the skill's own text."""
    if turn.role == "tool" and (turn.label or "").endswith(_TOOLS):
        return True
    if "distill" not in turn.text:
        return False
    if PROMPT_MARK in turn.text:
        return True
    return any(_COMMAND.search(call.input) for call in calls_in([turn]))


def _exchanges(turns: list[Turn]) -> Iterator[list[Turn]]:
    """Yield each prompt with all that follows it."""
    exchange: list[Turn] = []
    for turn in turns:
        if turn.role in ("user", "note") and exchange:
            yield exchange
            exchange = []
        exchange.append(turn)
    yield exchange
