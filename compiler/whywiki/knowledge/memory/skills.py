"""Reading a `SKILL.md` file as a perspective, if it is one."""

import hashlib
import re
from itertools import pairwise

from whywiki.knowledge.memory.dimensions import dimensions_of, part_called
from whywiki.knowledge.memory.domains import domains_of
from whywiki.knowledge.memory.model import Perspective
from whywiki.knowledge.memory.quick_reference import summary_of, updated_in, version_in
from whywiki.knowledge.memory.shown_file import ShownFile
from whywiki.knowledge.memory.stamps import days_in
from whywiki.model import Record
from whywiki.text.cues import Cue
from whywiki.text.sentences import split_sentences
from whywiki.text.tokens import count_tokens

_NAMED_SO = Cue("perspectives.perspective")
_AFFIX = Cue("perspectives.perspective", "(?:[-_ ]|{possessive}){0,9}{}[-_ ]*|^{article}")
QUICK_REFERENCE = Cue("perspectives.quick_reference")
_ABOUT_PERSPECTIVES = Cue("perspectives.about_perspectives", "{quick_reference}|^{}?$")
_GOOD_AT = Cue("perspectives.good_at", r"^\W*{}")
_NOT_FOR = Cue("perspectives.not_for")
_QUOTED = re.compile(r"[「“\"]([^「」“”\"]{2,60})[」”\"]")
_TITLE_END = re.compile(r" [·|–—-] |[:：（(—]")
_VERSION_LINE = Cue("perspectives.version", r"^\W{0,20}{}\W.*|^# .*", flags=re.I | re.M)


def name_of(record: Record) -> str:
    return record.value("name") or record.shown_path.split("/")[-2:][0].lstrip("@")


def perspective_of(document: ShownFile) -> Perspective | None:
    """Read a skill that is called a perspective, or has a dimension. Its URL is set later."""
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
    sentences = split_sentences(" ".join((record.value("description") or "").split()))
    purposes = [sentence for sentence in sentences if not _NOT_FOR.search(sentence)]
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


def updated_of(document: ShownFile) -> str | None:
    record = document.record
    stated = days_in(_setting(record, "updated", "last_updated", "modified") or "")
    days = (*stated, record.date, updated_in("\n".join(document.lines)))
    return max(filter(None, days), default=None)


def _setting(record: Record, *keys: str) -> str | None:
    """Look a key up in the frontmatter, or under `metadata`, which is read as one flat list."""
    nested = dict(pairwise(record.properties.get("metadata", ())))
    return next(filter(None, (record.value(key) or nested.get(key) for key in keys)), None)
