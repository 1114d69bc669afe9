"""The pages that reflections add to `memory/`, and their summary for its index."""

from collections.abc import Sequence

from msgspec.structs import replace

from whywiki.config import Settings
from whywiki.knowledge.learning.ledger import compile_ledger
from whywiki.knowledge.learning.playbook import compile_playbook, priorities
from whywiki.knowledge.learning.strategy import review
from whywiki.site.pages.elements import Parts
from whywiki.site.pages.learning_parts import paged
from whywiki.site.pages.ledger_page import ledger_page
from whywiki.site.pages.page import Item, Link, Page, Section
from whywiki.site.pages.playbook_page import playbook_page
from whywiki.site.pages.strategy_page import strategy_page
from whywiki.vault.privacy.masking import masker_of
from whywiki.vault.reflections.model import Reflection

_FIRST_PAGE_ITEMS = 30


def learning_pages(
    parts: Parts, entries: Sequence[Reflection], settings: Settings
) -> tuple[list[Page], list[Section]]:
    """Both are empty without reflections or a strategy."""
    labels, present = parts.labels, parts.graph.present
    ledger = compile_ledger(entries, present.reviewed, settings.reflections.overdue_days)
    reviewed = None
    if declared := settings.strategy:
        mask = masker_of(settings)
        shown = replace(declared, focus=mask(declared.focus), metric=mask(declared.metric))
        reviewed = review(declared, entries, present.reviewed)._replace(strategy=shown)
    playbook = compile_playbook(entries, ledger.hypotheses, settings.strategy)
    waiting = priorities(sorted(entries, key=lambda entry: not present.is_slip(entry.day)))
    lists = [
        playbook_page(playbook, waiting, reviewed, labels),
        ledger_page(ledger, settings.strategy, labels),
    ]
    lists = [page for page in lists if page.sections]
    strategy = [strategy_page(reviewed, labels)] if reviewed else []
    cards = [Item(Link(page.title, page.url), page.facts) for page in (*lists, *strategy)]
    summary = [parts.section("learning", "cards", cards)] if cards else []
    summary += [s for page in lists for s in page.sections if s.key == "priorities"]
    return [p for page in lists for p in paged(page, _FIRST_PAGE_ITEMS, labels)] + strategy, summary
