"""An episode's title. Summaries that the session already holds come before anyone's sentence."""

import posixpath
import re
from collections.abc import Iterator

from whywiki.knowledge.episodes import wording
from whywiki.knowledge.episodes.cutting import is_prompt, matter_of
from whywiki.knowledge.episodes.model import TitleSource
from whywiki.knowledge.episodes.parts import opening_sentences, request_turn
from whywiki.model import Record, Turn
from whywiki.text.fitting import fitted
from whywiki.text.markup import plain

_COMMIT_TYPE = re.compile(
    r"(?:feat|fix|docs|chore|refactor|test|build|ci|perf|style)(?:\(([^()]+)\))?!?: +", re.I
)
_PLAN_HEADING = re.compile(r"^# +(.+)", re.M)
_PLAN_HEADING_WITHIN = 200  # characters from the start of a turn
_COMMAND_OR_PICTURE = re.compile(r"\A/[\w:.-]+ +|\[image\]")
_COMPARED_CHARS = 24
_MAX_NAMED_FILES = 3


def title_of(turns: list[Turn], record: Record, *, is_first: bool) -> tuple[str, TitleSource]:
    """Return the best title for the episode that these turns make up, and its source."""
    for words, source in _candidates(turns, record, is_first):
        if title := _capitalised(fitted(plain(words))):
            return title, source
    return record.title, "request"


def is_titled_by_prompt(record: Record) -> bool:
    """Tell whether a record's title is only the start of something that was said in it."""
    start = _letters(record.title)[:_COMPARED_CHARS]
    openings = (turn.text[:400] for turn in record.turns if turn.role in ("user", "assistant"))
    return any(start in _letters(opening) for opening in openings)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).lower()


def _candidates(
    turns: list[Turn], record: Record, is_first: bool
) -> Iterator[tuple[str, TitleSource]]:
    facts = [turn.facts for turn in turns if turn.facts]
    subjects = [_without_type(c.subject) for known in facts for c in known.commits]
    for known in facts:
        for pull_request in known.pull_requests:
            yield _without_type(pull_request.title), "pull request"
    for heading in _plan_headings(turns):
        yield heading, "plan"
    for subject in subjects:
        if not wording.ROUTINE_SUBJECT.match(subject):
            yield subject, "commit"
    if is_first and not is_titled_by_prompt(record):
        yield record.title, "record"
    request = request_turn(turns)
    for sentence in opening_sentences(request) if request else ():
        if matter_of(words := _COMMAND_OR_PICTURE.sub("", sentence.text).strip()):
            polite = wording.POLITE_OPENING.match(words)
            yield words[polite.end() if polite else 0 :], "request"
    for subject in subjects:
        yield subject, "commit"
    replies = [turn for turn in turns if turn.role == "assistant"]
    for sentence in opening_sentences(replies[-1]) if replies else ():
        if matter_of(sentence.text):
            yield sentence.text, "reply"
    names = dict.fromkeys(posixpath.basename(path) for known in facts for path in known.files)
    yield ", ".join(list(names)[:_MAX_NAMED_FILES]), "files"
    if request:
        yield request.text[:200], "request"


def _plan_headings(turns: list[Turn]) -> Iterator[str]:
    """The last plan comes first. A prompt may carry one in from another session."""
    for turn in reversed(turns):
        if turn.label != "Plan" and not is_prompt(turn):
            continue
        heading = _PLAN_HEADING.search(turn.text, 0, 2 * _PLAN_HEADING_WITHIN)
        if not heading or heading.start() > _PLAN_HEADING_WITHIN:
            continue
        if "```" not in turn.text[: heading.start()] and not wording.STOCK_HEADING.match(
            heading[1]
        ):
            prefix = wording.PLAN_PREFIX.match(heading[1])
            yield heading[1][prefix.end() if prefix else 0 :]


def _without_type(subject: str) -> str:
    """Turn `feat(cli): add x` into `cli: add x`. The type `fix` is kept where it is the verb."""
    prefix = _COMMIT_TYPE.match(subject)
    if not prefix or subject.lower().startswith("fix"):
        return subject
    rest = subject[prefix.end() :]
    return f"{prefix[1]}: {rest}" if prefix[1] else rest


def _capitalised(title: str) -> str:
    first = title.partition(" ")[0]
    is_plain_word = title.isascii() and first.isalpha() and first.islower()
    return title[0].upper() + title[1:] if is_plain_word else title
