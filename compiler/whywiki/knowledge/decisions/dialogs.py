"""Question dialogs, whose options and answers a log records as data."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from whywiki.knowledge.decisions.clauses import title_of
from whywiki.knowledge.decisions.draft import SURE, UNSURE, Draft
from whywiki.knowledge.decisions.exchange import Exchange
from whywiki.knowledge.decisions.subjects import subject_of, with_subject
from whywiki.knowledge.decisions.typed_answers import read_answer
from whywiki.model import Turn
from whywiki.text.cues import Cue
from whywiki.text.fitting import fitted, width
from whywiki.text.markup import plain
from whywiki.text.sentences import Sentence, all_terms, sentences_of, split_sentences
from whywiki.text.words import likeness, terms_of

_OPTION = re.compile(r"^- (\*\*(.+?)\*\*(?:: (.*))?)$", re.M)
RECOMMENDED = Cue("answers.recommended", " ?[(（]{}[)）]")
_OTHER = Cue("answers.other")
_NUMBER = re.compile(r"[1-9](?![\d.])(?![A-Za-z])")
_PROCEDURE = Cue("answers.procedure", whole_words=True, flags=re.I | re.A)
_OBSTACLE = Cue("answers.obstacle", whole_words=True, flags=re.I | re.A)
_BARE_ANSWER = Cue("titles.bare_answer", whole_words=True)
_OPTION_NAME = re.compile(r"^(?:(?:Option |案)?[A-E1-5]案?(?:[.:：)](?!\d)) *)")
_NAME = re.compile(r"\w\w")
_ANSWER_WIDTH, _LONG_ANSWER_WIDTH = 80, 160
_MIN_SUBJECT_TERMS = 2
_MAX_ANSWER_CHARS = 300
_MAX_READ_CHARS = 1000


class _Option(NamedTuple):
    line: str
    label: str
    description: str | None


def without_question(quotation: str) -> str:
    """Return an answer alone. It is quoted under its question, which may name any option."""
    return quotation.rpartition("\n\n")[2]


def answers(exchange: Exchange) -> Iterator[Draft]:
    """Yield a decision for each question of the dialog that the prompt settles."""
    prompt, dialog = exchange.prompt, exchange.offer
    if prompt.label != "Answer" or not dialog or dialog.label != "Question":
        return
    for pair in f"\n\n{prompt.text}".split("\n\n> ")[1:]:
        asked, _, given = pair.partition("\n\n")
        block = dialog.text.partition(f"**{asked}**")[2].partition("\n\n**")[0]
        options = [_Option(*found.groups()) for found in _OPTION.finditer(block)]
        question, answer = (
            Sentence(asked, dialog.anchor),
            Sentence(given.partition("\n")[0], prompt.anchor),
        )
        is_advised = any(RECOMMENDED.search(option.label) for option in options)
        if question.has("sign_off") or (question.has("inquiry") and not is_advised):
            continue
        chosen = _chosen(answer, options, exchange)
        passed_over = [option for option in options if option not in chosen]
        if not chosen:
            chosen, passed_over = _meant(answer.part(given[:_MAX_READ_CHARS]), options)
        if not _settles(answer, chosen):
            continue
        label = ", ".join(RECOMMENDED.sub("", option.label) for option in chosen) or _typed(answer)
        background, gist = _gist(asked)
        is_procedure = _PROCEDURE.search(f"{gist}\n{label}") or _OBSTACLE.search(background)
        descriptions = [option.description for option in chosen if option.description]
        yield Draft(
            exchange,
            # An answer such as "later" means nothing without its question.
            [
                answer.part(f"> {asked}\n\n{answer.text}"),
                *(question.part(o.line) for o in chosen if o.description),
            ],
            "agent" if answer.has("delegation") else "person",
            UNSURE if is_procedure or width(label) > _LONG_ANSWER_WIDTH else SURE,
            _title(label, " ".join(descriptions[:1]), background, gist),
            question,
            reasons=[question.part(description) for description in descriptions],
            rejected=[question.part(option.line) for option in passed_over],
            is_listed=True,
        )


def _chosen(answer: Sentence, options: list[_Option], exchange: Exchange) -> list[_Option]:
    if named := [option for option in options if f", {option.label}, " in f", {answer.text}, "]:
        return [option for option in named if not _OTHER.match(option.label)]
    if (number := _NUMBER.match(answer.text)) and not answer.has("no", "question"):
        return options[int(number[0]) - 1 :][:1]
    if answer.has("delegation"):  # the reply tells which one the assistant took
        reply = all_terms(exchange.answered[:6])
        taken = [
            o for o in options if likeness(terms_of(RECOMMENDED.sub("", o.label)), reply) > 0.6
        ]
        return taken if len(taken) == 1 else []
    return []


def _meant(typed: Sentence, options: list[_Option]) -> tuple[list[_Option], list[_Option]]:
    """Return the option that a typed answer takes, if that is clear, and those it passes over."""
    options = [option for option in options if not _OTHER.match(option.label)]
    labels = [RECOMMENDED.sub("", option.label) for option in options]
    taken, passed_over = read_answer(typed.text, labels)
    chosen = [] if taken is None or typed.has("question", "hedge") else [options[taken]]
    return chosen, [options[number] for number in passed_over]


def _settles(answer: Sentence, chosen: list[_Option]) -> bool:
    """Many ticks are a survey, and a bare yes is a permission."""
    if chosen:
        return len(chosen) <= 2 and not (
            answer.has("yes") and len(chosen[0].description or "") < 60
        )
    is_open = answer.has("question", "hedge", "narration", "delegation", "yes")
    is_open = is_open or any(mark in answer.text for mark in ("? ", "？"))
    return not is_open and len(answer.terms) > 1 and len(answer.text) <= _MAX_ANSWER_CHARS


def _typed(answer: Sentence) -> str:
    """What the person wrote, without the "Other" that they ticked."""
    ticked, _, typed = answer.text.partition(", ")
    return typed.strip() if typed and _OTHER.match(ticked) else answer.text


def _gist(question: str) -> tuple[str, str]:
    """Return the sentence before the one that asks, if any, and the one that asks."""
    sentences = list(sentences_of(Turn("assistant", question)))
    asking = [number for number, sentence in enumerate(sentences) if sentence.has("question")]
    if not asking:
        return "", question
    number = min(asking, key=lambda number: not sentences[number].terms)
    return sentences[number - 1].text if number else "", sentences[number].text


def _title(answer: str, description: str, background: str, question: str) -> str:
    """State the choice as "subject: answer". A bare "both" or "A + B" gives way to its gloss."""
    answer = _OPTION_NAME.sub("", plain(answer))
    gloss = "".join(split_sentences(plain(description))[:1])
    if gloss and (_BARE_ANSWER.match(answer) or not _NAME.search(answer)):
        answer, gloss = gloss, ""
    short = fitted(answer, _ANSWER_WIDTH)
    if short.endswith("…"):
        short = fitted(answer, _LONG_ANSWER_WIDTH)
    subject = subject_of(question)
    if background and len(terms_of(subject)) < _MIN_SUBJECT_TERMS:  # "How do we get it?"
        subject = subject_of(f"{background} {subject}".strip())
    if subject:
        return with_subject(subject, short)
    if gloss and width(short) < _ANSWER_WIDTH:
        return fitted(f"{short}: {gloss}", _LONG_ANSWER_WIDTH)
    return title_of(short, whole=True)
