"""ChatGPT's canvas: documents that one tool call creates and later ones edit."""

import json
import re

from whywiki.sources.documents import Document, titled
from whywiki.sources.log import Entry
from whywiki.sources.values import blocks, text_of, tidy
from whywiki.vault.speech.material import DOCUMENT, DOCUMENT_EDIT

_CREATE, _UPDATE, _COMMENT = (f"canmore.{verb}_textdoc" for verb in ("create", "update", "comment"))
_EVERYTHING = re.compile(r"(?:\(\?[ms]+\))?\^?(?:\.|\[\\s\\S\])[*+]\$?")
_ESCAPE = re.compile(r"\\(?:g<(\d+)>|(\d)|([\\nt]))")
_ESCAPED = {"\\": "\\", "n": "\n", "t": "\t"}


class Canvas:
    """The documents of one conversation, as they stand after the calls read so far."""

    def __init__(self) -> None:
        self._by_id: dict[object, Document] = {}
        self._current: Document | None = None

    def read(self, tool: str, arguments: str, answer: Entry) -> tuple[str, str] | None:
        """Return the text and label of what a call showed, or None if it showed nothing."""
        if tool not in (_CREATE, _UPDATE, _COMMENT):
            return None
        facts = (answer.get("metadata") or {}).get("canvas") or {}
        outcome = text_of((answer.get("content") or {}).get("parts"))
        if facts.get("is_failure") or outcome.startswith("Failed"):
            return None
        try:
            given = json.loads(arguments, strict=False)
        except ValueError:  # the reply was stopped half-way
            return arguments, DOCUMENT_EDIT
        if not isinstance(given, dict):
            return None
        if tool == _COMMENT:
            comments = (f"- {each.get('comment')}" for each in blocks(given.get("comments")))
            return "\n".join(comments), DOCUMENT_EDIT
        if tool == _CREATE:
            kind, _, language = str(given.get("type")).partition("/")
            title, content = given.get("name") or DOCUMENT, text_of(given.get("content"))
            self._current = titled(title, content, language if kind == "code" else None)
        elif identity := facts.get("textdoc_id"):
            self._current = self._by_id.get(identity, self._current)
        document = self._current = self._current or titled(DOCUMENT, "", None)
        self._by_id[facts.get("textdoc_id")] = document
        return _updated(document, blocks(given.get("updates")))


def _updated(document: Document, updates: list[Entry]) -> tuple[str, str]:
    for update in updates:
        document.content = _apply(update, document.content)
    if document.content:
        return document.shown(), DOCUMENT
    passages = "\n\n".join(text_of(update.get("replacement")) for update in updates)
    return Document(document.heading, passages, document.language).shown(), DOCUMENT_EDIT


def _apply(update: Entry, content: str) -> str:
    """Return the new content, or nothing if it cannot be known, as after a person's own edit."""
    pattern, replacement = text_of(update.get("pattern")), text_of(update.get("replacement"))
    if _EVERYTHING.fullmatch(pattern):
        return replacement
    import re2  # unlike `re`, it takes linear time whatever pattern the export holds

    options = re2.Options()
    options.log_errors, options.dot_nl = False, True

    def expanded(found: re.Match[str]) -> str:
        def meaning(escape: re.Match[str]) -> str:
            return _ESCAPED[escape[3]] if escape[3] else found[int(escape[1] or escape[2])] or ""

        return _ESCAPE.sub(meaning, replacement)

    try:
        compiled = re2.compile(pattern, options)
        edited, count = compiled.subn(expanded, tidy(content), 0 if update.get("multiple") else 1)
    except (re2.error, IndexError, UnicodeError):
        return ""
    return str(edited) if count and content else ""
