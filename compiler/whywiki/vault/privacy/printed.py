"""Notes as tools print them: after the call, and often with a number before each line."""

import re
from functools import cache

from whywiki.model import Turn
from whywiki.vault.calls.layout import ARROW, WRITES_MESSAGE
from whywiki.vault.calls.stored import stored_version
from whywiki.vault.privacy.private_marks import has_inline_mark, has_private_flag

MARKDOWN_EXTENSION = re.compile(r"\.[mM](?i:d|arkdown)\b")
_NOTE_TOOL = re.compile(r"obsidian|vault|note(?!book)", re.I)
# What stands before a file's own line: our arrow, an argument's name, a line number, a diff's sign.
_GUTTER = re.compile(
    r"^(?:→[✓✗]? |(?:content|file_text|new_string|old_string): )?"
    r"(?:[^\s:]{1,200}\.md[:-](?:\d+[:-])?| *\d+(?:→|\t|[:|] ?)|\+)?"
    r"(?!^)",  # a line with no gutter needs no replacing
    re.M,
)
_BLOCK = re.compile(r"^ *\ufeff?---[ \t]*\n(?=((?:(?! *---)[^\n]*(?:\n|\Z)){1,60}))", re.M)
_ENTRY = re.compile(r"""\s*["']?[\w-]+["']? ?[:：]""")
_MARK_WORDS = ("rivate", "ubli", "RIVATE", "UBLI", "公開", "プライベート")


def output_start(turn: Turn) -> int:
    """Where the tool's output begins. Text that holds no call is all output."""
    arrow = ARROW.search(turn.text)
    return arrow.end() if arrow else 0


def call_of(turn: Turn) -> str:
    """What the tool was given."""
    return ARROW.split(turn.text, maxsplit=1)[0]


def names_markdown(turn: Turn) -> bool:
    """Tell whether a call is about a Markdown file, or searched some."""
    name = MARKDOWN_EXTENSION.search(turn.text)
    if not name:
        return _is_note_tool(turn.label)
    call = call_of(turn)
    if stored_version(call) or WRITES_MESSAGE.search(call):  # a message only speaks of the file
        return False
    return name.start() < len(call) or ".md:" in turn.text or _is_note_tool(turn.label)


@cache
def _is_note_tool(name: str | None) -> bool:
    return bool(_NOTE_TOOL.search(name or ""))


def without_gutter(text: str) -> str:
    """Blank what a tool put before each line, so that offsets still hold."""
    return _GUTTER.sub(lambda gutter: " " * len(gutter[0]), text)


def private_note_start(turn: Turn) -> int | None:
    """Where the text begins to be that of a note which shows a private mark."""
    is_markdown = names_markdown(turn)
    if not is_markdown and "---" not in turn.text:
        return None
    if not any(word in turn.text for word in _MARK_WORDS):
        return None
    text = without_gutter(turn.text)
    output = output_start(turn)
    if is_markdown and has_inline_mark(text[output:]):
        return output
    # Some tools answer in JSON, and a command may write a note from one quoted line.
    text = text.replace("---\\n", "--- \n").replace("\\n", " \n").replace('"--- \n', "\n--- \n")
    for block in _BLOCK.finditer(text):
        if _ENTRY.match(block[1]) and has_private_flag(block[1]):
            return min(block.start(), output or block.start())
    return None
