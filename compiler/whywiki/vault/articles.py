"""Articles that a model wrote, as the vault and its exports store them: a file for each page.

Unknown keys are ignored, so a new key needs no new version.
"""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Literal, NamedTuple
from unicodedata import normalize

from msgspec import Struct

from whywiki.config import Project
from whywiki.errors import SkipFile
from whywiki.model import Skip
from whywiki.vault.generated import read_generated
from whywiki.vault.scan import stamp_of

FOLDER = "_generated/articles"
VERSION = 1
_PATH = re.compile(rf"(.*/)?{FOLDER}/((?:topics|projects|timeline)/[^./][^/]*)\.json", re.S)

# The lead has no heading. `why` and `work` are the two kinds of short summary.
Heading = Literal["lead", "now", "history", "decided", "results", "rejected", "open", "why", "work"]


class Source(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A record's words that the model was given."""

    record: str
    anchor: str
    role: str  # what the model was told they are, such as "its reason"
    text: str
    decision: str = ""  # the mark of the decision that they belong to
    was_replaced: bool = False  # that decision, already when the model was given them
    title: str = ""  # of that decision or their episode, if a model's reading gave it


class Mention(Struct, omit_defaults=True):
    """Words of a sentence that link to a topic's page, or to a decision by its mark."""

    text: str
    page: str = ""
    decision: str = ""


class ArticleSentence(Struct, omit_defaults=True):
    text: str
    cites: list[int]  # sources, counted from 1
    links: list[Mention] = []


class ArticleParagraph(Struct):
    heading: Heading
    sentences: list[ArticleSentence]


class Article(Struct, kw_only=True, omit_defaults=True):
    version: int
    written_by_model: str
    language: str = ""
    is_language_chosen: bool = False  # by the user, so that a rewrite keeps it
    inputs: str = ""  # a digest of all that its page had to say
    paragraphs: list[ArticleParagraph]
    sources: list[Source]
    # What else may have shaped it, such as the sources of the shorter periods' articles.
    other_records: list[str] = []
    other_decisions: list[str] = []
    notes: dict[str, str] = {}  # in an export, the file of each record

    def __post_init__(self) -> None:
        numbers = set(range(1, len(self.sources) + 1))
        if not all(s.cites and numbers.issuperset(s.cites) for s in self.sentences):
            raise ValueError("a sentence cites no source, or one that is not there")

    @property
    def sentences(self) -> list[ArticleSentence]:
        return [sentence for paragraph in self.paragraphs for sentence in paragraph.sentences]

    def sources_of(self, sentence: ArticleSentence) -> list[Source]:
        """Return the sources that one of its sentences cites."""
        return [self.sources[number - 1] for number in sentence.cites]

    @property
    def cited(self) -> list[int]:
        """The numbers of the sources that are cited, as a reader meets them."""
        return list(dict.fromkeys(n for sentence in self.sentences for n in sentence.cites))

    @property
    def cited_sources(self) -> list[Source]:
        return [self.sources[number - 1] for number in self.cited]

    @property
    def records(self) -> set[str]:
        """The id of every record that it drew on."""
        return {source.record for source in self.sources}.union(self.other_records)

    @property
    def decisions(self) -> set[str]:
        """The mark of every decision that it drew on."""
        return {source.decision for source in self.sources}.union(self.other_decisions) - {""}


class ArticleFile(NamedTuple):
    path: str
    export: str  # the folder of the export that brought it, or nothing for the vault's own
    page: str  # its URL
    article: Article | Skip


def article_path(page: str) -> str:
    """Return where a vault or an export keeps the article of the page with this URL."""
    return f"{FOLDER}/{page.rstrip('/')}.json"


def article_paths(skips: Iterable[Skip]) -> list[str]:
    """List the vault's articles, which a scan counts among the generated files."""
    return [skip.path for skip in skips if FOLDER in skip.path and _PATH.fullmatch(skip.path)]


def article_stamps(project: Project, skips: Iterable[Skip]) -> list[object]:
    """Return what changes with any article, without reading one."""
    stamps: list[object] = []
    for path in article_paths(skips):
        with suppress(OSError):  # it was deleted just now
            status = os.lstat(project.vault / path)
            stamps.append((path, status.st_size, stamp_of(status)))
    return stamps


def read_articles(project: Project, skips: Iterable[Skip]) -> Iterator[ArticleFile]:
    """Yield each article as it is written, or why it cannot be read."""
    for path in article_paths(skips):
        export, _, name = path.removesuffix(".json").rpartition(f"{FOLDER}/")
        article: Article | Skip
        try:
            article = read_generated(project.vault / path, Article, VERSION)
        except SkipFile as error:
            article = Skip(path, str(error), broken=True)
        yield ArticleFile(path, export, f"{normalize('NFC', name)}/", article)
