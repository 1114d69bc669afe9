"""Architecture decision records: one note, one decision."""

import re
from datetime import tzinfo
from urllib.parse import unquote

from whywiki.knowledge.decisions import adr_sections
from whywiki.knowledge.decisions.adr_names import is_dated, number_of, readable_title
from whywiki.knowledge.decisions.adr_sections import blocks_of
from whywiki.knowledge.decisions.model import Finding, Status
from whywiki.knowledge.decisions.naming import ids_of, mark_of
from whywiki.knowledge.links import WIKILINK
from whywiki.model import Record
from whywiki.text.code import blank_fences
from whywiki.text.cues import Cue
from whywiki.text.excerpt import Excerpt
from whywiki.text.headings import headings_of
from whywiki.text.markup import plain
from whywiki.text.spaces import plain_spaces
from whywiki.vault.dates import parse_day

# The first that matches wins: a record that is superseded in part still stands.
_STATUSES: list[tuple[Cue, Status]] = [
    (Cue("adr.in_part"), "accepted"),
    (Cue("adr.superseded"), "superseded"),
    (Cue("adr.rejected"), "rejected"),
    (Cue("adr.accepted"), "accepted"),
]
_LINKS = {kind: Cue(f"adr.{kind}") for kind in ("amended_by", "replaces", "replaced_by")}
_PROPOSED = Cue("adr.proposed")
_TELLING_SECTIONS, _MIN_SECTIONS = {"context", "options", "decision", "consequences"}, 3
_SEVERAL = Cue("adr.several", r"{}\s*")
# A field's name, then its value if that is on the same line.
_FIELD = r"[-*\s]*{}[*\s]*(?:[:：|][*\s]*(\S.*)?)?"
_STATUS_FIELD, _DATE_FIELD = Cue("adr.status", _FIELD), Cue("adr.date", _FIELD)
_TABLE_RULE = re.compile(r"[\s:|-]+")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_REFERENCE = re.compile(r"\]\(<?([^<>\n#]{1,400}?\.md)|(?<!\[)\bADR[- #]*(\d{1,9})", re.I)
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_HEAD_CHARS, _MAX_CHARS = 1000, 600


def read(record: Record, zone: tzinfo) -> Finding | None:
    """Return the note's one decision, if it is named and laid out as a decision record."""
    path = record.shown_path
    if record.is_transcript or not (number_of(path) or is_dated(path)):
        return None
    text = blank_fences(record.turns[0].text)
    sections = adr_sections.sections_of(text)
    in_text = _written_status(sections.get("status", "").strip(), text)
    written = plain_spaces(in_text or record.value("status") or "")
    # A task or a meeting note may have a number and a status too.
    if len(sections.keys() & _TELLING_SECTIONS) + bool(written) < _MIN_SECTIONS:
        return None
    # Minutes are named by their day as well, and list several decisions.
    if not number_of(path) and ("decision" not in sections or _lists_several(text)):
        return None
    status = _status(written) if written else "accepted"
    choice, reasons = adr_sections.choice_and_reasons(sections)
    context = blocks_of(sections.get("context", ""))
    properties = [f"{key} {value}" for key, values in record.properties.items() for value in values]
    remarks = [plain_spaces(line) for line in text.split("\n") if "supersed" in line.lower()]
    links = _links([*written.split("\n"), *properties, *remarks])
    days = (
        *_field_values(_DATE_FIELD, text),
        written if status != "superseded" else "",  # which would give the day that it ended
        min(_DAY.findall(sections.get("history", "")), default=""),
    )
    own_id, *other_ids = ids_of(record, "")
    return Finding(
        id=own_id,
        other_ids=other_ids,
        mark=mark_of(record.written_project, " ".join(context[:1] + choice[:1]) or record.title),
        rule="record",
        weight="major",
        title=plain(adr_sections.NUMBER.sub("", readable_title(record.title, path))),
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


def _lists_several(text: str) -> bool:
    return any(_SEVERAL.fullmatch(heading.title) for heading in headings_of(text))


def _written_status(section: str, text: str) -> str:
    if section and not section.startswith("|"):
        return section
    values = _field_values(_STATUS_FIELD, section or text)
    known = (value for value in values if _status(value) != "proposed" or _PROPOSED.match(value))
    return next(known, values[0] if values else section)


def _field_values(field: Cue, text: str) -> list[str]:
    """List what may be a field's value: after it in a line, or beside or under it in a table."""
    lines = text[:_HEAD_CHARS].split("\n")
    for number, line in enumerate(lines):
        if not line.startswith("|"):
            if (found := field.match(line)) and found[1]:
                return [found[1]]
            continue
        cells = _cells(line)
        for column, cell in enumerate(cells):
            if (found := field.fullmatch(plain(cell))) and not found[1]:
                beside, rows = cells[column + 1 : column + 2], lines[number + 1 : number + 3]
                is_header = len(rows) == 2 and _TABLE_RULE.fullmatch(rows[0])
                under = _cells(rows[1])[column : column + 1] if is_header else []
                return [value for value in under + beside if value]
    return []


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in _CELL_BORDER.split(row.strip().strip("|"))]


def _status(written: str) -> Status:
    for cue, status in _STATUSES:
        if cue.search(plain(written)):
            return status
    return "proposed"


def _links(lines: list[str]) -> dict[str, list[str]]:
    links: dict[str, list[str]] = {kind: [] for kind in _LINKS}
    for line in lines:
        kinds = (kind for kind, cue in _LINKS.items() if cue.search(line))
        if kind := next(kinds, None):
            links[kind] += [link[1] for link in WIKILINK.finditer(line)]
            links[kind] += [unquote(path) or str(int(n)) for path, n in _REFERENCE.findall(line)]
    return links


def _excerpts(blocks: list[str]) -> list[Excerpt]:
    return [Excerpt(block[:_MAX_CHARS], "note") for block in blocks]
