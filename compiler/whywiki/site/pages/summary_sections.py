"""A model's article as the first section of its page: marked, and linked to its sources."""

from collections.abc import Container, Iterator

from whywiki.knowledge.articles.entries import decision_mark
from whywiki.knowledge.graph import Graph
from whywiki.locales import Labels
from whywiki.site.pages.page import Fact, Item, Link, Section
from whywiki.vault.articles import Article, ArticleSentence, Heading, Source
from whywiki.vault.privacy.masking import Masker


class ArticleSections:
    def __init__(self, graph: Graph, labels: Labels, mask: Masker) -> None:
        self._graph, self._labels, self._mask = graph, labels, mask
        self._decisions = {decision_mark(s): d for d in graph.decisions for s in d.sources}
        self._topics = {topic.url for topic in graph.topics}

    def section(self, article: Article, *, is_stale: bool) -> Section:
        """Lay an article out as prose. Its first item says who wrote it."""
        labels = self._labels
        turns = dict.fromkeys(map(self._url, article.cited_sources))
        marks = {url: Link(f"[{number}]", url) for number, url in enumerate(turns, 1)}
        remarks: list[Fact] = [labels["prose:by"].format(article.written_by_model)]
        remarks += [labels["prose:outdated"]] if is_stale else []
        items = [Item(Link("", ""), remarks), *self._sentences(article, marks)]
        quotations = []
        for source in article.cited_sources:
            record, url = self._graph.by_id[source.record], self._url(source)
            quotation = Link(self._mask(source.text), url)
            quotations.append(Item(Link(record.title, record.url), [marks[url].text], quotation))
        fold = Section("", labels["prose:quotations"], "quotes", quotations)
        first = article.paragraphs[0].heading if article.paragraphs else ""
        if first in ("why", "work"):
            return Section(f"summary-{first}", labels[f"prose:{first}"], "prose", items, [fold])
        return Section("article", labels["prose:article"], "prose", items, [fold])

    def still_true(self, article: Article, headings: Container[Heading]) -> Iterator[str]:
        """Yield the sentences under these headings, but none on a decision since replaced."""
        for paragraph in article.paragraphs:
            for sentence in paragraph.sentences if paragraph.heading in headings else ():
                if not any(self._overtaken(article.sources_of(sentence))):
                    yield sentence.text

    def _sentences(self, article: Article, marks: dict[str, Link]) -> Iterator[Item]:
        heading = article.paragraphs[0].heading if article.paragraphs else ""
        for paragraph in article.paragraphs:
            is_new = paragraph.heading != heading
            heading = paragraph.heading
            opens: str | None = self._labels.get(f"prose:{heading}", "") if is_new else ""
            for sentence in paragraph.sentences:
                sources = article.sources_of(sentence)
                facts = [*dict.fromkeys(marks[self._url(source)] for source in sources)]
                facts += dict.fromkeys(self._overtaken(sources))
                links = list(self._links(sentence))
                yield Item(Link(sentence.text, ""), facts, opens=opens, links=links)
                opens = None

    def _overtaken(self, sources: list[Source]) -> Iterator[Link]:
        """Flag a sentence on a decision that stood when it was written, and no longer does."""
        for source in sources:
            decision = self._decisions.get(source.decision)
            if decision and decision.status == "superseded" and not source.was_replaced:
                yield Link(self._labels["status:superseded"], decision.url, "superseded")

    def _links(self, sentence: ArticleSentence) -> Iterator[Link]:
        """A stored file names only pages of this wiki, and one that is gone leaves plain words."""
        for mention in sentence.links:
            if mention.page in self._topics:
                yield Link(mention.text, mention.page)
            elif decision := self._decisions.get(mention.decision):
                yield Link(mention.text, decision.url)

    def _url(self, source: Source) -> str:
        return f"{self._graph.by_id[source.record].url}#{source.anchor}"
