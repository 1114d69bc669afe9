"""Architecture decision records: one note, one decision."""

import re
from datetime import tzinfo
from pathlib import PurePosixPath
from urllib.parse import unquote

from whywiki.knowledge.decisions.model import Excerpt, Finding, Status, decision_id
from whywiki.knowledge.decisions.prose import plain
from whywiki.knowledge.decisions.terms import likeness, terms_of
from whywiki.knowledge.links import WIKILINK
from whywiki.model import Record
from whywiki.vault.code import blank_fences
from whywiki.vault.dates import parse_day

_HEADINGS = {
    "status": "status|ステータス|状態",
    "context": "context|problem|コンテキスト|文脈|背景",
    "options": "(?:considered )?(?:options|alternatives)|(?:検討した)?(?:選択肢|代替案)",
    "decision": "decisions?(?: outcome)?$|proposal|決定",
    "reasons": "rationale|reasons?|(?:主な|採用|選定|決定)?理由|根拠",
    "consequences": "consequences|帰結|影響|結果",
    "history": "(?:change ?log|history)|変更履歴",
}
# The first that matches wins: a record that is superseded in part still stands.
_STATUSES: dict[str, Status] = {
    "part(?:ly|ially)|一部": "accepted",
    r"^\W*(?:supersed(?!es)|replaced|deprecated|obsolete)|superseded by": "superseded",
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
_NUMBER = re.compile(r"^(?:adr[-_ ]?\d+[.:： ]|\d+[.:：])\s*", re.I)
_HEADING = re.compile(r"^(#{1,6}) +(.*)", re.M)
_FIELD = r"(?im)^[-*| ]*(?:{})[* ]*[:：|][* ]*(\S.*)"
_REFERENCE = re.compile(r"\]\(<?([^<>\n#]+?\.md)|(?<!\[)\bADR[- #]*(\d+)", re.I)
_REASON_LABEL = re.compile(rf"\W*(?:{_HEADINGS['reasons']})\W*$", re.I)
_OPTION_NAME = re.compile(r"(?:選択肢|option|案) ?([0-9A-Z](?:-[0-9A-Z])?)\b", re.I | re.A)
_BECAUSE = re.compile(r"because|so that|ため|ので|理由", re.I)
_ITEM = re.compile(r"^ ?(?:[-*+]|\d+\.) +", re.M)
_MAX_CHARS = 600


def read(record: Record, zone: tzinfo) -> Finding | None:
    name = PurePosixPath(record.shown_path).stem
    if record.is_transcript or not _FILE_NAME.match(name) or "template" in name.lower():
        return None
    text = blank_fences(record.turns[0].text)
    parts = _parts(text)
    field = re.search(_FIELD.format(_HEADINGS["status"]), text[:1000])
    written = parts.get("status", "").strip() or (
        field[1] if field else record.value("status") or ""
    )
    # A task or a meeting note may have a number and a status too.
    if len(parts.keys() & {"context", "options", "decision", "consequences"}) + bool(written) < 3:
        return None
    decided = _blocks(parts.get("decision", ""))
    cut = next((n for n, block in enumerate(decided) if _REASON_LABEL.match(block)), len(decided))
    choice = [
        block for block in decided[:cut] if not block.endswith((":", "：")) or block == decided[0]
    ][:3]
    reasons = decided[cut + 1 :] or _blocks(parts.get("reasons", ""))
    reasons = reasons or [block for block in decided if _BECAUSE.search(block)]
    lines = [*written.split("\n"), *(f"{k} {v}" for k, vs in record.properties.items() for v in vs)]
    links = _links(lines + [line for line in text.split("\n") if "supersed" in line.lower()])
    dated = re.search(_FIELD.format("date|日付|決定日|作成日"), text[:1000])
    status: Status = next(
        (s for p, s in _STATUSES.items() if re.search(p, plain(written), re.I)), "proposed"
    )
    # The date beside "superseded" is the day that it ended.
    days = (dated and dated[1], status != "superseded" and written, _first_row(parts))
    return Finding(
        id=decision_id(record, ""),
        rule="record",
        title=_NUMBER.sub("", record.title),
        status=status if written else "accepted",
        settled_by="writer",
        date=record.date or next(filter(None, (parse_day(d, zone) for d in days if d)), None),
        anchor="note",
        question=next(iter(_excerpts(_blocks(parts.get("context", "")))), None),
        choice=_excerpts(choice or _blocks(text)[:1]),
        reasons=_excerpts(reasons[:4]),
        rejected=_excerpts(_not_chosen(parts.get("options", ""), " ".join(choice[:1]))),
        outcome=_excerpts(_blocks(parts.get("consequences", ""))[:4]),
        status_note=Excerpt(written.partition("\n")[0].strip(), "note")
        if written and written in text
        else None,
        replaces=links["replaces"],
        replaced_by=links["replaced_by"],
        amended_by=links["amended_by"],
    )


def number_of(path: str) -> str | None:
    """What "ADR-7" calls the file `0007-….md`."""
    found = _FILE_NAME.match(PurePosixPath(path).name)
    return str(int(found[1])) if found else None


def _first_row(parts: dict[str, str]) -> str:
    return min(re.findall(r"\d{4}-\d\d-\d\d", parts.get("history", "")), default="")


def _parts(text: str) -> dict[str, str]:
    """The text under the first heading of each kind, with its subsections."""
    parts: dict[str, str] = {}
    headings = list(_HEADING.finditer(text))
    for place, heading in enumerate(headings):
        title = _NUMBER.sub("", plain(heading[2]))
        kinds = [kind for kind, wording in _HEADINGS.items() if re.match(wording, title, re.I)]
        if kinds and (place or len(heading[1]) > 1):
            ends = (h.start() for h in headings[place + 1 :] if len(h[1]) <= len(heading[1]))
            parts.setdefault(kinds[-1], text[heading.end() : next(ends, None)])
    return parts


def _blocks(text: str) -> list[str]:
    """Paragraphs and list items. Tables, comments and other headings say little when quoted."""
    blocks = []
    for paragraph in re.split(r"\n\s*\n|\n(?=#)", text):
        heading = _HEADING.match(paragraph := paragraph.strip("\n"))
        if heading and (_REASON_LABEL.match(heading[2]) or re.search("[:：]", heading[2])):
            blocks.append(heading[2])
        items = (item.strip() for item in _ITEM.split(paragraph[heading.end() if heading else 0 :]))
        blocks += [item for item in items if item and not item.startswith(("|", "<", "---", "!["))]
    return blocks


def _not_chosen(options: str, choice: str) -> list[str]:
    named = [heading[2] for heading in _HEADING.finditer(options)]
    numbered = [name for name in named if _OPTION_NAME.match(name)]
    names = numbered or named or _blocks(options)
    if picked := set(_OPTION_NAME.findall(choice)):
        if len(set(keys := [_OPTION_NAME.findall(name)[0] for name in numbered])) < len(keys):
            return []  # several questions, each with its own option 1
        return [name for name, key in zip(numbered, keys, strict=True) if key not in picked]
    fits = [
        likeness(terms, terms_of(choice)) + len(terms & terms_of(choice)) / (len(terms) or 1)
        for terms in (terms_of(_OPTION_NAME.sub("", name)) for name in names)
    ]
    is_clear = any(fits) and fits.count(max(fits)) == 1
    return [name for name, fit in zip(names, fits, strict=True) if is_clear and fit < max(fits)]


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
