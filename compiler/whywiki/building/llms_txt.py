"""`llms.txt`: a short map of the site for agents, in the format of llmstxt.org."""

from collections.abc import Iterable
from urllib.parse import quote

from whywiki.building.twin_files import TWIN_NAME
from whywiki.site.pages.compose import Composer
from whywiki.site.pages.contents import contents
from whywiki.site.pages.page import Item, Link, Page
from whywiki.site.render.markdown_page import escaped, text_of

_PER_LIST = 25  # the sections' own pages lead to the rest


def llms_file(
    pages: Iterable[Page], composer: Composer, site_name: str, site_url: str | None
) -> bytes:
    labels, by_url = composer.labels, {page.url: page for page in pages}
    lists = contents(by_url, composer)
    lists["contents:sections"].items.insert(
        0, Item(Link(labels["home"], ""), [labels["llms:home"]])
    )
    lists["contents:months"].title = "Optional"  # the format's word for what may be skipped
    extent = ", ".join(map(text_of, composer.extent(composer.graph.records)))
    blocks = [f"# {escaped(site_name)}", f"> {labels['llms:summary'].format(extent)}"]
    blocks.append(labels["llms:guide"].format(TWIN_NAME))
    for section in (section for section in lists.values() if section.items):
        lines = [_line(item, site_url or "") for item in section.items[:_PER_LIST]]
        blocks += [f"## {section.title}", "\n".join(lines)]
    return "\n\n".join(blocks).encode() + b"\n"


def _line(item: Item, site_url: str) -> str:
    # The format's parsers are regular expressions, which end a name at any bracket.
    name = escaped(item.link.text.replace("[", "(").replace("]", ")"))
    notes = escaped(", ".join(map(text_of, item.facts)))
    line = f"- [{name}]({site_url}{quote(item.link.url)}{TWIN_NAME})"
    return f"{line}: {notes}" if notes else line
