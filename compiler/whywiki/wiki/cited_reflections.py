"""`publish.text: cited` for reflections, whose fields are their passages."""

from collections import defaultdict

from msgspec.structs import replace

from whywiki.knowledge.cited.reduction import with_only
from whywiki.model import Record, Turn
from whywiki.site.pages.learning_pages import learning_pages
from whywiki.site.pages.page import Link, items_of
from whywiki.vault.findings import Findings, encode, letters
from whywiki.vault.reflections.model import (
    PROSE,
    Reflection,
    ReflectionTurn,
    is_reflections,
    without_texts,
)
from whywiki.vault.reflections.text import entry_text
from whywiki.wiki import Wiki
from whywiki.wiki.hidden_texts import hidden_texts

_OPENING_CHARS = 200  # pages cut a long field short


def cited_reflections(whole: Wiki) -> dict[str, Record]:
    """By id, each day of reflections with only its cited entries and fields."""
    if not whole.reflections:
        return {}
    entries = {entry.url: entry for entry in _cited_entries(whole)}
    language, zone = whole.project.language, whole.project.settings.zone
    records = {}
    for card in filter(is_reflections, whole.records):
        turns: list[Turn] = []
        for turn in whole.load(card.id).turns:
            if entry := entries.get(f"{card.url}#{turn.anchor}"):
                text = entry_text(entry, language)
                turns.append(
                    ReflectionTurn(turn.role, text, turn.anchor, turn.time, turn.label, entry=entry)
                )
        if turns:
            records[card.id] = with_only(card, turns, zone)
            records[card.id].findings = encode(Findings())
    return records


def _cited_entries(whole: Wiki) -> list[Reflection]:
    """Drop what no page quotes, unless the playbook or the ledger would then say something else.

    They draw on words that they do not quote, as when two runs teach the same lesson.
    """

    def learned(entries: list[Reflection]) -> object:
        return learning_pages(whole.composer, entries, whole.project.settings)

    shown = _shown_beside_links(whole)
    told = without_texts(whole.reflections, hidden_texts(whole))
    entries = [replace(entry, others=()) for entry in told]
    expected = learned(entries)
    linked = [entry for entry in entries if entry.url in shown]
    if learned(linked) == expected:
        entries = linked
    for field in PROSE:
        trimmed = [_unless_shown(entry, field, shown.get(entry.url, "")) for entry in entries]
        if learned(trimmed) == expected:
            entries = trimmed
    return entries


def _unless_shown(entry: Reflection, field: str, shown: str) -> Reflection:
    opening = letters(getattr(entry, field)[:_OPENING_CHARS])
    return entry if opening in shown else replace(entry, **{field: ""})


def _shown_beside_links(whole: Wiki) -> dict[str, str]:
    """By URL, the letters of every line of a page that links there."""
    shown: defaultdict[str, list[str]] = defaultdict(list)
    for item in items_of(whole.pages):
        links = [each for each in (item.link, item.quote, *item.facts) if isinstance(each, Link)]
        for url in {link.url for link in links if "#" in link.url}:
            shown[url] += [link.text for link in links]
    return {url: letters("".join(texts)) for url, texts in shown.items()}
