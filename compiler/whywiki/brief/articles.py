"""The lines of a brief that come from a model's articles."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from whywiki.brief.sheet import Line
from whywiki.locales import Labels
from whywiki.vault.articles import Heading
from whywiki.wiki import Wiki

_TOLD: tuple[Heading, ...] = ("lead", "now")


class Overview(Struct, array_like=True):
    """What a topic or a project is and how it stands, by its article."""

    name: str
    is_project: bool
    projects: Sequence[str | None]  # those that it drew on
    line: Line


def overviews_of(wiki: Wiki, labels: Labels) -> Iterator[Overview]:
    """Yield one for each topic and project that has an article."""
    for url, shown in wiki.articles.all().items() if wiki.article_files else ():
        subject = wiki.articles.subjects.at(url)
        words = " ".join(wiki.articles.sections.still_true(shown.article, _TOLD))
        if subject and subject.topic and words:
            mark = labels["brief:by_model_stale" if shown.is_stale else "brief:by_model"]
            line = Line(f"[{mark}] {subject.name}: {words}", url, url)
            projects = dict.fromkeys(entry.record.value("project") for entry in subject.entries)
            yield Overview(subject.name, subject.topic.is_project, list(projects), line)
