"""Reading a `SKILL.md` file as a perspective, if it is one."""

import hashlib
import re
from itertools import pairwise

from whywiki.knowledge.memory.dimensions import dimensions_of, part_called
from whywiki.knowledge.memory.document import Document
from whywiki.knowledge.memory.domains import domains_of
from whywiki.knowledge.memory.model import Perspective
from whywiki.knowledge.memory.quick_reference import summary_of, updated_in, version_in
from whywiki.knowledge.memory.stamps import days_in
from whywiki.model import Record
from whywiki.text.tokens import count_tokens

_WORD = r"perspectives?|persona\b|視座|視点|视角"
_NAMED_SO = re.compile(_WORD, re.I)
_AFFIX = re.compile(rf"[-_ の的]{{0,9}}(?:{_WORD})[-_ ]*|^the ", re.I)
_QUICK_REFERENCE = r"quick[-_ ]?ref|cheat[-_ ]?sheet|速查|クイックリファレンス|早見"
QUICK_REFERENCE = re.compile(_QUICK_REFERENCE, re.I)
_ABOUT_PERSPECTIVES = re.compile(
    rf"{_QUICK_REFERENCE}|^(?:audit|rout(?:er|ing)|councils?|template|index)?$", re.I
)
_GOOD_AT = (
    r"^\W*(?:good (?:at|for)|best for|strengths|when to use|use (?:it |this )?(?:when|for)"
    r"|擅长|适用场景|得意|使いどころ|向いている)"
)
_SENTENCE_END = re.compile(r"(?<=[。！？])(?![^「]{0,80}」)|(?<=[.!?])\s+(?=[A-Z])")
_NOT_FOR = re.compile(
    r"^\W*(?:do not|don't|not for|never|不要|不可用|不适)|(?:使わ|向か|起動し)ない", re.I
)
_QUOTED = re.compile(r"[「“\"]([^「」“”\"]{2,60})[」”\"]")
_TITLE_END = re.compile(r" [·|–—-] |[:：（(—]")
_VERSION_LINE = re.compile(r"^\W{0,20}(?:version|版本|バージョン)\W.*|^# .*", re.I | re.M)


def name_of(record: Record) -> str:
    return record.value("name") or record.shown_path.split("/")[-2:][0].lstrip("@")


def perspective_of(document: Document) -> Perspective | None:
    """A skill is one if it is called so, or has one of the dimensions. Its URL is set later."""
    record, text = document.record, "\n".join(document.lines)
    name = _AFFIX.sub("", name_of(record))
    is_called_so = bool(_NAMED_SO.search(f"{name_of(record)} {record.shown_path} {record.title}"))
    if _ABOUT_PERSPECTIVES.search(name):
        return None
    if not is_called_so and not dimensions_of(document, is_perspective=False):
        return None
    dimensions = dimensions_of(document, is_perspective=True)
    title = name if record.title.lower() == "skill" else record.title
    title = _AFFIX.sub("", _TITLE_END.split(title)[0]).strip() or title
    sentences = _SENTENCE_END.split(" ".join((record.value("description") or "").split()))
    purposes = [s.strip() for s in sentences if s.strip() and not _NOT_FOR.search(s)]
    good_at = part_called(_GOOD_AT, document)
    strengths = [f"{p.name} {p.gist}".strip() for p in good_at.points] if good_at else []
    triggers = _QUOTED.findall(" ".join(purposes)) + record.properties.get("triggers", [])
    folders = record.shown_path.rpartition("skills/")[2].split("/")[:-2]
    version = _setting(record, "version") or version_in(" ".join(_VERSION_LINE.findall(text)))
    return Perspective(
        name=name,
        title=title,
        path=record.shown_path,
        url="",
        full_url=record.url,
        aliases=[name, title, re.split("[·・]", title)[-1], *record.aliases],
        version=version and version.lstrip("vV"),
        date=updated_of(document),
        fingerprint=hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:8],
        tokens=count_tokens(text),
        dimensions=dimensions,
        strengths=strengths + purposes,
        triggers=triggers,
        domains=domains_of(" ".join([*strengths, *purposes, *record.tags, title]))[:3],
        cluster=_setting(record, "cluster", "category", "domain") or next(iter(folders), None),
        quick_reference=summary_of(document, dimensions, purposes),
    )


def updated_of(document: Document) -> str | None:
    record = document.record
    stated = days_in(_setting(record, "updated", "last_updated", "modified") or "")
    days = (*stated, record.date, updated_in("\n".join(document.lines)))
    return max(filter(None, days), default=None)


def _setting(record: Record, *keys: str) -> str | None:
    """At the top of the frontmatter or under `metadata`, which is read as one flat list."""
    nested = dict(pairwise(record.properties.get("metadata", ())))
    return next(filter(None, (record.value(key) or nested.get(key) for key in keys)), None)
