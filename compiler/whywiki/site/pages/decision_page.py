"""What a decision's page says."""

from collections.abc import Iterator

from whywiki.knowledge.decisions.model import Decision
from whywiki.knowledge.decisions.standing import standing_label, standing_of
from whywiki.knowledge.graph import Graph
from whywiki.locales import Labels
from whywiki.model import Record
from whywiki.site.pages.page import Fact, Item, Link, Page, Section
from whywiki.text.excerpt import Excerpt
from whywiki.text.markup import on_one_line

_SPEAKERS = {"q": "user", "a": "assistant", "t": "tool"}


def decision_item(decision: Decision, labels: Labels) -> Item:
    """A decision in any list: its title, date and status, and its first reason."""
    reasons = [_quotation(record, excerpt) for record, excerpt in decision.quoted("reasons")]
    reasons = [link for link in reasons if link.text.rstrip(".。") not in decision.title]
    if own := decision.own_words.get("reasons"):
        reasons.insert(0, Link(own.text, f"{decision.url}#reasons"))
    facts = [*_standing(decision, labels), *filter(None, [decision.project])]
    facts += [labels["by:agent"]] if decision.finding.settled_by == "agent" else []
    facts += cautions(decision, labels)
    return Item(Link(decision.title, decision.url), facts, reasons[0] if reasons else None)


def cautions(decision: Decision, labels: Labels) -> Iterator[str]:
    """Yield what a reader must be told wherever the title is shown."""
    if model := decision.title_written_by:
        yield labels["decision:model_title"].format(model)


def _replacing(later: Decision, earlier: Decision, labels: Labels) -> Item:
    """Where it is a model that links the two, show the later choice's own words as evidence."""
    item = decision_item(later, labels)
    marks = {source.finding.mark for source in earlier.sources}
    for source in later.sources:
        finding = source.finding
        if finding.written_by and marks.intersection(
            finding.replaces_marks + finding.may_replace_marks
        ):
            says = labels["decision:model_says"].format(finding.written_by)
            evidence = _quotation(source.record, finding.choice[0])
            return Item(item.link, [*_standing(later, labels), says], evidence)
    return item


def decision_page(decision: Decision, graph: Graph, labels: Labels) -> Page:
    finding, record = decision.finding, decision.record

    def quotes(key: str, cited: list[tuple[Record, Excerpt]], missing: str = "") -> Section:
        items = list(_own_words(decision, "outcome" if key == "consequences" else key, labels))
        items += [_quoted(source, excerpt, record, labels) for source, excerpt in cited]
        if missing and not items:
            return Section(
                key, labels[f"decision:{key}"], "list", [Item(Link(labels[missing], ""))]
            )
        return Section(key, part_label(decision, key, labels), "quotes", items)

    def others(key: str, decisions: list[Decision]) -> Section:
        items = [decision_item(other, labels) for other in decisions]
        return Section(key, labels[f"decision:{key}"], "decisions", items)

    def replacing(key: str, decisions: list[Decision]) -> Section:
        items = [_replacing(other, decision, labels) for other in decisions]
        return Section(key, labels[f"decision:{key}"], "decisions", items)

    facts = [*_standing(decision, labels), *filter(None, [decision.project])]
    is_named = finding.settled_by != "agent" and (author := record.value("author"))
    facts.append(
        labels["by:name"].format(author) if is_named else labels[f"by:{finding.settled_by}"]
    )
    facts += [labels["decision:confirmed"]] if decision.is_confirmed else []
    facts += cautions(decision, labels)
    work = list(_work(decision, graph))
    reported = decision.quoted("outcome") + decision.quoted("deliveries")
    has_outcome = reported or "outcome" in decision.own_words
    sources = [
        Item(
            Link(s.record.title, f"{s.record.url}#{s.anchor}"),
            [s.date or labels["undated"], labels[f"found:{s.finding.rule}"]],
        )
        for s in decision.sources
    ]
    topics = [Item(Link(topic.name, topic.url)) for topic in graph.topics_of_decision(decision)]
    sections = [
        replacing("successor", [decision.successor] if decision.successor else []),
        replacing("may_be_replaced_by", decision.may_be_replaced_by),
        quotes("question", [(record, finding.question)] if finding.question else []),
        quotes("choice", _choice(decision)),
        quotes("reasons", decision.quoted("reasons"), "decision:no_reason"),
        quotes("rejected", decision.quoted("rejected")),
        quotes(
            "consequences" if finding.rule == "record" else "outcome",
            reported,
            "" if work else "decision:no_outcome",
        ),
        Section(
            "work",
            labels["decision:work" if has_outcome else "decision:outcome"],
            "decisions",
            work,
        ),
        quotes("status", [(record, finding.status_note)] if finding.status_note else []),
        others("predecessors", decision.predecessors),
        others("related", decision.related),
        Section("topics", labels["topics"], "chips", topics),
        Section("sources", labels["decision:sources"], "list", sources),
    ]
    return Page(decision.url, decision.title, facts, sections)


def part_label(decision: Decision, part: str, labels: Labels) -> str:
    """Name a part of a decision. A record that was never accepted holds only a proposal."""
    is_proposal = decision.finding.rule == "record" and decision.status in ("proposed", "rejected")
    return labels["decision:proposal" if part == "choice" and is_proposal else f"decision:{part}"]


def _choice(decision: Decision) -> list[tuple[Record, Excerpt]]:
    """An option's description stands under the reasons, and need not stand here too."""
    first, *others = decision.quoted("choice")
    reasons = tuple(excerpt.text for _, excerpt in decision.quoted("reasons"))
    is_dialog = decision.finding.rule == "dialog"
    return [
        first,
        *(cited for cited in others if not (is_dialog and cited[1].text.endswith(reasons))),
    ]


def _standing(decision: Decision, labels: Labels) -> list[Fact]:
    status = Link(standing_label(decision, labels), "", standing_of(decision))
    weight = [Link(labels["weight:major"], "", "major")] if decision.weight == "major" else []
    # A day named in a note's heading may have no timeline page.
    is_listed = decision.date and (decision.finding.time or decision.date == decision.record.date)
    day = decision.date or labels["undated"]
    return [status, *weight, Link(day, f"timeline/{day}/") if is_listed else day]


def _own_words(decision: Decision, part: str, labels: Labels) -> Iterator[Item]:
    if own := decision.own_words.get(part):
        by = labels["decision:own_words_of"].format(own.author) if own.author else None
        yield Item(Link("", ""), [by or labels["decision:own_words"]], Link(own.text, ""))


def _quotation(record: Record, excerpt: Excerpt) -> Link:
    return Link(on_one_line(excerpt.text), f"{record.url}#{excerpt.anchor}")


def _quoted(record: Record, excerpt: Excerpt, home: Record, labels: Labels) -> Item:
    speaker = _SPEAKERS.get(excerpt.anchor[0])
    facts = [labels[f"speaker:{speaker}"]] if speaker else []
    source = Link("", "") if record is home else Link(record.title, record.url)
    return Item(source, facts, _quotation(record, excerpt))


def _work(decision: Decision, graph: Graph) -> Iterator[Item]:
    for record, episode in decision.handed_on:
        day = graph.day_of(episode)
        result = _quotation(record, episode.result) if episode.result else None
        yield Item(Link(episode.title, episode.url), [day] if day else [], result)
