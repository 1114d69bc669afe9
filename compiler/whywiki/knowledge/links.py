"""Links between notes, resolved as Obsidian resolves them."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import unquote

from whywiki.model import Record
from whywiki.text.code import blank_code

WIKILINK = re.compile(r"\[\[([^\[\]|\n]+?)(?:\\?\|([^\[\]\n]*))?\]\]")
_RELATIVE_LINK = re.compile(r"\]\((?![a-zA-Z]+:)<?([^()<>\n]+)>?\)")


def link_targets(record: Record) -> list[str]:
    """What a record's prose, properties and pictures link to. A transcript's `[[ -f ]]` is none."""
    prose = [blank_code(turn.text) for turn in record.turns if turn.role == "note"]
    text = "\n".join([*prose, *(v for values in record.properties.values() for v in values)])
    targets = [link[1] for link in WIKILINK.finditer(text)]
    targets += [name for turn in record.turns for name in turn.pictures]
    return list(dict.fromkeys(targets + [unquote(path) for path in _RELATIVE_LINK.findall(text)]))


class Resolver:
    """Finds the file that a link means, among `paths`."""

    def __init__(self, paths: Iterable[str], aliases: Iterable[tuple[str, str]] = ()) -> None:
        self._by_name: defaultdict[str, list[str]] = defaultdict(list)
        for path in sorted(paths, key=lambda path: (path.count("/"), path)):
            self._by_name[posixpath.basename(_key(path))].append(path)
        self._aliases = {_key(alias): path for alias, path in aliases}

    def resolve(self, target: str, origin: str) -> tuple[str | None, str]:
        """Return the path, if there is one, and the heading or `^block` named after `#`."""
        if whole := self._find(target, origin):  # names cut from prompts can hold a `#`
            return whole, ""
        name, *parts = target.split("#")
        found = self._find(name, origin) if name.strip() else origin
        return found, parts[-1].strip() if parts else ""

    def _find(self, name: str, origin: str) -> str | None:
        key = _key(name.strip())
        candidates = self._by_name.get(posixpath.basename(key), [])
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(_key(origin)), key))
        near = (path for path in candidates if _key(path) == beside)
        anywhere = (path for path in candidates if f"/{_key(path)}".endswith(f"/{key.lstrip('/')}"))

        def nearness(path: str) -> tuple[bool, int]:
            """Rank a file by the folders that it shares with the note: `[[todo]]` is one's own."""
            shared = posixpath.commonpath([path, origin]) if origin else ""
            return _key(path) == key.lstrip("/"), shared.count("/") + bool(shared)

        found = next(near, None) or max(anywhere, key=nearness, default=None)
        return found or self._aliases.get(key)


def _key(path: str) -> str:
    return unicodedata.normalize("NFC", path).casefold().removesuffix(".md")
