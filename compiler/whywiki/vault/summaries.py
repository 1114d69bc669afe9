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
from whywiki.vault.generated import read_generated, write_generated

FOLDER = "_generated/summaries"
VERSION = 1
# A line of every prompt. An agent that answers one logs a session, which must not become a record.
PROMPT_MARK = "[whywiki distill: a request for a summary, not a session to record]"
# The roles of sources that a careless summary turns into the choice.
NOT_CHOSEN, DECIDED_AGAINST = "not chosen", "decision against"

Lens = Literal["why", "work"]
LENSES: tuple[Lens, ...] = ("why", "work")


class Source(Struct, frozen=True):
    """A quotation that the model was given."""

    url: str  # of its turn
    role: str  # what the model was told it is, such as "reason"
    text: str
    digest: str = ""  # of the record, as far as that turn


class Sentence(Struct):
    text: str
    cites: list[int]  # sources, counted from 1


class Summary(Struct, kw_only=True):
    version: int = VERSION
    written_by_model: str
    sentences: list[Sentence]
    sources: list[Source]

    def __post_init__(self) -> None:
        numbers = set(range(1, len(self.sources) + 1))
        if not all(s.cites and numbers.issuperset(s.cites) for s in self.sentences):
            raise ValueError("a sentence cites no source, or one that is not there")


def is_summary_request(prompts: Iterable[str]) -> bool:
    """Whether a session with these prompts is only ours. One that a person went on with is not."""
    own = [f"\n{PROMPT_MARK}\n" in f"\n{prompt}" for prompt in islice(prompts, 2)]
    return own == [True]


def summary_path(url: str, lens: Lens) -> str:
    """Return the path in the vault of a page's summary."""
    return f"{FOLDER}/{url.rstrip('/')}.{lens}.json"


def summary_files(project: Project) -> list[Path]:
    return sorted((project.vault / FOLDER).glob("*/[!.]*.json"))


def read_summaries(project: Project) -> Iterator[tuple[str, Summary | Skip]]:
    """By path, each summary, masked, or why it cannot be read."""
    for file in summary_files(project):
        path = normalize("NFC", f"{FOLDER}/{file.parent.name}/{file.name}")
        try:
            yield path, _read(file, project)
        except SkipFile as error:
            yield path, Skip(path, str(error), broken=True)


def write_summary(project: Project, path: str, summary: Summary) -> None:
    write_generated(project.vault / path, summary)


def _read(file: Path, project: Project) -> Summary:
    # Most wikis have no summaries, and a query is spared this.
    from whywiki.vault.privacy.masking import masker_of

    summary = read_generated(file, Summary, VERSION)
    mask = masker_of(project.settings)
    summary.written_by_model = mask(summary.written_by_model)
    summary.sentences = [Sentence(mask(s.text), s.cites) for s in summary.sentences]
    # The sources stay as written: one that is masked in its record now must not match it.
    return summary
