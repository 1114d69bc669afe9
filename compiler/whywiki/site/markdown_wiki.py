"""The wiki as plain Markdown files, for Obsidian and for agents."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from urllib.parse import quote, unquote

import comrak

from whywiki.errors import WhywikiError
from whywiki.files import write_atomically
from whywiki.knowledge.links import WIKILINK
from whywiki.model import SPOKEN, Record, Turn
from whywiki.site.builder import FRAMED_SECTIONS
from whywiki.site.compose import Composer
from whywiki.site.markdown import EXTERNAL
from whywiki.site.page import Fact, Link, Page, Section, file_of
from whywiki.site.references import References
from whywiki.site.shield import is_too_complex, shield, unshield
from whywiki.site.transcript import without_title
from whywiki.vault.code import blank_code
from whywiki.vault.note import GENERATED_MARK
from whywiki.vault.write import fenced

_HEAD = f"---\n{GENERATED_MARK}\n---\n\n"
_SPECIAL = re.compile(r"[\\`*\[\]<>|#$~&{]|(?<![^\W_])_|_(?![^\W_])|[%=](?=[%=])")
# Without maths: comrak would write it out unescaped, and not every reader takes it for maths.
_EXTENSIONS = comrak.ExtensionOptions(
    table=True, strikethrough=True, tasklist=True, cjk_friendly_emphasis=True
)
_NORMALISING = comrak.RenderOptions(prefer_fenced=True, hardbreaks=True)
# In comrak's own output every literal bracket and backtick is escaped, so this cannot be misled.
_NORMAL_TOKEN = re.compile(
    r"(?P<code>(?<!`)(?P<ticks>`++).*?(?<!`)(?P=ticks)(?!`)|^[ >]*(?P<tildes>~{3,}).*?(?P=tildes))"
    r"|\\.|(?P<image>!(?=\[))|\]\((?P<address>(?:\\.|[^\\()\s])*+)",
    re.S | re.M,
)


def wiki_files(
    pages: Iterable[Page], records: Iterable[Record], composer: Composer, references: References
) -> Iterator[tuple[str, str]]:
    for page in pages:
        sections = [Link(composer.labels[s], f"{s}/") for s in FRAMED_SECTIONS]
        note = page.introduction
        introduction = [_turn(note.turns[0], note, references, page.url)] if note else []
        yield file_of(page.url), _page(page, introduction, page.pager if page.url else sections)
    for record in records:
        turns = [_turn(turn, record, references, record.url) for turn in record.turns]
        properties = [
            f"- {escaped(k)}: {escaped(', '.join(v))}" for k, v in record.properties.items()
        ]
        yield (
            file_of(record.url),
            _page(composer.record(record), ["\n".join(properties), *turns], []),
        )


def write_wiki(files: Iterable[tuple[str, str]], folder: Path) -> int:
    """Write the files and delete our stale ones. Someone else's file is never touched."""
    contents = {folder / name: text.encode() for name, text in files}
    ours = {file for file in folder.rglob("*.md") if _is_ours(file)}
    if taken := [file for file in contents if file not in ours and file.exists()]:
        raise WhywikiError(
            f"{taken[0]} was not written by whywiki. Move it, or name another folder."
        )
    for file in ours - contents.keys():
        file.unlink()
    for file, data in contents.items():
        if file not in ours or file.read_bytes() != data:
            file.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(file, data, mode=0o644, durable=False)
    return len(contents)


def _is_ours(file: Path) -> bool:
    with file.open(encoding="utf-8", errors="replace") as text:
        return text.read(len(_HEAD)) == _HEAD


def _page(page: Page, body: list[str], pager: list[Link]) -> str:
    blocks = [
        f"# {escaped(page.title)}",
        _facts(page.facts, page.url),
        escaped(page.notice or ""),
        *body,
    ]
    blocks += [_section(section, page.url) for section in page.sections]
    blocks.append(_facts(pager, page.url))
    return _HEAD + "\n\n".join(filter(None, blocks)) + "\n"


def _section(section: Section, here: str) -> str:
    lines = [f"## {escaped(section.title)}", ""] if section.title else []
    items = [item for part in (section, *section.folds) for item in part.items]
    for item in (item for item in items if item.amount or section.style != "bars"):
        if section.style == "code":
            lines.append(f"- `{item.link.text}` {_facts(item.facts, here)}")
            continue
        lines.append(f"- {_facts([item.link, *item.facts], here)}".rstrip())
        lines += [f"  > {_facts([item.quote], here)}"] if item.quote else []
    return "\n".join(lines)


def _facts(facts: Iterable[Fact], here: str) -> str:
    links = (Link(fact, "") if isinstance(fact, str) else fact for fact in facts)
    return " · ".join(
        f"[{escaped(link.text)}]({_address(link.url, here)})" if link.url else escaped(link.text)
        for link in links
        if link.text
    )


def _address(url: str, here: str) -> str:
    file, mark, anchor = file_of(url).partition("#")
    relative = posixpath.relpath(f"/{file}", posixpath.dirname(f"/{file_of(here)}"))
    return quote(relative) + ("" if anchor == "note" else mark + quote(anchor))


def escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))


def _turn(turn: Turn, record: Record, references: References, here: str) -> str:
    """A turn's heading is its anchor, which is how both Obsidian and GitHub find it."""

    def address_of(reference: str) -> str | None:
        target = references.target(reference, record)
        return _address(target.url, here) if target and target.record else None

    if turn.role not in SPOKEN or is_too_complex(turn.text):
        return f"## {turn.anchor.upper()}\n\n{fenced(turn.text)}"
    if turn.role == "note":
        return _inert(_with_plain_links(without_title(turn.text, record.title)), address_of)
    quoted = _inert(turn.text, lambda _: None).replace("\n", "\n> ")
    return f"## {turn.anchor.upper()}\n\n> {quoted}"


def _with_plain_links(text: str) -> str:
    pieces, position = [], 0
    for link in WIKILINK.finditer(blank_code(text)):
        pieces += [text[position : link.start()], f"[{link[2] or link[1]}]({quote(link[1])})"]
        position = link.end()
    return "".join(pieces) + text[position:]


def _inert(text: str, address_of: Callable[[str], str | None]) -> str:
    """Rewrite Markdown so that it holds no HTML, loads no image and leaves no block open."""

    def vetted(token: re.Match[str]) -> str:
        if token["code"]:
            return unshield(token[0], "<")
        if token["image"]:
            return ""
        address = token["address"]
        if address is None or EXTERNAL.match(address):
            return token[0]
        if within := address_of(unquote(address.replace("\\", ""))):
            return f"]({within}"
        return f"]\\({escaped(unquote(address))}"

    normal = comrak.markdown_to_commonmark(
        shield(text, is_note=False), _EXTENSIONS, None, _NORMALISING
    )
    return unshield(_NORMAL_TOKEN.sub(vetted, normal), "\\<").strip("\n")
