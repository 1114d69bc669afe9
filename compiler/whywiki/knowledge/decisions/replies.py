"""Decisions that a person makes in conversation."""

import re
import unicodedata
from collections.abc import Iterator

from whywiki.knowledge.decisions.exchange import Draft, Exchange, line_starts, rest_of_line
from whywiki.knowledge.decisions.prose import Sentence, all_terms, plain, width
from whywiki.knowledge.decisions.terms import likeness
from whywiki.knowledge.decisions.weights import PERSON, SURE, score
from whywiki.knowledge.decisions.wording import mentions

_NAME = r"(?:option |approach |plan |案|選択肢 ?|プラン|パターン)?\(?([a-e1-5])\)?(?:案|番)?"
_OPTION = re.compile(rf"{_NAME}(?:[.):]| [-—–(]|(?<=[)案]) )", re.I)
_PICK = re.compile(
    r"(?:(?:ok|okay|yes|yeah|では|じゃあ|なら)\W*)?(?:let'?s |please )?(?:go with |do |use |take )?"
    rf"{_NAME}(?:[.!。]?$|,| please| because| is (?:fine|good)"
    r"|で(?![はも])|にし|にす|がい|が良|を採用)",
    re.I,
)
_NAMED = re.compile(r"(?<![\w`'-])([A-E])(?![\w`'-])(?! [a-z]{4})", re.A)
_STANCES = ("resolve", "wish", "doubt", "settled", "declined", "label", "contrast", "reversal")
_FIRM = ("resolve", "settled", "declined", "label", "reversal")
_SHORT_CHARS = 300


def picks(exchange: Exchange) -> Iterator[Draft]:
    """A short answer that names an option, or says yes to a recommendation."""
    prompt = exchange.prompt
    if prompt.label or len(prompt.text) > _SHORT_CHARS or not exchange.offer:
        return
    if not (
        _picked(prompt.text.partition("\n")[0].partition("。")[0])
        or mentions(prompt.text, ("yes",))
    ):
        return
    said = [s for s in exchange.asked[:2] if not s.has("question")]
    name = next(filter(None, (_picked(s.text) for s in said)), None)
    agrees = (
        bool(said) and said[0] is exchange.asked[0] and said[0].has("yes") and not said[0].has("no")
    )
    if not (name or agrees):
        return
    offered = exchange.offered
    advice = [
        s for s in offered[-30:] if s.has("recommendation", "remedy") and not s.has("objection")
    ]
    advice = [s for s in advice if not s.has("question") and width(s.text) > 12]
    options = _options(offered)
    if not name and any(s.has("routine") for s in said):
        return  # "ok, commit it" moves on
    advised = (found[1].lower() for s in advice[::-1] if (found := _NAMED.search(s.text)))
    marked = (key for key, option in options.items() if option in advice)
    name = name or next(advised, None) or next(marked, None)
    question = next((s for s in offered[::-1][:3] if s.has("question")), None)
    if name and (option := options.get(name)):
        if name.isdigit() and not any(s.has("options", "recommendation") for s in offered):
            return
        others = [_whole_line(s, exchange) for s in options.values() if s is not option]
        praise = [s for s in advice if name.upper() in _NAMED.findall(s.text)][-1:]
        reasons = [s for p in [*praise, option] for s in rest_of_line(p, offered)]
        choice = [option, *praise, *said[:1]]
        yield Draft(choice, "person", SURE, _option_title(option), reasons=reasons, rejected=others)
    elif agrees and advice and not _picked(said[0].text):
        best = max(advice, key=lambda s: (likeness(s.terms, all_terms(said)), not s.is_heading))
        following = offered[offered.index(best) + 1 :][:1] if width(best.text) < 40 else []
        if not best.has("routine") and (question or best.has("recommendation")):
            yield Draft([best, *following, said[0]], "person", SURE, question=question)


def _picked(text: str) -> str | None:
    found = _PICK.match(unicodedata.normalize("NFKC", text[:60]).replace("**", ""))
    return found[1].lower() if found else None


def _options(offered: list[Sentence]) -> dict[str, Sentence]:
    """The last list of lettered options, or else of numbered ones."""
    lists: dict[bool, dict[str, Sentence]] = {False: {}, True: {}}
    for sentence in line_starts(offered):
        number = f"{sentence.marker} " if sentence.marker[:1].isdigit() else ""
        if found := _OPTION.match(unicodedata.normalize("NFKC", number + plain(sentence.text))):
            name = found[1].lower()
            if name in "a1":
                lists[name.isdigit()] = {}
            lists[name.isdigit()].setdefault(name, sentence)
    return next((options for options in lists.values() if len(options) > 1), {})


def _option_title(option: Sentence) -> str:
    bold = re.match(r"\*\*(.{8,}?)\*\*", option.text)
    text = plain(bold[1] if bold else option.text)
    name = _OPTION.match(text.replace("：", ":"))
    return text[name.end() :].strip() if name and text[name.end() :].strip() else text


def _whole_line(start: Sentence, exchange: Exchange) -> Sentence:
    text = exchange.offer.text if exchange.offer else ""
    return start.part(text[text.find(start.text) :].partition("\n")[0])


def stances(exchange: Exchange) -> Iterator[Draft]:
    """The person says how it should be, or pushes back, and the assistant takes it up."""
    prompt = exchange.prompt
    if (
        prompt.role != "user"
        or prompt.label == "Answer"
        or not (exchange.is_work or exchange.offer)
    ):
        return
    if not mentions(prompt.text[:1500], _STANCES if exchange.is_work else _FIRM):
        return
    said = [s for s in exchange.asked if s.has(*(_STANCES if exchange.is_work else _FIRM))]
    if not said or any(s.has("objection") for s in exchange.answered[:3]):
        return
    is_agreed = any(s.has("agreement") for s in exchange.answered[:2])
    for sentence in said:
        echo = _echo(sentence, exchange)
        facts = {
            "agreed": is_agreed,
            "echoed": bool(echo),
            "opening": not exchange.offer,
            "explained": any(s.has("reason") for s in exchange.asked),
            "brief": len(sentence.terms) < 2,
        }
        if sentence.has("question"):
            if echo and is_agreed:
                yield Draft([echo], "person", SURE, question=sentence)
        elif exchange.is_work or likeness(sentence.terms, all_terms(exchange.offered)) or echo:
            points = score(PERSON, sentence, facts)
            yield Draft([sentence, *filter(None, [echo])], "person", points)


def _echo(said: Sentence, exchange: Exchange) -> Sentence | None:
    """The sentence in which the assistant best restates what it was told."""

    def fit(sentence: Sentence) -> float:
        alike = likeness(said.terms, sentence.terms)
        if alike < 0.3 or sentence.has("question", "hedge") or len(sentence.text) > 260:
            return 0
        is_choice = sentence.has("change", "settled", "label", "declined", "removal", "keeping")
        return alike + 0.4 * is_choice + 0.2 * sentence.has("act") - 0.4 * sentence.has("routine")

    best = max(exchange.answered, key=fit, default=None)
    return best if best and fit(best) >= 0.45 else None
