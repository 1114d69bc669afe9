"""`publish.text: cited`: learning what pages cite, and reducing every record to that."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Executor

from msgspec.structs import replace

from whywiki.config import Project
from whywiki.knowledge.cited.reduction import Cited, reduced
from whywiki.knowledge.cited.stored_episodes import cited_episodes
from whywiki.knowledge.decisions.history import DecisionRecords
from whywiki.knowledge.decisions.model import Decision, Finding
from whywiki.model import Record
from whywiki.site.pages.page import items_of
from whywiki.store.catalog import Catalog
from whywiki.store.deriving import CITABLE
from whywiki.store.reduced import ReducedCatalog
from whywiki.text.excerpt import Excerpt
from whywiki.vault.articles import Article
from whywiki.vault.findings import LINK_LISTS
from whywiki.vault.reflections.model import is_reflections
from whywiki.vault.scan import Scan
from whywiki.wiki import FOR_TOPICS, Wiki
from whywiki.wiki.cited_reflections import cited_reflections

_FROM_ONE_SOURCE = ("reasons", "rejected", "outcome", "deliveries")


def open_cited(project: Project, found: Scan, pool: Executor | None) -> tuple[Wiki, Catalog]:
    """Return the whole wiki, and a catalog whose own pages show every quote that it holds.

    Topics are found in the reduced records, and decide which quotes are shown. So one round may
    leave a quote that the next no longer shows.
    """
    catalog = Catalog(project, found, (*FOR_TOPICS, CITABLE), pool)
    catalog.prepare((*FOR_TOPICS, CITABLE), pool)
    whole = Wiki(project, found=found, draft=catalog)
    zone = project.settings.zone
    standing = whole.articles.all() if whole.article_files else {}
    articles = {url: shown.article for url, shown in standing.items()}
    cited = _candidates(whole, _cited_by(articles.values()))
    records = _citable(catalog, whole, cited)
    reflections = cited_reflections(whole)
    changed = set(cited)
    while True:
        for key in changed:
            records[key] = reduced(records[key], cited[key], zone)
        kept = _with_ancestors((key for key in cited if _has_citations(cited[key])), records)
        result = ReducedCatalog(catalog, {key: records[key] for key in kept} | reflections)
        pages = Wiki(project, found=found, draft=result).pages
        shown = {(item.quote.url, item.quote.text) for item in items_of(pages) if item.quote}
        articles = {page.url: articles[page.url] for page in pages if page.url in articles}
        passages = _cited_by(articles.values())
        changed = set()
        for key, own in cited.items():
            quotes = [q for q in own.quotes if (f"{records[key].url}#{q.anchor}", q.text) in shown]
            if len(quotes) < len(own.quotes) or len(passages[key]) < len(own.passages):
                cited[key] = own._replace(quotes=quotes, passages=passages[key])
                changed.add(key)
        if not changed:
            return whole, result


def _has_citations(cited: Cited) -> bool:
    return bool(cited.findings or cited.quotes or cited.episodes or cited.passages)


def _cited_by(articles: Iterable[Article]) -> Mapping[str, list[Excerpt]]:
    passages = defaultdict(list)
    for article in articles:
        for source in article.cited_sources:
            passages[source.record].append(Excerpt(source.text, source.anchor))
    return passages


def _candidates(whole: Wiki, passages: Mapping[str, list[Excerpt]]) -> dict[str, Cited]:
    """By record, the findings that the decision log shows, and every quote."""
    graph = whole.graph
    hidden = graph.decision_log.hidden.decisions
    replaced_by_hidden = {earlier for decision in hidden for earlier in decision.predecessors}
    shown_records = DecisionRecords(graph.decisions, lambda: graph.resolver)
    findings = defaultdict(list)
    for decision in reversed(graph.decisions):
        for source in decision.sources:
            finding = _shown_of(source, decision, shown_records)
            if decision in replaced_by_hidden:  # nothing that goes out would tell
                finding.status = "superseded"
            findings[source.record.id].append(finding)
    episodes = cited_episodes(h for d in graph.decisions for h in graph.work_after(d))
    cited = {}
    for record in whole.records:
        if not is_reflections(record):
            gist = graph.gists[record.id]
            # Decisions of the same moment are listed in the order in which they were found.
            places = {finding.id: place for place, finding in enumerate(gist.findings)}
            own = sorted(findings[record.id], key=lambda finding: places.get(finding.id, 0))
            cited[record.id] = Cited(
                own,
                gist.quotes,
                gist.prompt_count,
                episodes.get(record.id, ()),
                passages[record.id],
            )
    return cited


def _shown_of(source: Decision, decision: Decision, shown_records: DecisionRecords) -> Finding:
    """A page takes each part from one source. The others keep what makes them repeats."""
    finding = replace(source.finding)
    earlier = decision.sources[: decision.sources.index(source)]
    for part in _FROM_ONE_SOURCE:
        if any(getattr(other.finding, part) for other in earlier):
            setattr(finding, part, [])
    if source is not decision and finding.rule != "dialog":
        finding.question = None
    for part in LINK_LISTS:  # any other link would give out the name of a note that stays in
        targets = getattr(finding, part)
        setattr(finding, part, [one for one in targets if shown_records.named([one], source)])
    return finding


def _citable(catalog: Catalog, whole: Wiki, cited: Mapping[str, Cited]) -> dict[str, Record]:
    records: dict[str, Record] = {}
    for batch in catalog.batches:
        records |= catalog.part(batch, CITABLE, dict[str, Record])
    for key, own in cited.items():
        # These may quote any turn.
        if own.episodes or own.passages or any(finding.rule == "added" for finding in own.findings):
            records[key] = whole.load(key)
    return records


def _with_ancestors(keys: Iterable[str], records: Mapping[str, Record]) -> Iterator[str]:
    """A session's filters and private mark also hold back its sub-agents, so it must be there."""
    seen = set()
    for key in keys:
        while key in records and key not in seen:
            seen.add(key)
            yield key
            key = records[key].parent_id or ""
