"""A short answer that names an option, or says yes to a recommendation."""

import re
import unicodedata
from collections.abc import Iterator

from whywiki.knowledge.decisions.dialogs import RECOMMENDED
from whywiki.knowledge.decisions.draft import Draft, line_starts, rest_of_line
from whywiki.knowledge.decisions.exchange import Exchange
from whywiki.text.cues import Cue
from whywiki.text.fitting import fitted, width
from whywiki.text.markup import plain, unmarked
from whywiki.text.sentences import Sentence, all_terms, holding
from whywiki.text.words import likeness

_NAME = r"{option_before}?\(?([a-e1-5])\)?{option_after}?"
_OPTION = Cue("answers.option_before", _NAME + r"(?:[.):]| [-—–(]|(?<![ -(*-~]) )")
_AFTER_PICK = r"(?:[.!。]?$|[,、]|(?<!\d)\. |{after_pick}| [^ -~])"
_PICK = Cue("answers.before_pick", "{}{0,2}" + _NAME + _AFTER_PICK)
_NAMED = re.compile(r"(?<![\w`'-])([A-E])(?![\w`'-])(?! [a-z]{4})", re.A)
_ADVISING = ("recommendation", "remedy")
_SHORT_CHARS = 300
_LAST_SENTENCES = 30  # of the offer: a yes answers its end


def picks(exchange: Exchange) -> Iterator[Draft]:
    """Yield the option or the advice that the prompt accepts."""
    prompt = exchange.prompt
    if prompt.label or len(prompt.text) > _SHORT_CHARS or not exchange.offer:
        return
    said = [s for s in exchange.asked[:2] if not s.has("question")]
    name = next(filter(None, (_picked(s.text) for s in said if s.line == said[0].line)), None)
    if not name and not (said and said[0] is exchange.asked[0] and _is_consent(said)):
        return
    offered = exchange.offered
    advice = list(filter(_is_advice, holding(offered[-_LAST_SENTENCES:], *_ADVISING)))
    options = _options(offered) if name or advice else {}
    advised = (found[1].lower() for s in advice[::-1] if (found := _NAMED.search(s.text)))
    marked = (key for key, option in options.items() if option in advice)
    meant = name or next(advised, None) or next(marked, None)
    if meant in options:
        if name or _is_taken_up([options[meant]], exchange):
            yield from _option_taken(meant, options, advice, exchange)
    elif advice and not name:
        best = max(advice, key=lambda s: (likeness(s.terms, said[0].terms), not s.is_heading))
        is_lead_in = width(best.text) < 40 or best.text.rstrip("*").endswith((":", "："))
        following = offered[offered.index(best) + 1 :][:1] if is_lead_in else []
        question = _closing_question(offered)
        is_put = (question or best.has("recommendation")) and not any(
            s.has("question") or s.text.endswith(":") for s in following
        )
        if is_put and not best.has("routine") and _is_taken_up([best, *following], exchange):
            yield Draft(exchange, [best, *following, said[0]], "person", question=question)


def _option_taken(
    name: str, options: dict[str, Sentence], advice: list[Sentence], exchange: Exchange
) -> Iterator[Draft]:
    option, offered = options[name], exchange.offered
    is_list_of_steps = name.isdigit() and not any(
        s.has("options", "recommendation") for s in offered
    )
    if is_list_of_steps or not option.terms or option.has("tooling"):
        return
    praise = [s for s in advice if s is not option and name.upper() in _NAMED.findall(s.text)][-1:]
    yield Draft(
        exchange,
        [option, *praise, exchange.asked[0]],
        "person",
        title=fitted(_option_title(option)),
        question=_closing_question(offered) if not praise else None,
        reasons=exchange.asked[1:2]
        + [s for start in [*praise, option] for s in rest_of_line(start, offered)],
        rejected=[_whole_line(s, exchange) for s in options.values() if s is not option],
    )


def _is_taken_up(advice: list[Sentence], exchange: Exchange) -> bool:
    """A yes may answer something else. Then neither it nor the reply names what was advised."""
    after = all_terms([*exchange.asked, *exchange.answered[:_LAST_SENTENCES]])
    return len(after) < 4 or not after.isdisjoint(all_terms(advice))


def _is_consent(said: list[Sentence]) -> bool:
    """An "okay, commit it" only moves on, and a "yes, but…" accepts nothing yet."""
    return said[0].has("yes") and not said[0].has("no") and not any(s.has("routine") for s in said)


def _is_advice(sentence: Sentence) -> bool:
    is_plain = not sentence.has("question", "objection") and width(sentence.text) > 12
    return is_plain and sentence.has(*_ADVISING)


def _closing_question(offered: list[Sentence]) -> Sentence | None:
    return next((s for s in offered[::-1][:3] if s.has("question")), None)


def _picked(text: str) -> str | None:
    found = _PICK.match(unicodedata.normalize("NFKC", unmarked(text[:60], keep_backticks=True)))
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
    text = plain(bold[1] if bold else option.text.partition(" | ")[0])
    name = _OPTION.match(text.replace("：", ":"))
    if name and not text[name.end() :].strip():  # only its name is in bold
        text = plain(option.text)
    return RECOMMENDED.sub("", (name and text[name.end() :].strip()) or text)


def _whole_line(start: Sentence, exchange: Exchange) -> Sentence:
    text = exchange.offer.text if exchange.offer else ""
    return start.part(text[text.find(start.text) :].partition("\n")[0])
