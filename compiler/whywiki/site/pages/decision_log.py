"""The log of decisions: plain pages, and the data with which a browser filters all of them."""

import json
from collections.abc import Iterator

from msgspec.structs import replace

from whywiki.knowledge.decisions.standing import STANDINGS, in_log_order, standing_of
from whywiki.knowledge.graph import Graph
from whywiki.locales import Labels
from whywiki.site.pages.decision_page import decision_item, decision_page
from whywiki.site.pages.page import Fact, Link, Page, Section, shortened

LOG_URL = "decisions/"
_PER_PAGE = 100
_REASON_CHARS = 160
_SCRIPT_LABELS = ("any", "more", "undated", "by:agent", "decision_count", "decision_count_1")
_FILTERS = ("words", "weight", "project", "topic", "status", "by", "from", "to")


def decision_pages(graph: Graph, labels: Labels) -> Iterator[Page]:
    decisions = in_log_order(graph.decisions)
    if not decisions:
        yield Page(LOG_URL, labels["decisions"], notice=labels["no_decisions"])
    starts = range(0, len(decisions), _PER_PAGE)
    pager = [
        Link(str(n), f"{LOG_URL}page_{n}/" if n > 1 else LOG_URL) for n in range(1, len(starts) + 1)
    ]
    for start, own in zip(starts, pager, strict=True):
        items = [
            decision_item(decision, labels) for decision in decisions[start : start + _PER_PAGE]
        ]
        facts: list[Fact] = [labels.count("decision_count", len(decisions))]
        facts += [labels["page"].format(own.text)] if start else []
        sections = [Section("log", labels["newest"], "decisions", items)]
        page = Page(own.url, labels["decisions"], facts, sections, pager if len(pager) > 1 else [])
        if not start:
            page.script, page.files = "decisions.js", {"log.json": _log_data(graph, labels)}
        yield page
    for decision in decisions:
        yield (page := decision_page(decision, graph, labels))
        if decision.id != decision.finding.id:  # either form of the id is an address
            yield replace(page, url=f"{LOG_URL}{decision.id}/")


def _log_data(graph: Graph, labels: Labels) -> str:
    rows = [
        {
            "id": decision.finding.id,
            "title": decision.title,
            "model": decision.title_written_by,
            "date": decision.date,
            "status": decision.status,
            "standing": standing_of(decision),
            "weight": decision.weight,
            "project": decision.project,
            "by": decision.finding.settled_by,
            "topic": [topic.name for topic in graph.topics_of_decision(decision)],
            "reason": shortened(reason.text, _REASON_CHARS) if reason else None,
        }
        for decision in in_log_order(graph.decisions)
        for reason in [decision_item(decision, labels).quote]
    ]
    keys = [*_SCRIPT_LABELS, "by:person", "by:writer", *(f"filter:{name}" for name in _FILTERS)]
    keys += [f"status:{status}" for status in STANDINGS]
    keys += ["weight:major", "weight:minor", "newest", "major_first"]
    keys += ["decision:model_title", "decision:unknown_filter"]
    data = {"labels": {key: labels[key] for key in keys}, "decisions": rows}
    data["formerProjects"] = dict(graph.former_projects)
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))
