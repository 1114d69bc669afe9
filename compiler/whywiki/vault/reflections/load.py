"""A day of reflections as a record. Each entry is withheld, filtered and masked by itself."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from msgspec.structs import replace

from whywiki.config import Project
from whywiki.errors import WhywikiError
from whywiki.locales import labels_for
from whywiki.model import Skip, Turn, record_id
from whywiki.vault.classify import KindClues, classify
from whywiki.vault.findings import VERSION_KEY, Findings, encode
from whywiki.vault.frontmatter import Frontmatter
from whywiki.vault.load import PRIVATE
from whywiki.vault.note import first_line
from whywiki.vault.privacy.filters import held_back
from whywiki.vault.privacy.hidden import has_span_tag, without_hidden
from whywiki.vault.privacy.masking import SECRET, Masker, masker_of
from whywiki.vault.privacy.mentions import TiedRecord
from whywiki.vault.privacy.private_marks import has_private_tag, is_private
from whywiki.vault.reflections.days import Day, read_lines
from whywiki.vault.reflections.model import SOURCE, Reflection, ReflectionTurn
from whywiki.vault.reflections.parse import TEXTS, Row, reflection_of, row_of, text_of
from whywiki.vault.reflections.spellings import fields_of
from whywiki.vault.reflections.text import entry_text

_TITLED_ENTRIES = 3
_FLAGS = ("private", "publish")
_SESSION_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?<=records/)[0-9a-f]{12}")
_RECORD_ID = re.compile(r"[0-9a-f]{12}")


def load_day(day: Day, project: Project) -> TiedRecord | Skip:
    """Load one day's reflections as a record, with a turn for each that may be shown."""
    if (lines := read_lines(day, project.vault)) is None:
        raise WhywikiError(f"{day.path} changed while it was being read. Run again.")
    mask = masker_of(project.settings)
    kind, rule = classify(KindClues(path=day.path, source=SOURCE), project.settings.rules)
    record = TiedRecord(
        id=record_id(f"{day.path}#{day.key}"),
        shown_path=mask(day.path),
        title="",
        source=SOURCE,
        kind=kind,
        rule=rule,
        is_transcript=True,
    )
    zone, reason = project.settings.zone, PRIVATE
    entries: list[Reflection] = []
    withheld = set(day.withheld)
    seen: Counter[str] = Counter()
    for number, line in lines:
        row = row_of(line)
        if row.pop(VERSION_KEY, None):  # an export has cut the day down to what pages cite
            record.findings = encode(Findings())
        entry, unread = reflection_of(row, zone)
        owners = _owners(entry)
        record.owners += owners
        if _is_private(row, entry) or not withheld.isdisjoint(owners):
            continue
        if project.is_filtered and (why := held_back(_described(record, [entry], day), project)):
            reason = why
            continue
        seen[entry.id] += 1
        if seen[entry.id] > 1:
            entry.id += f"-{seen[entry.id]}"
        entry.record_id, entry.path, entry.line = record.id, record.shown_path, number
        entries.append(_masked(entry, mask))
        record.warnings += [f"line {number}: {field} is not understood" for field in unread]
    if not entries:
        return Skip("", f"{reason} ({day.key})", withheld_ids=[record.id])
    names = list(dict.fromkeys(entry.name for entry in entries))
    record.title = " / ".join(map(first_line, names[:_TITLED_ENTRIES]))
    if len(names) > _TITLED_ENTRIES:
        record.title += " …"
    record.turns = [_turn(entry, project.language) for entry in entries]
    return replace(_described(record, entries, day), path="")


def _owners(entry: Reflection) -> list[str]:
    """Its own id, and the record of each session that it may name."""
    texts = [entry.task_id, *entry.tags, *(value for _, value in entry.others)]
    names = [name for text in texts for name in text.split("\n") if " " not in name]
    names += _SESSION_ID.findall("\n".join([*texts, *(getattr(entry, f) for f in TEXTS)]))
    ids = [name for name in names if _RECORD_ID.fullmatch(name)]
    return [entry.id, *ids, *(record_id(name) for name in names if name)]


def _described(record: TiedRecord, entries: list[Reflection], day: Day) -> TiedRecord:
    def distinct(texts: Iterable[str]) -> list[str]:
        return [name for name in dict.fromkeys("\n".join(texts).split("\n")) if name]

    named = {key: distinct(getattr(e, key) for e in entries) for key in ("project", "author")}
    return replace(
        record,
        path=day.path,
        date=entries[0].day,
        tags=distinct(tag for entry in entries for tag in entry.tags),
        properties={key: values for key, values in named.items() if values},
    )


def _turn(entry: Reflection, language: str) -> Turn:
    label = labels_for(language)["reflection:turn"]
    text = entry_text(entry, language)
    return ReflectionTurn("assistant", text, entry.id, entry.time, label, entry=entry)


@lru_cache(256)
def _flag_keys(keys: tuple[str, ...]) -> list[tuple[str, list[str]]]:
    """Return every key that spells each privacy flag, so that one cannot undo another."""
    found = ((name, [key for key in keys if name in fields_of((key,))]) for name in _FLAGS)
    return [(name, own) for name, own in found if own]


def _is_private(row: Row, entry: Reflection) -> bool:
    flags = {name: [text_of(row[key]) for key in keys] for name, keys in _flag_keys(tuple(row))}
    is_tagged = has_private_tag(word for tag in entry.tags for word in tag.replace("#", "").split())
    return is_tagged or bool(flags and is_private("", Frontmatter(flags)))


def _masked(entry: Reflection, mask: Masker) -> Reflection:
    """Mask an entry. Most hold nothing to hide, and one look at all their text shows that."""
    pairs = [f"{key}: {value}" for key, value in entry.others]
    texts = [getattr(entry, field) for field in TEXTS]
    names = [metric.name for metric in entry.metrics]
    whole = "\n".join([*texts, *pairs, *names, *entry.settles, *entry.tags])
    if "%%" not in whole and not has_span_tag(whole) and mask(whole) == whole:
        return entry

    def clean(text: str) -> str:
        return mask(without_hidden(text))

    # A value is masked beside its key: `password: …` is only a secret as a pair.
    others = (clean(pair).partition(": ") for pair in pairs)
    return replace(
        entry,
        **{field: clean(text).strip() for field, text in zip(TEXTS, texts, strict=True)},
        metrics=tuple(replace(metric, name=clean(metric.name)) for metric in entry.metrics),
        settles=tuple(map(clean, entry.settles)),
        tags=tuple(map(clean, entry.tags)),
        others=tuple((key, value if colon else SECRET) for key, colon, value in others),
    )
