"""Summaries that a model wrote, as they are stored in the vault: a file for each page and lens."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Literal
from unicodedata import normalize

import msgspec
from msgspec import Struct

from whywiki.config import Project
from whywiki.errors import SkipFile
from whywiki.files import write_atomically
from whywiki.model import Skip

FOLDER = "_generated/summaries"
VERSION = 1
MAX_BYTES = 1_000_000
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


class _Versioned(Struct):
    version: int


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
        except (SkipFile, OSError, msgspec.DecodeError, RecursionError) as error:
            yield path, Skip(path, str(error), broken=True)


def write_summary(project: Project, path: str, summary: Summary) -> None:
    file = project.vault / path
    file.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(file, msgspec.json.format(msgspec.json.encode(summary)) + b"\n")


def _read(file: Path, project: Project) -> Summary:
    # Most wikis have no summaries, and a query is spared these.
    from whywiki.vault.note import read_text
    from whywiki.vault.privacy.masking import masker_of

    if file.is_symlink() or not file.is_file() or file.stat().st_size > MAX_BYTES:
        raise SkipFile(f"not a regular file of at most {MAX_BYTES // 10**6} MB")
    text = read_text(file).lstrip("\ufeff")
    if (version := msgspec.json.decode(text, type=_Versioned).version) != VERSION:
        raise SkipFile(f"its format is version {version}, and this whywiki reads {VERSION}")
    summary = msgspec.json.decode(text, type=Summary)
    mask = masker_of(project.settings)
    summary.written_by_model = mask(summary.written_by_model)
    summary.sentences = [Sentence(mask(s.text), s.cites) for s in summary.sentences]
    # The sources stay as written: one that is masked in its record now must not match it.
    return summary
