"""Decisions that a log records as data: answered question dialogs and approved plans."""

import re
from collections.abc import Iterator

from whywiki.knowledge.decisions.exchange import Draft, Exchange, line_starts
from whywiki.knowledge.decisions.prose import Sentence, plain, sentences_of, width
from whywiki.knowledge.decisions.statements import listed_in
from whywiki.knowledge.decisions.weights import SURE
from whywiki.model import Turn

_OPTION = re.compile(r"^- (\*\*(.+?)\*\*(?:: (.*))?)$", re.M)
_RECOMMENDED = re.compile(r" ?[(（](?:recommended|推奨|おすすめ)[)）]", re.I)
_NUMBER = re.compile(r"[1-9](?![\d.])")
_PLAN_PREFIX = re.compile(r"^(?:implementation plan|plan|実装計画|計画|プラン) ?[:：] *", re.I)
_CARRIED_PLAN = "implement the following plan"
_SELF_EXPLAINING_WIDTH = 36


def answers(exchange: Exchange) -> Iterator[Draft]:
    prompt, dialog = exchange.prompt, exchange.offer
    if prompt.label != "Answer" or not dialog or dialog.label != "Question":
        return
    for pair in f"\n\n{prompt.text}".split("\n\n> ")[1:]:
        asked, _, given = pair.partition("\n\n")
        block = dialog.text.partition(f"**{asked}**")[2].partition("\n\n**")[0]
        question = Sentence(asked, dialog.anchor)
        options = list(_OPTION.finditer(block))
        chosen = [option for option in options if _picks(given, option[2])]
        own = list(sentences_of(Turn("user", given, prompt.anchor)))
        if not chosen and (number := _NUMBER.match(given)) and not own[0].has("question"):
            chosen = options[int(number[0]) - 1 :][:1]
        is_advised = any(_RECOMMENDED.search(option[2]) for option in options)
        if question.has("inquiry") and not is_advised:
            continue
        if chosen:
            choice = [Sentence(option[1], dialog.anchor) for option in chosen]
            label = ", ".join(_RECOMMENDED.sub("", option[2]) for option in chosen)
        else:
            choice = [s for s in own if not s.has("question")][:2]
            if not choice or own[0].has("question"):
                continue
            label = plain(choice[0].text)
        title = label if width(label) >= _SELF_EXPLAINING_WIDTH else f"{label} — {plain(asked)}"
        reasons = [Sentence(option[3], dialog.anchor) for option in chosen if option[3]]
        rejected = [
            Sentence(option[1], dialog.anchor) for option in options if option not in chosen
        ]
        yield Draft(
            choice,
            "person",
            SURE,
            title,
            "accepted",
            question,
            reasons,
            rejected,
            stands_alone=True,
        )


def _picks(given: str, label: str) -> bool:
    """Several labels are joined by commas, and the person's notes follow on a new line."""
    return f", {label}, " in f", {given.partition(chr(10))[0]}, "


def plans(exchange: Exchange) -> Iterator[Draft]:
    prompt, offer = exchange.prompt, exchange.offer
    if prompt.role == "user" and prompt.text[:40].lower().lstrip().startswith(_CARRIED_PLAN):
        plan = exchange.parsed(prompt)[1:]
    elif offer and offer.label == "Plan" and _lets_plan_run(exchange):
        plan = exchange.offered
    else:
        return
    if not plan:
        return
    prose = [s for s in plan if not s.is_heading and width(s.text) > 24]
    approach = [s for s in plan[1:] if s.is_heading and s.has("remedy")]
    approach += [s for s in prose if s.is_under("approach_heading")]
    context = [s for s in prose if s.is_under("context_heading")]
    rejected = [s for s in line_starts(plan) if s.is_under("rejected_heading") and s.marker]
    title = _PLAN_PREFIX.sub("", plain(plan[0].text))
    choice = [plan[0], *(approach[:2] or context[-1:])]
    reasons = [s for s in context if s not in choice][:3]
    yield Draft(
        choice, "person", SURE, title, reasons=reasons, rejected=rejected, stands_alone=True
    )
    yield from listed_in(plan, "person")


def _lets_plan_run(exchange: Exchange) -> bool:
    """Some hosts log every plan as rejected, with no word from the person, then carry it out."""
    if exchange.prompt.text == "(rejected)":
        is_replanned = any(turn.label == "Plan" for turn in exchange.replies)
        return not is_replanned and any(turn.label in ("Edit", "Write") for turn in exchange.tools)
    return exchange.prompt.label == "Plan approved"
