"""A document that the assistant wrote or a person attached, as the text of a turn."""

from collections.abc import Iterable
from pathlib import PurePosixPath

from msgspec import Struct

from whywiki.sources.session import Session
from whywiki.vault.speech.inline import file_name
from whywiki.vault.speech.material import ATTACHMENT
from whywiki.vault.write import fenced

# An export holds the extracted text of the binary ones. Pasted text has no suffix.
_PROSE_SUFFIXES = ("", "md", "markdown", "txt", "text", "pdf", "doc", "docx", "odt", "rtf", "epub")


class Document(Struct):
    heading: str  # Markdown
    content: str = ""
    language: str | None = None  # of code; prose has None

    def shown(self) -> str:
        """Give the heading, then the whole content."""
        content = self.content.strip("\n")
        if content and self.language is not None:
            content = fenced(content, "".join(self.language.replace("`", "").split()))
        return f"{self.heading}\n\n{content}\n" if self.heading else content


def titled(title: object, content: str, language: str | None) -> Document:
    """Make a document that has a title."""
    return Document(f"**{' '.join(str(title).split())}**", content, language)


def from_file(path: object, content: str = "") -> Document:
    """Make a document of a file, which is code unless its name says that it is prose."""
    suffix = PurePosixPath(str(path or "")).suffix.lstrip(".").lower()
    language = None if suffix in _PROSE_SUFFIXES else suffix
    return Document(file_name(path) if path else "", content, language)


def attach(session: Session, paths: Iterable[object]) -> None:
    """Name the files that came with a prompt, where the log lacks their text."""
    session.say("user", ", ".join(file_name(path) for path in paths if path), ATTACHMENT)
