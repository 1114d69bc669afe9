"""Telling a title that only repeats a first prompt from one that a person or an agent gave."""

from itertools import islice

from whywiki.model import Record
from whywiki.vault.findings import letters
from whywiki.vault.speech.injected import is_command

_UNTITLED = "untitled"
_CUT_AT_LEAST = 40  # characters; a shorter title that starts a prompt is someone's own
_LINES_READ = 3
_OPENING_CHARS = 1000


def is_titled_by_prompt(record: Record) -> bool:
    """Tell whether a note's title only repeats the line with which its session opened."""
    title = record.title
    if title == _UNTITLED or is_command(title):
        return True
    wanted = letters(title).lower()
    is_cut = title.endswith(("…", "...")) or len(title) >= _CUT_AT_LEAST
    for opening in _openings(record):
        lines = [letters(line).lower() for line in opening.split("\n") if line.strip()]
        for start in range(min(_LINES_READ, len(lines))):
            rest = "".join(lines[start:]).removeprefix("image")
            if wanted in (lines[start], rest) or (is_cut and rest.startswith(wanted)):
                return True
    return False


def _openings(record: Record) -> list[str]:
    """The first prompt and the first that is no command, or a reply where there is no prompt."""
    prompts = [turn.text for turn in record.turns if turn.role == "user" and not turn.label]
    spoken = islice((text for text in prompts if not is_command(text)), 1)
    replies = islice((turn.text for turn in record.turns if turn.role == "assistant"), 1)
    return [text[:_OPENING_CHARS] for text in dict.fromkeys([*prompts[:1], *spoken] or replies)]
