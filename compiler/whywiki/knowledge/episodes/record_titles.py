"""Telling a title that only repeats a first prompt from one that a person or an agent gave."""

from itertools import islice
from typing import Literal

from whywiki.knowledge.episodes.cutting import as_exported, is_prompt
from whywiki.knowledge.episodes.headlines import headlines_of
from whywiki.knowledge.episodes.titles import capitalised
from whywiki.model import Record
from whywiki.vault.findings import letters
from whywiki.vault.speech.injected import is_command

_UNTITLED = "untitled"
_CUT_AT_LEAST = 28  # characters; a shorter title that starts a prompt is someone's own
_LINES_READ = 3
_OPENING_CHARS = 1000


def prompt_in_title(record: Record) -> Literal["whole", "cut"] | None:
    """Tell whether a note's title only repeats the opening line of its session, and how much."""
    title = record.title
    if title == _UNTITLED or is_command(title):
        return "whole"
    wanted = letters(title).lower()
    is_cut = title.endswith(("…", "...")) or len(title) >= _CUT_AT_LEAST
    for opening in _openings(record):
        lines = [letters(line).lower() for line in opening.split("\n") if line.strip()]
        for start in range(min(_LINES_READ, len(lines))):
            rest = "".join(lines[start:]).removeprefix("image")
            if wanted in (lines[start], rest):
                return "whole"
            if is_cut and rest.startswith(wanted):
                return "cut"
    return None


def whole_opening(record: Record) -> str | None:
    """Return the first sentence of the first prompt, if it makes sense alone."""
    prompt = next(filter(is_prompt, record.turns), None)
    headline = next(headlines_of(as_exported(prompt), 1), None) if prompt else None
    return capitalised(headline.words) if headline else None


def _openings(record: Record) -> list[str]:
    """The first prompt and the first that is no command, or a reply where there is no prompt."""
    prompts = [as_exported(turn).text for turn in record.turns if is_prompt(turn)]
    spoken = islice((text for text in prompts if not is_command(text)), 1)
    replies = islice((turn.text for turn in record.turns if turn.role == "assistant"), 1)
    return [text[:_OPENING_CHARS] for text in dict.fromkeys([*prompts[:1], *spoken] or replies)]
