"""Frontmatter as people and scripts write it: every value is text, and a bad line costs itself."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

import yaml

from whywiki.config.yaml_limits import EventLoader
from whywiki.errors import SkipFile

MAX_FRONTMATTER_CHARS = 65_536
_MAX_DEPTH = 20
_MAX_STACKED_BLOCKS = 10

Fields = dict[str, list[str]]

_OPENING = re.compile(
    r"\ufeff?\s*?(?:^|(?<=\r))---[ \t]*(?:\r\n?|\n)|\ufeff---[ \t]*(?:\r\n?|\n)", re.M
)
_CLOSING = re.compile(r"(?<=[\r\n])(?:---|\.\.\.)[ \t]*(?:\r\n?|\n|\Z)")
_KEY = r"""["']?(?P<key>[^\s#:："'\-][^:：\r\n"']{0,60}?)["']?[ \t]*[:：]"""
_ENTRY = re.compile(rf"(?:\A|(?<=[\r\n])){_KEY}")
_ONE_WORD_KEY = re.compile(r"""(?:\A|[\r\n])[ \t]*["']?[\w-]+["']?[ \t]*[:：](?!//)""")
_SURROGATES = re.compile(r"[\ud800-\udfff]")


class Frontmatter(NamedTuple):
    """Where a note's frontmatter stands. A note without any has all three offsets at 0."""

    fields: Fields
    start: int = 0  # after the opening line
    end: int = 0  # at the closing line
    body: int = 0  # after the closing line
    fault: str | None = None

    @property
    def present(self) -> bool:
        return self.body > 0


def read_block(text: str) -> Frontmatter:
    """Read the frontmatter at the start of a text."""
    opening = _OPENING.match(text)
    if not opening:
        return Frontmatter({})
    start = opening.end()
    closing = _CLOSING.search(text, start)
    source = text[start : closing.start()] if closing else ""
    if closing and len(source) <= MAX_FRONTMATTER_CHARS:
        fields = _parse_yaml(source)
        if fields is not None:
            return Frontmatter(fields, start, closing.start(), closing.end())
    if not _ONE_WORD_KEY.match(text[start : start + 200].lstrip()) and source[:1] != "#":
        return Frontmatter({})  # a horizontal rule above prose
    # The closing line may be missing, and the one found a rule further down the note.
    head = re.split(
        r"(?:\r\n|\r(?!\n)|\n){2}",
        source or text[start : start + MAX_FRONTMATTER_CHARS],
        maxsplit=1,
    )[0]
    if not closing or not _only_entries(source[len(head) :]):
        return Frontmatter(
            _parse_entries(head[:MAX_FRONTMATTER_CHARS]), fault="its frontmatter has no closing ---"
        )
    if len(source) > MAX_FRONTMATTER_CHARS:
        raise SkipFile(f"frontmatter longer than {MAX_FRONTMATTER_CHARS} characters", broken=True)
    fields = _parse_entries(source)
    return Frontmatter(fields, start, closing.start(), closing.end()) if fields else Frontmatter({})


def blocks_below(text: str, block: Frontmatter) -> Iterator[tuple[int, Frontmatter]]:
    """Each block that follows straight on `block`, with the place that its offsets count from."""
    start = block.body
    for _ in range(_MAX_STACKED_BLOCKS if block.present else 0):
        if not text[start : start + 100].lstrip("\ufeff \t\r\n").startswith(("---", "+++")):
            return
        below = read_block(text[start : start + MAX_FRONTMATTER_CHARS])
        yield start, below
        if not below.present:
            return
        start += below.body


def entry_spans(source: str) -> list[tuple[str, int, int]]:
    """Each top-level key of a block, with where its value starts and its entry ends."""
    entries = list(_ENTRY.finditer(source))
    ends = [entry.start() for entry in entries[1:]] + [len(source)]
    return [(e["key"].lower(), e.end(), end) for e, end in zip(entries, ends, strict=False)]


def _only_entries(source: str) -> bool:
    return all(
        line[:1] in " \t-" or line.startswith("# ") or _ONE_WORD_KEY.match(line)
        for line in source.splitlines()
    )


def _parse_yaml(source: str) -> Fields | None:
    """Flatten a YAML mapping to lists of text. Events are used, so aliases never expand."""
    fields: Fields = {}
    values: list[str] | None = None
    depth = 0
    try:
        for event in yaml.parse(source, EventLoader):
            if isinstance(event, yaml.CollectionStartEvent):
                depth += 1
                if depth > _MAX_DEPTH or (depth == 1 and type(event) is yaml.SequenceStartEvent):
                    return None
                continue
            if isinstance(event, yaml.CollectionEndEvent):
                depth -= 1
            elif isinstance(event, yaml.ScalarEvent):
                if values is None:
                    if depth != 1:
                        return None
                    values = fields.setdefault(event.value.lower(), [])
                    continue
                if event.value.strip() and (event.style or event.value not in ("null", "~")):
                    values.append(event.value.strip())
            if depth == 1:
                values = None
    except (yaml.YAMLError, UnicodeError):
        return None
    return fields


def _parse_entries(source: str) -> Fields:
    """Read a block that is not YAML as a whole, key by key."""
    fields: Fields = {}
    for key, start, end in entry_spans(source):
        value = source[start:end]
        parsed = _parse_yaml(f"key: {value}".replace("\t", "  "))
        values = parsed["key"] if parsed and len(parsed) == 1 else [_as_text(value.strip())]
        fields.setdefault(key, []).extend(values)
    return fields


def _as_text(value: str) -> str:
    if value.startswith('"'):
        try:  # JSON joins the escaped surrogate pairs that YAML rejects
            return _SURROGATES.sub("\ufffd", json.loads(value, strict=False))
        except ValueError:
            return value.removeprefix('"').removesuffix('"')
    return value
