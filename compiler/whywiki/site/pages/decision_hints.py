"""How to correct a decision. Only the owner's preview shows this."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from whywiki.knowledge.decisions.model import Decision
from whywiki.locales import Labels
from whywiki.site.pages.decision_log import LOG_URL
from whywiki.site.pages.page import Item, Link, Page, Section


def with_hints(
    pages: Iterable[Page], decisions: Iterable[Decision], file: str, labels: Labels
) -> Iterator[Page]:
    """Add to the log and to each decision's page what to paste, and into which file."""
    by_url = {f"{LOG_URL}{name}/": d for d in decisions for name in (d.id, d.finding.id)}
    for page in pages:
        lines = {"review": "whywiki decisions --review"}
        title = labels["decision:review"]
        if decision := by_url.get(page.url):
            lines = {"file": file, **_entries(decision), **lines}
            title = labels["decision:curate"]
        items = [Item(Link(line, ""), [labels[f"curate:{key}"]]) for key, line in lines.items()]
        yield replace(page, sections=[*page.sections, Section("curate", title, "code", items)])


def _entries(decision: Decision) -> dict[str, str]:
    name = decision.id
    other_weight = "minor" if decision.weight == "major" else "major"
    lines = {
        "confirm": f"- confirm: {name}",
        "hide": f"- hide: {name}",
        "retitle": f'- {{retitle: {name}, to: "…"}}',
        "reason": f'- {{annotate: {name}, reason: "…"}}',
        "outcome": f'- {{annotate: {name}, outcome: "…"}}',
        "weigh": f"- {{weigh: {name}, weight: {other_weight}}}",
        "merge": f"- {{merge: {name}, into: ID}}",
        "supersede": f"- {{supersede: {name}, by: ID}}",
        "add": f'- {{add: {decision.record.id}, quote: "…"}}',
    }
    if later := decision.successor or next(iter(decision.may_be_replaced_by), None):
        lines["stands"] = f"- {{stands: {name}, despite: {later.id}}}"
        if not decision.successor:
            lines["supersede"] = f"- {{supersede: {name}, by: {later.id}}}"
    return lines
