"""Summaries that a model wrote, as they are stored in the vault: a file for each page and lens."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Literal
from unicodedata import normalize

from msgspec import Struct

from whywiki.config import Project
from whywiki.errors import SkipFile
from whywiki.model import Skip
from whywiki.vault.articles import Article, ArticleParagraph, ArticleSentence, Source
from whywiki.vault.generated import read_generated, write_generated

FOLDER = "_generated/summaries"
VERSION = 1
# A line of every prompt. An agent that answers one logs a session, which must not become a record.
PROMPT_MARK = "[whywiki distill: a request for a summary, not a session to record]"

Lens = Literal["why", "work"]
LENSES: tuple[Lens, ...] = ("why", "work")


class Quotation(Struct, frozen=True):
    """A source, as a summary's file has it."""

    url: str  # of its turn
    role: str
    text: str

    @classmethod
    def of(cls, source: Source) -> "Quotation":
        return cls(f"records/{source.record}/#{source.anchor}", source.role, source.text)

    def as_source(self) -> Source:
        record, _, anchor = self.url.removeprefix("records/").partition("/#")
        return Source(record=record, anchor=anchor, role=self.role, text=self.text)


class Summary(Struct, kw_only=True):
    version: int = VERSION
    written_by_model: str
    sentences: list[ArticleSentence]
    sources: list[Quotation]

    def __post_init__(self) -> None:
        self.as_article("why")  # which checks the citations

    def as_article(self, lens: Lens) -> Article:
        """Return it as an article of one paragraph."""
        return Article(
            version=VERSION,
            written_by_model=self.written_by_model,
            paragraphs=[ArticleParagraph(lens, self.sentences)],
            sources=[quotation.as_source() for quotation in self.sources],
        )

    def is_from(self, sources: Iterable[Source]) -> bool:
        """Tell whether it was written from just these."""
        return set(self.sources) == set(map(Quotation.of, sources))


def is_summary_request(prompts: Iterable[str]) -> bool:
    """Whether a session with these prompts is only ours. One that a person went on with is not."""
    own = [f"\n{PROMPT_MARK}\n" in f"\n{prompt}" for prompt in islice(prompts, 2)]
    return own == [True]


def summary_path(url: str, lens: Lens) -> str:
    """Return the path in the vault of a page's summary."""
    return f"{FOLDER}/{url.rstrip('/')}.{lens}.json"


def topic_of(path: str) -> str | None:
    """Return the name that a summary's path gives its topic, unless it is on another page."""
    folder, _, name = path.rpartition("/")
    return name.partition(".")[0] if folder == f"{FOLDER}/topics" else None


def summary_files(project: Project) -> list[Path]:
    return sorted((project.vault / FOLDER).glob("*/[!.]*.json"))


def read_summaries(project: Project) -> Iterator[tuple[str, Summary | Skip]]:
    """By path, each summary, or why it cannot be read."""
    for file in summary_files(project):
        path = normalize("NFC", f"{FOLDER}/{file.parent.name}/{file.name}")
        try:
            yield path, read_generated(file, Summary, VERSION)
        except SkipFile as error:
            yield path, Skip(path, str(error), broken=True)


def write_summary(project: Project, path: str, summary: Summary) -> None:
    write_generated(project.vault / path, summary)
