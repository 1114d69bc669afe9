"""Checks on what a model wrote and found."""

from collections.abc import Iterator

from whywiki.lint.examined import ExaminedWiki
from whywiki.lint.fault import Fault
from whywiki.model import Skip


def stale_articles(subject: ExaminedWiki) -> Iterator[Fault]:
    """Find articles whose inputs have changed, and the vault's own that can no longer be shown."""
    wiki = subject.wiki
    for file in wiki.article_files:
        shown = wiki.articles.at(file.page)
        if shown and shown.is_stale and shown.path == file.path:
            yield Fault("stale article", file.path, 1, (file.page,), file.page)
        elif not (shown or file.export or isinstance(file.article, Skip)):
            yield Fault("hidden article", file.path, 1, (file.page,))


def contradictions(subject: ExaminedWiki) -> Iterator[Fault]:
    """Find two standing decisions of which the later may have replaced the earlier."""
    for earlier in subject.wiki.graph.decisions:
        for later in earlier.may_be_replaced_by:
            if {earlier.status, later.status} <= {"accepted", "rejected"}:
                titles = (earlier.title, later.title)
                yield Fault("contradiction", earlier.record.path, 1, titles, earlier.url)
