"""What Claude.ai writes beside a reply: artifacts and files, as each edit leaves them."""

import re

from msgspec.structs import replace

from whywiki.sources.documents import Document, from_file, titled
from whywiki.sources.log import Entry
from whywiki.sources.values import blocks, text_of
from whywiki.vault.speech.inline import web_link
from whywiki.vault.speech.material import ARTIFACT, DOCUMENT, DOCUMENT_EDIT

# Neither runs past the next opening tag, so a tag left open costs only its own stretch.
_THINKING = re.compile(r"<antThinking>(?:(?!<antThinking>).)*?</antThinking>\s*", re.S)
_ARTIFACT = re.compile(r"<antArtifact\b([^<>]*)>((?:(?!<antArtifact\b).)*?)</antArtifact>", re.S)
_ATTRIBUTE = re.compile(r'\b(\w+)="([^"]*)"')


class Documents:
    """The artifacts and files of one conversation, as they stand after the calls read so far."""

    def __init__(self) -> None:
        self._held: dict[str, Document] = {}

    def read(self, tool: object, given: Entry) -> tuple[str, str, str] | None:
        """Return the name, text and label of what a call wrote, or None for any other call."""
        if tool == "artifacts":
            name, label, content = str(given.get("id")), ARTIFACT, given.get("content")
            blank = _artifact(given, "")
        elif tool in ("create_file", "str_replace"):
            name, label, content = str(given.get("path")), DOCUMENT, given.get("file_text")
            blank = from_file(given.get("path"))
        else:
            return None
        # An edit or a rewrite need not repeat the title and the type.
        is_new = name not in self._held or bool(content and given.get("type"))
        document = self._held[name] = blank if is_new else self._held[name]
        if isinstance(content, str) and content:
            document.content = content
            cited = with_citations(content, given.get("md_citations"))
            return name, replace(document, content=cited).shown(), label
        old, new = text_of(given.get("old_str")), text_of(given.get("new_str"))
        if old and old in document.content:
            document.content = document.content.replace(old, new, 1)
            return name, document.shown(), label
        return (name, replace(document, content=new).shown(), DOCUMENT_EDIT) if new else None


def with_citations(text: str, citations: object) -> str:
    """Put a link to each source after the words that cite it."""
    links: dict[int, dict[str, None]] = {}
    for citation in blocks(citations):
        address = citation.get("url") or (citation.get("details") or {}).get("url")
        end = citation.get("end_index")
        end = end if isinstance(end, int) and 0 < end < len(text) else len(text.rstrip())
        if link := web_link(citation.get("title"), address):
            links.setdefault(end, {})[link] = None
    pieces, position = [], 0
    for end in sorted(links):
        pieces.append(f"{text[position:end]} ({', '.join(links[end])})")
        position = end
    return "".join(pieces) + text[position:]


def without_tags(text: str) -> str:
    """Unwrap the artifacts that older exports hold within a reply, and drop its reasoning."""
    text = _THINKING.sub("", text)
    return _ARTIFACT.sub(
        lambda tag: _artifact(dict(_ATTRIBUTE.findall(tag[1])), tag[2]).shown(), text
    )


def _artifact(attributes: Entry, content: str) -> Document:
    is_prose = attributes.get("type") == "text/markdown"
    language = None if is_prose else str(attributes.get("language") or "")
    return titled(attributes.get("title") or ARTIFACT, content, language)
