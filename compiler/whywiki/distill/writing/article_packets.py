"""Which articles are due, and storing one."""

from collections.abc import Iterator, Set

import msgspec
from msgspec import Struct

from whywiki.distill.packets import Outdated, Packet, Scope
from whywiki.distill.writing.answer import ArticleDraft
from whywiki.distill.writing.prompt import prompt_for
from whywiki.distill.writing.sheet import ArticleSheet, sheet_for
from whywiki.knowledge.articles.subjects import Subject
from whywiki.knowledge.timeline import LEVELS
from whywiki.model import Skip
from whywiki.vault.articles import VERSION, Article, article_path
from whywiki.vault.generated import write_generated
from whywiki.vault.privacy.masking import masker_of
from whywiki.wiki import Wiki

_TOKENS_OF_INSTRUCTIONS = 1000
_SHARE_OF_LINES = 0.85  # of the rest. The last article gets what is left


class _Memo(Struct):
    page: str
    language: str
    is_language_chosen: bool
    size: int
    sheet: str  # its digest


class ArticlePackets:
    name = "article"

    def due(self, wiki: Wiki, scope: Scope, taken: Set[str]) -> Iterator[Packet]:
        """Yield projects, then topics, then periods from the shortest up."""
        articles = wiki.articles
        for subject in _wanted(wiki, scope):
            if subject.url in taken or not _is_in_scope(subject, scope):
                continue
            if not (scope.is_forced or _is_due(subject, wiki, scope)) or _is_damaged(subject, wiki):
                continue
            awaited = (p for p in articles.subjects.within(subject) if p.url in taken)
            if not any(_is_due(period, wiki, scope) for period in awaited):
                yield self._packet(subject, wiki, scope)

    def accept(self, wiki: Wiki, memo: str, answer: str, writer: str) -> str:
        """Check the answer against the same lines that the packet held, and store it."""
        asked = msgspec.json.decode(memo, type=_Memo)
        subject = wiki.articles.subjects.at(asked.page)
        sheet = _sheet(subject, wiki, asked.size) if subject else None
        if not sheet or sheet.digest != asked.sheet or _is_damaged(sheet.subject, wiki):
            raise Outdated("What this article is written from has since been changed or withheld.")
        draft = ArticleDraft(sheet)
        paragraphs = draft.read(masker_of(wiki.project.settings)(answer))
        article = Article(
            version=VERSION,
            written_by_model=writer,
            language=asked.language,
            is_language_chosen=asked.is_language_chosen,
            inputs=sheet.subject.digest,
            paragraphs=paragraphs,
            sources=draft.sources,
            other_records=sorted({key for one in sheet.shorter for key in one.records}),
            other_decisions=sorted({mark for one in sheet.shorter for mark in one.decisions}),
        )
        write_generated(wiki.project.vault / article_path(asked.page), article)
        return f"sentences: {len(article.sentences)}"

    def _packet(self, subject: Subject, wiki: Wiki, scope: Scope) -> Packet:
        sheet, shown = _sheet(subject, wiki, scope.size), wiki.articles.at(subject.url)
        chosen = _chosen_language(subject, wiki, scope)
        language = chosen or wiki.project.language
        memo = _Memo(subject.url, language, bool(chosen), scope.size, sheet.digest)
        projects = {entry.record.value("project") for entry in subject.entries}
        return Packet(
            kind=self.name,
            project=projects.pop() if len(projects) == 1 else None,
            subject=subject.url,
            claims=[subject.url],
            memo=msgspec.json.encode(memo).decode(),
            prompt=prompt_for(sheet, language, shown.article if shown else None, scope.size),
        )


def _wanted(wiki: Wiki, scope: Scope) -> Iterator[Subject]:
    """Yield the subjects that are asked for, have an article already, or are large enough."""
    subjects = wiki.articles.subjects
    named = subjects.named(scope.names)
    for kind in ("topic", *LEVELS):
        for subject in subjects.of_kind(kind):
            if scope.names_pages:
                is_wanted = kind in scope.every or subject in named
            else:
                has_one = wiki.articles.own_file(subject.url) is not None
                is_wanted = has_one or subjects.is_worth_an_article(subject)
            if is_wanted:
                yield subject


def _is_in_scope(subject: Subject, scope: Scope) -> bool:
    """Tell whether a run covers all of a subject's projects and days, or for a topic, any day."""
    if not all(scope.has_project(entry.record.value("project")) for entry in subject.entries):
        return False
    days = (scope.has_day(entry.day) for entry in subject.entries)
    return all(days) if subject.level else any(days)


def _is_due(subject: Subject, wiki: Wiki, scope: Scope) -> bool:
    shown = wiki.articles.at(subject.url)
    language = _chosen_language(subject, wiki, scope) or wiki.project.language
    return not shown or shown.is_stale or shown.article.language != language


def _is_damaged(subject: Subject, wiki: Wiki) -> bool:
    """Tell whether its file is unreadable. It may be a newer whywiki's, or hold someone's edits."""
    file = wiki.articles.own_file(subject.url)
    return bool(file and isinstance(file.article, Skip))


def _chosen_language(subject: Subject, wiki: Wiki, scope: Scope) -> str:
    file = wiki.articles.own_file(subject.url)
    last = file.article if file else None
    was_chosen = last.language if isinstance(last, Article) and last.is_language_chosen else ""
    return scope.language or was_chosen


def _sheet(subject: Subject, wiki: Wiki, size: int) -> ArticleSheet:
    room = int((size - _TOKENS_OF_INSTRUCTIONS) * _SHARE_OF_LINES)
    return sheet_for(subject, wiki.articles, room)
