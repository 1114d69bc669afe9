"""The passages that state an episode's request and its result."""

import re
from collections.abc import Iterator, Sequence

from whywiki.knowledge.episodes.cutting import is_prompt, matter_of
from whywiki.knowledge.episodes.headlines import (
    NO_NEWS,
    bare_words,
    headlines_of,
    is_chore,
    matter_terms,
    opening_sentences,
    tells_of_change,
)
from whywiki.knowledge.episodes.parts import parts_of
from whywiki.knowledge.episodes.plans import PLAN, plan_title, problem_of
from whywiki.model import Turn
from whywiki.text.cues import Cue
from whywiki.text.excerpt import Excerpt
from whywiki.text.fitting import width
from whywiki.text.markup import plain
from whywiki.text.sentences import Sentence
from whywiki.text.words import likeness, terms_of
from whywiki.vault.speech.injected import is_command

_ENOUGH_WIDTH, _MAX_WIDTH = 120, 360
_TELLING_WIDTH = 60
_MIN_RESULT_WIDTH = 24
_PROMPTS_READ = 3
_REPORTS_READ = 8
_BODY_CHARS = 3000
_FAILURE = Cue("episodes.failure", whole_words=True)
WRAPPED_LINE = re.compile(r"(?<=[^\n])\n(?![ \t]*(?:[-*+#|>`\n]|\d+[.)] |[\w-]+-[bB]y: ))")
_LABEL_ALONE = re.compile(r"\*\*[^*]+\*\*[:：]?|`[^`]+`|.*[:：?？](?:\*\*)?")


def asking_prompts(turns: list[Turn]) -> list[Turn]:
    """Return the first few prompts that name a matter."""
    prompts = []
    for turn in filter(is_prompt, turns):
        if matter_of(turn.text):
            prompts.append(turn)
        if len(prompts) == _PROMPTS_READ:
            break
    return prompts


def request_of(turns: list[Turn]) -> Excerpt | None:
    """Quote the words that state the matter. For a plan, that is its context or its problem."""
    return next(filter(None, _requests(turns)), None)


def _requests(turns: list[Turn]) -> Iterator[Excerpt | None]:
    prompts = asking_prompts(turns)
    for prompt in prompts[:1]:
        if plan_title(prompt):
            yield _first_passage(problem_of(prompt))
        elif width(prompt.text) >= _TELLING_WIDTH or any(headlines_of(prompt)):
            yield _first_passage(prompt)
    for turn in turns:
        if turn.label == PLAN:
            yield _first_passage(problem_of(turn))
    yield from (_first_passage(prompt) for prompt in prompts if any(headlines_of(prompt)))
    yield from map(_first_passage, prompts)
    for prompt in sorted(filter(is_prompt, turns), key=lambda turn: is_command(turn.text)):
        sentences = opening_sentences(prompt)
        yield _passage(prompt, sentences) if sentences else None


def _first_passage(turn: Turn) -> Excerpt | None:
    sentences = opening_sentences(turn)
    for place, sentence in enumerate(sentences):
        words = bare_words(sentence.text)
        if _is_prose(sentence) and matter_terms(words) and not is_chore(words):
            return _passage(turn, sentences[place:])
    return None


def reports_in(turns: list[Turn]) -> list[Turn]:
    """Return the replies that report work, in order."""
    parts = zip(turns, parts_of(turns), strict=True)
    return [turn for turn, part in parts if turn.role == "assistant" and part == "result"]


def result_of(
    turns: list[Turn], reports: list[Turn], title: str, summary: Excerpt | None
) -> Excerpt | None:
    """Quote what came of the work. `summary` is the body of its commit or pull request."""
    if reports and (failure := _failure_in(reports[-1])):
        return failure
    if summary and (stated := _summed_up(summary)):
        return stated
    ranked = _by_work_reported(turns, reports)[:_REPORTS_READ]
    named = terms_of(title)
    # Other replies report touch-ups and side jobs.
    found = filter(None, (_news_in(reply, named) for reply in ranked))
    return max(found, key=lambda news: likeness(named, terms_of(news.text)), default=None)


def _failure_in(reply: Turn) -> Excerpt | None:
    sentences = opening_sentences(reply)
    for place, sentence in enumerate(sentences):
        words = plain(sentence.text)
        is_aside = sentence.marker or NO_NEWS.search(words)
        if not is_aside and _FAILURE.search(words):
            # What did get done, on the same line, belongs to the result too.
            follows = place and sentences[place - 1].line == sentence.line
            return _passage(
                reply, sentences[place - 1 if follows else place :], at_least=2 if follows else 1
            )
    return None


def _summed_up(body: Excerpt) -> Excerpt | None:
    """A commit's body is wrapped. Joining its lines leaves every other character in its place."""
    joined = WRAPPED_LINE.sub(" ", body.text[:_BODY_CHARS])
    news = _news_in(Turn("assistant", joined, body.anchor))
    if not news:
        return None
    start = joined.find(news.text)
    return Excerpt(body.text[start : start + len(news.text)], body.anchor)


def _by_work_reported(turns: list[Turn], reports: list[Turn]) -> list[Turn]:
    """The reply after the most edits comes first. Later ones tend to report a touch-up."""
    sizes = dict.fromkeys((reply.anchor for reply in reports), 0)
    edited: set[str] = set()
    for turn in turns:
        edited.update(turn.facts.files if turn.facts else ())
        if turn.anchor in sizes:
            sizes[turn.anchor] = len(edited)
            edited.clear()
    return sorted(reports, key=lambda reply: sizes[reply.anchor])[::-1]


def _news_in(reply: Turn, named: frozenset[str] = frozenset()) -> Excerpt | None:
    """Quote a report's first news. If that is off the matter, take a later sentence about it."""
    sentences = opening_sentences(reply)
    first = None
    for place, sentence in enumerate(sentences):
        words = bare_words(sentence.text)
        if not (_is_news(sentence) and width(words) >= _MIN_RESULT_WIDTH and matter_terms(words)):
            continue
        news = _passage(reply, sentences[place:])
        if first and tells_of_change(words) and likeness(named, terms_of(words)):
            return news
        if not first and news and (not named or named & terms_of(news.text)):
            return news
        first = first or news
    return first


def _is_news(sentence: Sentence) -> bool:
    is_label = _LABEL_ALONE.fullmatch(sentence.text)
    return _is_prose(sentence) and not is_label and not NO_NEWS.search(plain(sentence.text))


def _is_prose(sentence: Sentence) -> bool:
    return not sentence.is_heading and sentence.marker != "|" and "───" not in sentence.text


def _passage(turn: Turn, sentences: Sequence[Sentence], at_least: int = 1) -> Excerpt | None:
    """Quote the first sentence, and more of its line or its list while the passage is short."""
    first = sentences[0]
    if (start := turn.text.find(first.text)) < 0:
        return None
    end = start + len(first.text)
    for count, sentence in enumerate(sentences[1:], 1):
        is_listed = (
            sentence.marker and _is_prose(sentence) and (first.marker or first.text[-1] in ":：")
        )
        place = turn.text.find(sentence.text, end)
        if place < 0 or not (sentence.line == first.line or is_listed):
            break
        further = place + len(sentence.text)
        is_full = (
            width(turn.text[start:end]) >= _ENOUGH_WIDTH
            or width(turn.text[start:further]) > _MAX_WIDTH
        )
        is_aside = turn.role == "assistant" and not _is_news(sentence)
        if count >= at_least and (is_full or is_aside):
            break
        end = further
    return Excerpt(turn.text[start:end], turn.anchor)
