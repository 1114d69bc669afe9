"""Adding entries to `decisions.yml`, whose every other byte stays as its owner wrote it."""

import codecs
import stat
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import yaml

from whywiki.config import Project
from whywiki.config.yaml_limits import read_yaml_text
from whywiki.errors import WhywikiError
from whywiki.files import write_atomically
from whywiki.vault.curation import read_curation

_NEW_FILE_MODE = 0o644
_ONE_LINE = 1 << 30  # a width at which nothing is wrapped


def add_entry(project: Project, entry: Mapping[str, str]) -> None:
    """Put an entry after the last one, in the file's own indentation and line ends."""
    file = project.curation_file.resolve()  # a link stays a link
    while True:
        before = _content(file)
        read_curation(project)  # a slip is reported, and nothing is added to it
        text = _with_entry(read_yaml_text(file) if before else "", entry, file)
        mark = codecs.BOM_UTF8 if before.startswith(codecs.BOM_UTF8) else b""
        mode = stat.S_IMODE(file.stat().st_mode) if file.exists() else _NEW_FILE_MODE
        is_unchanged = partial(_holds, file, before)  # an editor may save it meanwhile
        if write_atomically(file, mark + text.encode(), mode=mode, only_if=is_unchanged):
            return


def _content(file: Path) -> bytes:
    return file.read_bytes() if file.exists() else b""


def _holds(file: Path, content: bytes) -> bool:
    return _content(file) == content


def _with_entry(text: str, entry: Mapping[str, str], file: Path) -> str:
    root = yaml.compose(text, yaml.BaseLoader)
    line = yaml.safe_dump(
        dict(entry), default_flow_style=True, allow_unicode=True, sort_keys=False, width=_ONE_LINE
    ).strip()
    if isinstance(root, yaml.SequenceNode) and root.flow_style:
        place = root.value[-1].end_mark.index if root.value else root.start_mark.index + 1
        added = f", {line}" if root.value else line
    else:
        newline = "\r\n" if "\r\n" in text else "\n"
        indent = " " * root.start_mark.column if isinstance(root, yaml.SequenceNode) else ""
        place = root.end_mark.index if root else len(text)
        opening = "" if place == 0 or text[place - 1] == "\n" else newline
        added = f"{opening}{indent}- {line[1:-1] if len(entry) == 1 else line}{newline}"
    changed = text[:place] + added + text[place:]
    if _items(changed) != [*(_items(text) or []), dict(entry)]:
        raise WhywikiError(f"{file}: its layout leaves no safe place. Add this by hand: - {line}")
    return changed


def _items(text: str) -> list[object] | None:
    try:
        return list(yaml.load(text, yaml.BaseLoader) or [])
    except yaml.YAMLError:
        return None
