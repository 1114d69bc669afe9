"""Putting stored summaries on their pages, labelled as a model's and linked to their sources."""

from collections.abc import Mapping

from msgspec.structs import replace

from whywiki.locales import Labels
from whywiki.model import Skip
from whywiki.site.pages.page import Fact, Item, Link, Page, Section
from whywiki.site.pages.summary_sources import Sources, are_same
from whywiki.vault.privacy.masking import Masker
from whywiki.vault.summaries import LENSES, Lens, Summary, summary_path


def with_summaries(
    page: Page, stored: Mapping[str, Summary | Skip], sources: Sources, labels: Labels, mask: Masker
) -> Page:
    """Any source may have shaped any sentence, cited or not. So one that is gone hides them all."""
    sections = [
        _section(summary, lens, page, sources, labels, mask)
        for lens in LENSES
        if isinstance(summary := stored.get(summary_path(page.url, lens)), Summary)
        and summary.sentences
        and all(map(sources.is_there, summary.sources))
    ]
    return replace(page, sections=[*sections, *page.sections]) if sections else page


def _section(
    summary: Summary, lens: Lens, page: Page, sources: Sources, labels: Labels, mask: Masker
) -> Section:
    cited = dict.fromkeys(number for sentence in summary.sentences for number in sentence.cites)
    # Numbered afresh, as a reader meets them.
    marks = {
        old: Link(f"[{new}]", summary.sources[old - 1].url) for new, old in enumerate(cited, 1)
    }
    items = [Item(Link(s.text, ""), [marks[n] for n in s.cites]) for s in summary.sentences]
    remarks: list[Fact] = [labels["prose:by"].format(summary.written_by_model)]
    if not are_same(summary.sources, sources.of(page, lens)):
        remarks.append(labels["prose:outdated"])
    quotations = [
        Item(Link(record.title, record.url), [mark.text], Link(mask(source.text), source.url))
        for number, mark in marks.items()
        if (record := sources.record_of(source := summary.sources[number - 1]))
    ]
    key = f"prose:{lens}"
    fold = Section("", labels["prose:quotations"], "quotes", quotations)
    items.append(Item(Link("", ""), remarks))
    return Section(f"summary-{lens}", labels[key], "prose", items, [fold])
