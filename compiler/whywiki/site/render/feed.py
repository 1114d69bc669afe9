"""An Atom feed of the newest decisions."""

import re
import uuid
from datetime import UTC, datetime, tzinfo
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from whywiki.knowledge.decisions.model import Decision
from whywiki.knowledge.decisions.standing import standing_label, standing_of
from whywiki.locales import Labels
from whywiki.site.pages.decision_page import cautions, part_label
from whywiki.text.markup import plain
from whywiki.vault.dates import local_time

FEED_URL = "decisions/feed.xml"
_ENTRIES = 50
_NEVER = "1970-01-01T00:00:00+00:00"  # Atom wants a time even for an empty feed
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def feed_file(
    decisions: list[Decision], labels: Labels, zone: tzinfo, site_name: str, site_url: str | None
) -> bytes:
    """Without `site_url` the links are relative, which Atom allows and not every reader follows."""
    root = site_url.rstrip("/") + "/" if site_url else "../"
    dated = [(_moment(decision, zone), decision) for decision in decisions if decision.date]
    newest = sorted(dated, key=lambda pair: pair[0], reverse=True)[:_ENTRIES]
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    title, updated = f"{site_name}: {labels['decisions']}", newest[0][0] if newest else _NEVER
    _describe(feed, site_url or site_name, title, updated, f"{root}decisions/", site_name)
    SubElement(feed, "link", rel="self", href=root + FEED_URL)
    for moment, decision in newest:
        entry, record = SubElement(feed, "entry"), decision.record
        author = record.value("author") if decision.finding.settled_by != "agent" else None
        status = standing_label(decision, labels)
        # Many readers show titles alone.
        is_plain = standing_of(decision) == "accepted"
        title = decision.title if is_plain else f"[{status}] {decision.title}"
        _describe(entry, decision.finding.id, title, moment, root + decision.url, author)
        SubElement(entry, "category", term=decision.status, label=status)
        lines = [" · ".join(filter(None, (status, decision.project, *cautions(decision, labels))))]
        for part in ("choice", "reasons"):
            quoted = " ".join(plain(excerpt.text) for _, excerpt in decision.quoted(part))
            lines += [f"{part_label(decision, part, labels)}: {quoted}"] if quoted else []
        SubElement(entry, "summary").text = "\n".join(lines)
    indent(feed)
    text = f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(feed, "unicode")}\n'
    return _NOT_IN_XML.sub("", text).encode()


def _describe(
    element: Element, identity: str, title: str, updated: str, url: str, author: str | None
) -> None:
    SubElement(element, "id").text = uuid.uuid5(uuid.NAMESPACE_URL, identity).urn
    SubElement(element, "title").text = title
    SubElement(element, "updated").text = updated
    SubElement(element, "link", href=url)
    if author:
        SubElement(SubElement(element, "author"), "name").text = author


def _moment(decision: Decision, zone: tzinfo) -> str:
    spoken = local_time(decision.finding.time, zone) if decision.finding.time else None
    moment = spoken or datetime.fromisoformat(str(decision.date))
    moment = moment.replace(tzinfo=moment.tzinfo or zone, year=max(moment.year, 1970))
    return moment.astimezone(UTC).isoformat(timespec="seconds")
