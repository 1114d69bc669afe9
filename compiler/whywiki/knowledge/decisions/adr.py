"""Architecture decision records: one note, one decision."""

import re
from datetime import tzinfo
from pathlib import PurePosixPath
from urllib.parse import unquote

from whywiki.knowledge.decisions import adr_sections
from whywiki.knowledge.decisions.adr_sections import blocks_of
from whywiki.knowledge.decisions.model import Excerpt, Finding, Status
from whywiki.knowledge.decisions.naming import decision_id, mark_of
from whywiki.knowledge.links import WIKILINK
from whywiki.model import Record
from whywiki.text.markup import plain
from whywiki.vault.code import blank_fences
from whywiki.vault.dates import parse_day

# The first that matches wins: a record that is superseded in part still stands.
_STATUSES: dict[str, Status] = {
    r"^\W*(?:part(?:ly|ially)|一部)": "accepted",
    r"^\W*(?:supersed(?!es)|replaced|deprecated|obsolete)|(?<!ly )superseded by": "superseded",
    r"^\W*(?:廃止|置換(?!対象)|置き換え|非推奨)|(?:により|で)(?:置換|置き換え|廃止)": "superseded",
    r"^\W*(?:rejected|declined|withdrawn|却下|棄却|不採用|否決)": "rejected",
    r"^\W*(?:accepted|approved|adopted|decided|implemented|done)": "accepted",
    r"^\W*(?:承認(?!待)|採用|採択|決定|確定|合意)": "accepted",
}
_LINKS = {
    "amended_by": r"amended by|(?:part(?:ly|ially)|have been) superseded",
    "replaces": r"(?<!part )(?<!partly )(?<!partially )(?:supersedes|replaces)|置換対象|を置き?換",
    "replaced_by": r"superseded[ _-]by|replaced by|deprecated|廃止|置換|置き換え|後継",
}
_FILE_NAME = re.compile(r"(?:adr[-_ ]?)?(\d{1,5})[-_ ](?!\d\d?[-_]\d)", re.I)
_FIELD = r"(?im)^[-*| ]*(?:{})[* ]*[:：|][* ]*(\S.*)"
_REFERENCE = re.compile(r"\]\(<?([^<>\n#]{1,400}?\.md)|(?<!\[)\bADR[- #]*(\d{1,9})", re.I)
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_HEAD_CHARS, _MAX_CHARS = 1000, 600


def read(record: Record, zone: tzinfo) -> Finding | None:
    name = "" if record.is_transcript else PurePosixPath(record.shown_path).stem
    if not _FILE_NAME.match(name) or "template" in name.lower():
        return None
    text = blank_fences(record.turns[0].text)
    sections = adr_sections.sections_of(text)
    in_text = sections.get("status", "").strip() or _field(adr_sections.HEADINGS["status"], text)
    written = in_text or record.value("status") or ""
    # A task or a meeting note may have a number and a status too.
    if (
        len(sections.keys() & {"context", "options", "decision", "consequences"}) + bool(written)
        < 3
    ):
        return None
    status = _status(written) if written else "accepted"
    choice, reasons = adr_sections.choice_and_reasons(sections)
    context = blocks_of(sections.get("context", ""))
    properties = [f"{key} {value}" for key, values in record.properties.items() for value in values]
    remarks = [line for line in text.split("\n") if "supersed" in line.lower()]
    links = _links([*written.split("\n"), *properties, *remarks])
    days = (
        _field("date|日付|決定日|作成日", text),
        written if status != "superseded" else "",  # which would give the day that it ended
        min(_DAY.findall(sections.get("history", "")), default=""),
    )
    return Finding(
        id=decision_id(record.id, ""),
        mark=mark_of(record.value("project"), " ".join(context[:1] + choice[:1]) or record.title),
        rule="record",
        title=plain(adr_sections.NUMBER.sub("", record.title)),
        status=status,
        settled_by="writer",
        date=record.date or next(filter(None, (parse_day(day, zone) for day in days)), None),
        anchor="note",
        question=next(iter(_excerpts(context)), None),
        choice=_excerpts(choice or [record.title]),
        reasons=_excerpts(reasons),
        rejected=_excerpts(
            adr_sections.not_chosen(sections.get("options", ""), "".join(choice[:1]))
        ),
        outcome=_excerpts(blocks_of(sections.get("consequences", ""))[:4]),
        status_note=next(iter(_excerpts(blocks_of(in_text))), None),
        replaces=links["replaces"],
        replaced_by=links["replaced_by"],
        amended_by=links["amended_by"],
    )


def number_of(path: str) -> str | None:
    """What "ADR-7" calls the file `0007-….md`."""
    found = _FILE_NAME.match(PurePosixPath(path).name)
    return str(int(found[1])) if found else None


def _field(names: str, text: str) -> str:
    """The value of a line such as `- **Date:** …`."""
    found = re.search(_FIELD.format(names), text[:_HEAD_CHARS])
    return found[1] if found else ""


def _status(written: str) -> Status:
    found = (s for wording, s in _STATUSES.items() if re.search(wording, plain(written), re.I))
    return next(found, "proposed")


def _links(lines: list[str]) -> dict[str, list[str]]:
    links: dict[str, list[str]] = {kind: [] for kind in _LINKS}
    for line in lines:
        if kind := next(
            (k for k, wording in _LINKS.items() if re.search(wording, line, re.I)), None
        ):
            links[kind] += [link[1] for link in WIKILINK.finditer(line)]
            links[kind] += [unquote(path) or str(int(n)) for path, n in _REFERENCE.findall(line)]
    return links


def _excerpts(blocks: list[str]) -> list[Excerpt]:
    return [Excerpt(block[:_MAX_CHARS], "note") for block in blocks]
