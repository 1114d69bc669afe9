"""The stored articles and summaries that one view of a wiki may show."""

from __future__ import annotations

from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import normalize

from msgspec.structs import replace

from whywiki.knowledge.articles.subjects import Subjects
from whywiki.knowledge.articles.validity import Validity
from whywiki.locales import labels_for
from whywiki.model import Skip
from whywiki.site.pages.page import Page
from whywiki.site.pages.summary_sections import ArticleSections
from whywiki.vault.articles import Article, ArticleFile, ArticleParagraph, ArticleSentence
from whywiki.vault.privacy.masking import masker_of
from whywiki.vault.summaries import LENSES, Lens, Summary, summary_path

if TYPE_CHECKING:
    from whywiki.wiki import Wiki


class Shown(NamedTuple):
    """An article whose sources all stand, masked and with this wiki's record ids."""

    article: Article
    path: str
    is_stale: bool


class Articles:
    def __init__(self, wiki: Wiki) -> None:
        self._wiki, self._whole = wiki, wiki.whole
        self.at = cache(self._at)
        self._files: dict[str, list[ArticleFile]] = {}
        for file in sorted(wiki.article_files, key=lambda file: file.export):
            self._files.setdefault(file.page, []).append(file)

    @cached_property
    def subjects(self) -> Subjects:
        return Subjects(self._wiki.graph, self._wiki.project.settings)

    def all(self) -> dict[str, Shown]:
        """Return every article that may be shown, by its page's URL."""
        return {url: shown for url in sorted(self._files) if (shown := self.at(url))}

    def own_file(self, url: str) -> ArticleFile | None:
        """Return the file that `distill` would write over."""
        return next((file for file in self._files.get(url, ()) if not file.export), None)

    def _summary(self, url: str, lens: Lens) -> Shown | None:
        """Return a page's short summary, in the form of an article."""
        path = summary_path(url, lens)
        summary = self._wiki.summaries.get(path)
        if not (isinstance(summary, Summary) and summary.sentences):
            return None
        if not self._standing.holds(article := summary.as_article(lens)):
            return None
        subject = (self._whole.articles if self._whole else self).subjects.at(url)
        is_stale = not (subject and summary.is_from(subject.quotations(lens)))
        return Shown(self._masked(article), path, is_stale)

    def on_page(self, page: Page) -> Page:
        """Put a page's article, or else its summaries, before its other sections."""
        article = self.at(page.url)
        leading = [article] if article else [self._summary(page.url, lens) for lens in LENSES]
        sections = [self.sections.section(s.article, is_stale=s.is_stale) for s in leading if s]
        return replace(page, sections=[*sections, *page.sections]) if sections else page

    @cached_property
    def sections(self) -> ArticleSections:
        project = self._wiki.project
        labels, mask = labels_for(project.language), masker_of(project.settings)
        return ArticleSections(self._wiki.graph, labels, mask)

    def _at(self, url: str) -> Shown | None:
        """One that is up to date comes first, then the vault's own, then the best informed."""
        digest = self.subjects.digest_at(url) if url in self._files else None
        if not digest:
            return None
        if self._whole:
            shown = self._whole.articles.at(url)
            return shown and shown._replace(article=self._cited_only(shown.article))
        found = []
        for file in self._files[url]:
            if not isinstance(file.article, Skip):
                article = self._with_own_ids(file.article, file.export)
                if self._standing.holds(article):
                    is_stale = article.inputs != digest
                    rank = (is_stale, bool(file.export), -len(article.records))
                    found.append((rank, Shown(self._masked(article), file.path, is_stale)))
        return min(found, key=lambda pair: pair[0])[1] if found else None

    @cached_property
    def _standing(self) -> Validity:
        return Validity(self._wiki.graph, self._wiki.load)

    @cached_property
    def _ids_by_path(self) -> dict[str, str]:
        return {normalize("NFC", record.path): record.id for record in self._wiki.records}

    def _with_own_ids(self, article: Article, export: str) -> Article:
        """An exported note may have another id here than in the vault that it came from."""
        if not article.notes:
            return article

        def own(record: str) -> str:
            path = normalize("NFC", export + article.notes.get(record, ""))
            return self._ids_by_path.get(path, record)

        return replace(
            article,
            sources=[replace(source, record=own(source.record)) for source in article.sources],
            other_records=list(map(own, article.other_records)),
            notes={},
        )

    def _masked(self, article: Article) -> Article:
        mask = masker_of(self._wiki.project.settings)

        def masked(sentence: ArticleSentence) -> ArticleSentence:
            text = mask(sentence.text)
            # The address of a topic that is gone would still name it.
            links = (one for one in sentence.links if one.decision or self.subjects.at(one.page))
            return ArticleSentence(text, sentence.cites, [one for one in links if one.text in text])

        paragraphs = [
            ArticleParagraph(p.heading, [*map(masked, p.sentences)]) for p in article.paragraphs
        ]
        name = mask(article.written_by_model)
        return replace(article, written_by_model=name, paragraphs=paragraphs)

    def _cited_only(self, article: Article) -> Article:
        """Keep the words of the cited sources alone, and no title that no page shows."""
        numbers = {old: new for new, old in enumerate(article.cited, 1)}
        paragraphs = [
            ArticleParagraph(
                paragraph.heading,
                [replace(s, cites=[numbers[n] for n in s.cites]) for s in paragraph.sentences],
            )
            for paragraph in article.paragraphs
        ]
        return replace(
            article,
            paragraphs=paragraphs,
            sources=[replace(source, title="") for source in article.cited_sources],
            other_records=sorted(article.records & self._wiki.by_id.keys()),
            other_decisions=sorted(article.decisions),
        )
