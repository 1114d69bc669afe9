"""Writing notes: frontmatter line by line, and turns in the layout that `turns.py` reads."""

import json
import re

from whywiki.errors import SkipFile
from whywiki.model import SPOKEN, Turn
from whywiki.vault.frontmatter import Fields, entry_spans, read_block
from whywiki.vault.pictures import with_embeds
from whywiki.vault.privacy.disguises import visible
from whywiki.vault.privacy.masking import BUILT_IN
from whywiki.vault.turns import DETAIL_SEPARATOR, needs_escape

FORMAT_KEY, FORMAT_VERSION = "whywiki_format", 1
REPOSITORY_KEY = "whywiki_repository"  # in an export: the present name of its project
SHARED_KEY = "whywiki_shared_with"  # the ids of other records whose logs hold this note's turns
NUMBER_KEYS = ("tokens_in", "tokens_out", "cost_usd")

_LINE_END = re.compile(r"\r\n?|\n")
# Masking drops no space, letter or digit, so a line that opens with one stays as it is.
_MAY_BE_HEADING = re.compile(r"\n(?![ a-zA-Z0-9])([^\n#]*+#.*)")
_BACKTICKS = re.compile("```+")
_BARE_VALUE = re.compile(r"\w[\w-]*(?:/[\w:-]*\w)?|\d+\.\d+")
_OLD_VALUE = re.compile(
    r"""[ \t]*(?:"(?:[^"\\\r\n]|\\.)*"|'(?:[^'\r\n]|'')*'|[^\s#]*(?:[ \t]+[^\s#]\S*)*)"""
)
_NOT_IN_YAML = re.compile(r"[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_NOT_TEXT_IN_YAML = re.compile(r"(?i:true|false|yes|no|on|off|null)|\d[\d_.]*|0[xob]\w+")
_MAX_LABEL_CHARS = 100


def heading(turn: Turn, number: int) -> str:
    words = (turn.label or "").replace(DETAIL_SEPARATOR.strip(), " ").split()
    label = " ".join(words) if sum(map(len, words)) <= _MAX_LABEL_CHARS else None
    name = f"### {turn.role.title()} {number}"
    return DETAIL_SEPARATOR.join(filter(None, (name, turn.time, label)))


def stored_text(turn: Turn) -> str:
    """Return a turn's text for a note. Tool and system text is no Markdown, so it is fenced."""
    text = with_embeds(turn.text, turn.pictures)
    text = text if turn.role in SPOKEN else fenced(text, "text")
    if "#" not in text:
        return text
    return _MAY_BE_HEADING.sub(_escaped, f"\n{text}")[1:]


def _escaped(line: re.Match[str]) -> str:
    return f"\n\\{line[1]}" if _passes_for_heading(line[1]) else line[0]


def _passes_for_heading(line: str) -> bool:
    """Tell whether a line would be read as a turn's heading.

    Turns are split after masking, which drops the invisible characters that could hide one.
    """
    return needs_escape(visible(line)) and needs_escape(BUILT_IN(line))


def fenced(text: str, language: str = "") -> str:
    runs = _BACKTICKS.findall(text) if "`" in text else []
    fence = "`" + max(runs, key=len, default="``")
    return f"{fence}{language}\n{text}\n{fence}"


def with_values(text: str, values: dict[str, str]) -> str:
    """Set frontmatter values by editing their lines, as the vault's own scripts read lines."""
    block = read_block(text)
    line_end = _LINE_END.search(text)
    newline = line_end[0] if line_end else "\n"
    source = text[block.start : block.end]
    for key, value in values.items():
        starts = [start for name, start, _ in entry_spans(source) if name == key]
        if starts and (old := _OLD_VALUE.match(source, starts[0])):
            rest = source[old.end() :]
            gap = " " if rest.startswith("#") else ""
            source = f"{source[: old.start()]} {_scalar(key, value)}{gap}{rest}"
        else:
            source += f"{key}: {_scalar(key, value)}{newline}"
    if block.present:
        new = text[: block.start] + source + text[block.end :]
    elif block.fault or text.lstrip("\ufeff \t\r\n").startswith(("---", "+++")):
        raise SkipFile(block.fault or "it opens with --- but has no frontmatter", broken=True)
    else:
        mark = "\ufeff" if text.startswith("\ufeff") else ""
        new = f"{mark}---{newline}{source}---{newline}{text.removeprefix(mark)}"
    expected: Fields = block.fields | {key: [value] for key, value in values.items()}
    if read_block(new).fields != expected:
        raise SkipFile("its frontmatter cannot take a new line safely", broken=True)
    return new


def _scalar(key: str, value: str) -> str:
    if key != "title" and _BARE_VALUE.fullmatch(value) and not _is_typed(key, value):
        return value
    quoted = json.dumps(value, ensure_ascii=False)
    return _NOT_IN_YAML.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted)


def _is_typed(key: str, value: str) -> bool:
    """Tell whether other YAML readers would turn this text into a number or a boolean."""
    return key not in (*NUMBER_KEYS, FORMAT_KEY) and bool(_NOT_TEXT_IN_YAML.fullmatch(value))
