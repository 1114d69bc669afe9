"""Which summaries are due, and writing one."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from whywiki.distill.models import Model, ask_patiently
from whywiki.distill.prompt import prompt_for
from whywiki.distill.vetting import Dropped, vet
from whywiki.errors import WhywikiError
from whywiki.knowledge.timeline import LEVELS, periods
from whywiki.knowledge.topics.names import topic_key
from whywiki.model import Skip
from whywiki.site.pages.page import Page
from whywiki.site.pages.summary_sources import Sources, are_same
from whywiki.vault.privacy.masking import masker_of
from whywiki.vault.summaries import (
    LENSES,
    Lens,
    Sentence,
    Source,
    Summary,
    summary_path,
    write_summary,
)
from whywiki.wiki import Wiki


class Job(NamedTuple):
    page: Page
    lens: Lens
    sources: list[Source]
    stored: Summary | Skip | None
    is_current: bool

    @property
    def path(self) -> str:
        return summary_path(self.page.url, self.lens)

    @property
    def has_summary(self) -> bool:
        """Whether sentences are stored for it, up to date or not."""
        return isinstance(self.stored, Summary) and bool(self.stored.sentences)

    @property
    def prompt(self) -> str:
        return prompt_for(self.page.title, self.lens, self.sources)


class Distiller:
    def __init__(self, wiki: Wiki) -> None:
        self._wiki, self._sources = wiki, Sources(wiki.graph, wiki.load)

    def jobs(self, names: Sequence[str], kinds: Sequence[str]) -> Iterator[Job]:
        """For the pages with these names, and for all of these kinds: `topic`, or a level."""
        graph, pages = self._wiki.graph, {page.url: page for page in self._wiki.pages}
        every = {"topic": [topic.url for topic in graph.topics]}
        every |= {level: [p.url for p in periods(graph.history, level)] for level in LEVELS}
        known = {key: topic.url for topic in graph.topics for key in (*topic.spellings, topic.key)}
        known |= {url.split("/")[1].lower(): url for urls in every.values() for url in urls}
        urls = [_find(name, known) for name in names] + [u for kind in kinds for u in every[kind]]
        for page in (pages[url] for url in dict.fromkeys(urls) if url in pages):
            for lens in LENSES:
                if sources := self._sources.of(page, lens):
                    stored = self._wiki.summaries.get(summary_path(page.url, lens))
                    is_same = isinstance(stored, Summary) and are_same(stored.sources, sources)
                    yield Job(page, lens, sources, stored, is_same)

    def run(
        self, job: Job, model: Model, tell: Callable[[str], None]
    ) -> tuple[list[Sentence], list[Dropped]]:
        """Ask for a summary, and store it. One of which nothing is left is stored too, so that it
        is not paid for again, but never in the place of one that says something."""
        sources = [replace(s, digest=self._sources.digest(s) or "") for s in job.sources]
        mask = masker_of(self._wiki.project.settings)
        sentences, dropped = vet(ask_patiently(model, job.prompt, tell), sources, mask)
        if sentences or not job.has_summary:
            summary = Summary(
                written_by_model=mask(model.name), sentences=sentences, sources=sources
            )
            write_summary(self._wiki.project, job.path, summary)
        return sentences, dropped


def _find(name: str, known: dict[str, str]) -> str:
    last = name.rstrip("/").rpartition("/")[2].lower()  # a page's URL will do
    if url := known.get(name.lower()) or known.get(topic_key(name)) or known.get(last):
        return url
    raise WhywikiError(
        f"No topic or period is called {name!r}. See `whywiki topics`, or write a period as "
        "2026-04, 2026-W15 or 2026-04-08."
    )
