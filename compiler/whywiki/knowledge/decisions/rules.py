"""The rules that find a decision by its form alone, and where each of them looks."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from whywiki.knowledge.decisions import acceptance, dialogs, stances, statements
from whywiki.knowledge.decisions.draft import Draft
from whywiki.knowledge.decisions.exchange import Exchange, Setting
from whywiki.text.sentences import SENTENCE_CUES

_MAX_CHAT_CHARS = 600  # a longer prompt is mostly pasted text


class Rule(NamedTuple):
    name: str
    settings: tuple[Setting, ...]
    find: Callable[[Exchange], Iterator[Draft]]


# Where two rules find the same decision, the earlier one describes it.
RULES = [
    Rule("dialog", ("work", "chat"), dialogs.answers),  # a question dialog, answered
    Rule("plan", ("work", "chat"), statements.planned),  # an approved plan's approach
    Rule("acceptance", ("work", "chat"), acceptance.picks),  # a proposal, then "B" or "okay"
    Rule("stance", ("work", "chat"), stances.resolved),  # "let's go with…"
    Rule("section", ("note", "work"), statements.sections),  # a list under "Decisions"
    Rule("statement", ("note",), statements.written),  # "Decided: …"
    Rule("statement", ("work",), statements.reported),  # "I went with…"
    Rule("statement", ("chat",), statements.confirmed),  # a reply that opens "Decision: …"
]


def drafts_in(exchange: Exchange) -> Iterator[Draft]:
    """Yield what each rule finds in an exchange."""
    if not may_settle(exchange):
        return
    for rule in RULES:
        if exchange.setting in rule.settings:
            for draft in rule.find(exchange):
                draft.rule, draft.seed = rule.name, draft.seed or draft.choice[0].text
                yield draft


def may_settle(exchange: Exchange) -> bool:
    """Most chat is a question and its answer. One quick look spares it every rule."""
    prompt = exchange.prompt
    if exchange.setting != "chat" or prompt.label or exchange.carries_plan:
        return True
    if not 0 < len(prompt.text) <= _MAX_CHAT_CHARS:
        return False
    opening = exchange.replies[0].text[:16] if exchange.replies else ""
    is_labelled = (":" in opening or "：" in opening) and any(
        SENTENCE_CUES.may_hold([opening], ("label",))
    )
    return is_labelled or SENTENCE_CUES.mentions(
        prompt.text, stances.FIRM, openings=("yes", "pick")
    )
