"""The home page, and what surrounds a record's turns."""

from whywiki.knowledge.timeline import periods
from whywiki.model import Record
from whywiki.site.pages.elements import Parts
from whywiki.site.pages.page import Page
from whywiki.site.pages.record_page import record_page
from whywiki.site.pages.timeline_pages import period_link

_LATELY = 20  # records


class Composer(Parts):
    def record(self, record: Record) -> Page:
        """Compose a record's page, all but its turns."""
        return record_page(record, self)

    def home(self) -> Page:
        graph, labels = self.graph, self.labels
        present = graph.present
        # A mistyped year would lead the page for ever.
        records = [record for record in graph.records if not present.is_slip(record.date)]
        slips = [record for record in graph.records if present.is_slip(record.date)]
        recent = (records + slips)[:_LATELY]
        lines = graph.highlights_of(recent)
        count, *_ = self.extent(graph.records)
        _, *span = self.extent(records)
        facts = [count, *span]
        today = [visit for visit in graph.history if visit.moment[:10] == str(present.day)]
        for level in ("week", "month"):
            facts += [period_link(period, labels) for period in periods(today, level)]
        pinned = [(topic, len(topic.record_ids)) for topic in graph.topics if topic.is_pinned]
        active = [(t, len(t.record_ids)) for t, _ in graph.topics_among(recent) if not t.is_pinned]
        sections = [
            self.topics("start", (pinned + active)[: max(10, len(pinned))]),
            decided := self.decisions("lately_decided", lines.decisions(4)),
            self.quotes("lately_why", [] if decided.items else lines.quotes("why", 3, filler=2)),
            self.quotes("lately_outcome", lines.quotes("outcome", 4, filler=2)),
            self.records("latest", recent[:5]),
        ]
        notice = None if recent else labels["empty"]
        return Page("", labels["home"], facts, sections, notice=notice, in_columns=True)
