"""The numbered lines that an article is written from."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from whywiki.distill.vetting import Evidence
from whywiki.knowledge.articles.entries import ArticleEntry, decision_mark, weightiest_first
from whywiki.knowledge.articles.subjects import Subject
from whywiki.knowledge.graph import Graph
from whywiki.knowledge.topics.discovery import Topic
from whywiki.text.tokens import count_tokens
from whywiki.vault.articles import Article, Source
from whywiki.wiki.articles import Articles

_MAX_TOPICS = 20
_TOKENS_OF_A_HEADING = 25
_SHARE_OF_SHORTER_PERIODS = 0.7  # of the room, at most

Place = tuple[str, str, str]  # a record, a turn and words in it


class SourceLine(NamedTuple):
    """A quotation, or a sentence of a shorter period's article, which stands for its sources."""

    sources: list[Source]
    evidence: Evidence


@dataclass
class ArticleSheet:
    subject: Subject
    rows: list[str] = field(default_factory=list)
    lines: list[SourceLine] = field(default_factory=list)
    decisions: dict[str, str] = field(default_factory=dict)  # marks, by labels such as D1
    topics: dict[str, Topic] = field(default_factory=dict)  # by labels such as T1
    shorter: list[Article] = field(default_factory=list)

    @property
    def digest(self) -> str:
        said = [self.subject.digest, *self.rows, *(topic.url for topic in self.topics.values())]
        return hashlib.sha256("\n".join(said).encode()).hexdigest()

    def add(self, sources: list[Source], role: str, evidence: Evidence) -> None:
        self.lines.append(SourceLine(sources, evidence))
        self.rows.append(f"[{len(self.lines)}] ({role}) {evidence.text}")


def place_of(source: Source) -> Place:
    """Return what a source keeps when its decision is replaced or gets another title."""
    return source.record, source.anchor, source.text


def sheet_for(subject: Subject, articles: Articles, room: int) -> ArticleSheet:
    """Lay out the shorter periods' articles, and the weightiest entries that those do not cover."""
    sheet, graph = ArticleSheet(subject), articles.subjects.graph
    left = set(subject.entries)
    shorter = list(_shorter_articles(subject, articles))
    for period, article in sorted(shorter, key=lambda pair: pair[0].entries[0].moment):
        share = int(room * _SHARE_OF_SHORTER_PERIODS / len(shorter))
        if _add_article(sheet, period, article, share):
            left.difference_update(period.entries)
    room -= count_tokens("\n".join(sheet.rows))
    entries = _weightiest([entry for entry in subject.entries if entry in left], room)
    for entry in entries:
        if entry.decision:
            sheet.decisions[f"D{len(sheet.decisions) + 1}"] = decision_mark(entry.decision)
    labels = {mark: label for label, mark in sheet.decisions.items()}
    for entry in entries:
        sheet.rows.append(f"\n{_heading(entry, labels, subject)}")
        if entry.annotation:
            sheet.rows.append(f"A person's note, which outranks the lines: {entry.annotation}")
        context = "\n".join([entry.title, entry.annotation, entry.record.value("project") or ""])
        for source in entry.sources:
            evidence = Evidence(source.text, [source.role], context, [entry.day])
            sheet.add([source], source.role, evidence)
    topics = _topics_around(sheet, graph)
    sheet.topics = {f"T{number}": topic for number, topic in enumerate(topics, 1)}
    return sheet


def _shorter_articles(subject: Subject, articles: Articles) -> Iterator[tuple[Subject, Article]]:
    covered: set[ArticleEntry] = set()
    for period in articles.subjects.within(subject):
        shown = covered.isdisjoint(period.entries) and articles.at(period.url)
        if shown and not shown.is_stale:
            covered.update(period.entries)
            yield period, shown.article


def _add_article(sheet: ArticleSheet, period: Subject, article: Article, room: int) -> bool:
    """Add a shorter period's sentences as lines, and tell whether there were any.

    A week may straddle two months, so only sentences about the subject's own entries count.
    """
    own = {place_of(source): e for e in sheet.subject.entries for source in e.sources}
    added = False
    for paragraph in article.paragraphs:
        for sentence in paragraph.sentences:
            sources = article.sources_of(sentence)
            room -= count_tokens(sentence.text)
            if room < 0 or not all(place_of(source) in own for source in sources):
                continue
            if not added:
                sheet.rows.append(f"\nFrom the article on {period.name}")
                sheet.shorter.append(article)
                added = True
            entries = [own[place_of(source)] for source in sources]
            context = [source.text for source in sources] + [entry.title for entry in entries]
            roles, days = [source.role for source in sources], [entry.day for entry in entries]
            evidence = Evidence(sentence.text, roles, "\n".join(context), days)
            sheet.add(sources, f"{paragraph.heading}: {'; '.join(dict.fromkeys(roles))}", evidence)
    return added


def _weightiest(entries: list[ArticleEntry], room: int) -> list[ArticleEntry]:
    """Return as many as fit, in their own order."""
    kept: set[ArticleEntry] = set()
    for entry in weightiest_first(entries):
        words = " ".join([entry.title, *(f"[1] ({s.role}) {s.text}" for s in entry.sources)])
        cost = count_tokens(words) + _TOKENS_OF_A_HEADING
        if cost <= room or not kept:
            kept.add(entry)
            room -= cost
    return [entry for entry in entries if entry in kept]


def _heading(entry: ArticleEntry, labels: dict[str, str], subject: Subject) -> str:
    facts = [entry.day or "undated"]
    if subject.kind != "project" and (project := entry.record.value("project")):
        facts.append(project)
    name = "Remark" if entry.is_remark else "Episode"
    if decision := entry.decision:
        name = f"Decision {labels[decision_mark(decision)]}"
        if decision.weight:
            facts.append(decision.weight)
        if decision.status == "superseded":
            successor = decision.successor and labels.get(decision_mark(decision.successor))
            facts.append(f"REPLACED by {successor}" if successor else "REPLACED")
        elif decision.may_be_replaced_by:
            facts.append("may have been replaced")
        else:
            facts.append("only proposed" if decision.status == "proposed" else "stands")
    title = f": {entry.title}" if entry.title else ""
    return " ".join(f"{name} ({', '.join(facts)}){title}".split())


def _topics_around(sheet: ArticleSheet, graph: Graph) -> list[Topic]:
    records = dict.fromkeys(source.record for line in sheet.lines for source in line.sources)
    counted = graph.topics_among(graph.by_id[record] for record in records)
    return [topic for topic, _ in counted if topic is not sheet.subject.topic][:_MAX_TOPICS]
