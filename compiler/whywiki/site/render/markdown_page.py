"""Compiled pages as Markdown, for their twins in the site and for the Markdown wiki."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from urllib.parse import quote

from whywiki.site.pages.page import Fact, Item, Link, Page, Section
from whywiki.site.pages.prose import paragraphs_of, runs_of

_SPECIAL = re.compile(r"[\\`*\[\]<>|#$~&{_%=]")
_HARMLESS = re.compile(r"(?<=[^\W_])_(?=[^\W_])|[%=](?![%=])")  # `%%` and `==` are Obsidian's
_OPENS_BLOCK = re.compile(r"\d+(?=[.)](?: |$))|(?=[-+])")
_REMEMBERED = 10_000  # written lines


def escaped(text: str) -> str:
    """One line that no reader of Markdown takes for markup."""
    line = " ".join(text.split())
    return _SPECIAL.sub(lambda c: c[0] if _HARMLESS.match(line, c.start()) else f"\\{c[0]}", line)


class PageWriter:
    """Writes the pages that stand at one depth, where a link always reads the same."""

    def __init__(self, address_of: Callable[[str], str | None]) -> None:
        """`address_of` takes a URL from the site's root. Where it gives None, a link is text."""
        self.address_of = address_of
        # The same records, topics and decisions are listed on page after page.
        self._fact = lru_cache(_REMEMBERED)(self._written_fact)
        self._item = lru_cache(_REMEMBERED)(self._written_item)

    def page(self, page: Page, body: Iterable[str] = ()) -> str:
        """`body` is Markdown to stand above the sections, but for a record's episodes."""
        blocks = [f"# {escaped(page.title)}", self._line(page.facts)]
        below = [*body, self._line([page.notice or ""])]
        for section in page.sections:
            (blocks if section.style == "episodes" else below).extend(self._section(section, "##"))
        blocks += below
        blocks.append(self._line(page.pager))
        return "\n\n".join(filter(None, blocks)) + "\n"

    def _section(self, section: Section, level: str) -> Iterator[str]:
        level += "#" * section.is_part
        yield section.title and f"{level} {self._fact(Link(section.title, section.url))}"
        if section.style == "table" and section.items:
            rows = [section.columns, ["---"] * len(section.columns)]
            cells = [*rows, *([item.link, *item.facts] for item in section.items)]
            yield "\n".join(f"| {' | '.join(map(self._fact, row))} |" for row in cells)
        elif section.style == "prose":
            yield self._line(section.items[0].facts)
            for heading, sentences in paragraphs_of(section.items):
                yield heading and f"{level}# {escaped(heading)}"
                yield _as_paragraph(" ".join(map(self._sentence, sentences)))
        elif section.style == "episodes":
            for item in section.items:
                ties = (f"\n  - {self._line([fact])}" for fact in item.facts)
                yield self._item(False, item.link, item.quote) + "".join(ties)
        else:
            shown = (item for item in section.items if item.amount or section.style != "bars")
            is_code = section.style == "code"
            yield "\n".join([self._item(is_code, i.link, i.quote, *i.facts) for i in shown])
        if section.more:
            yield self._fact(section.more)
        for fold in section.folds:
            yield from self._section(fold, "###") if fold.items else ()

    def _sentence(self, sentence: Item) -> str:
        words = ""
        for run in runs_of(sentence):
            text = text_of(run)  # escaping takes the spaces off its ends
            words += " " * text.startswith(" ") + self._fact(run) + " " * text.endswith(" ")
            words = f"{words[:-1]}\\!" if words.endswith("!") else words  # or a link is a picture
        return " ".join([words, *map(self._fact, sentence.facts)])

    def _written_item(self, is_code: bool, link: Link, cited: Link | None, *facts: Fact) -> str:
        shown = [fact if _is_worth_a_link(fact) else text_of(fact) for fact in facts]
        if is_code:
            return f"- {_code(link.text)} {self._line(shown)}".rstrip()
        line = self._line([link, *shown])
        if not cited:
            return f"- {line}"
        quotation = self._line([cited])
        return f"- {line}\n  > {quotation}" if line else f"- > {quotation}"

    def _line(self, facts: Iterable[Fact]) -> str:
        return _as_paragraph(" · ".join(filter(None, map(self._fact, facts))))

    def _written_fact(self, fact: Fact) -> str:
        text = escaped(text_of(fact))
        url = fact.url if text and isinstance(fact, Link) else ""
        is_external = url.startswith(("https://", "http://"))
        address = quote(url, "/:#?&=%@+") if is_external else url and self.address_of(url)
        return f"[{text}]({address})" if address else text


def _as_paragraph(line: str) -> str:
    opening = _OPENS_BLOCK.match(line)
    return f"{opening[0]}\\{line[opening.end() :]}" if opening else line


def text_of(fact: Fact) -> str:
    return fact if isinstance(fact, str) else fact.text


def _is_worth_a_link(fact: Fact) -> bool:
    """Links from the day and the kind on every line of a list would double what an agent reads."""
    return isinstance(fact, str) or not (
        fact.url.startswith("kinds/") or fact.url == f"timeline/{fact.text}/"
    )


def _code(text: str) -> str:
    line = " ".join(text.split())
    ticks = "`" + max(re.findall("`+", line), default="")
    return f"{ticks} {line} {ticks}" if "`" in line else f"`{line}`"
