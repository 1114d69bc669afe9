"""The sections of an architecture decision record, and what to quote from each."""

import re

from whywiki.text.cues import Cue
from whywiki.text.headings import headings_of, section_under
from whywiki.text.markup import plain
from whywiki.text.sentences import cues_in
from whywiki.text.spaces import INLINE_SPACE
from whywiki.text.words import likeness, terms_of

_KINDS = ("status", "context", "options", "decision", "reasons", "consequences", "history")
_HEADINGS = {kind: Cue(f"adr.{kind}") for kind in _KINDS}
NUMBER = re.compile(r"^(?:adr[-_ ]?\d+[.:： ]|\d+[.:：])\s*", re.I)

_REASON_LABEL = Cue("adr.reason_label", "{}$")
_OPTION_NAME = Cue("adr.option", r"{} ?([0-9A-Z](?:-[0-9A-Z])?)\b", flags=re.I | re.A)
_RESOLVED = Cue("adr.resolved", whole_words=True)
_ITEM = re.compile(rf"^ ?(?:[-*+]|\d+\.){INLINE_SPACE}+", re.M)
_ROW = re.compile(r"^\|.*", re.M)


def sections_of(text: str) -> dict[str, str]:
    """Return the text under the first heading of each kind, with its subsections."""
    sections: dict[str, str] = {}
    headings = headings_of(text)
    for place, heading in enumerate(headings):
        if place == 0 and heading.level == 1:  # the record's own title
            continue
        title = NUMBER.sub("", plain(heading.title))
        kinds = [kind for kind, cue in _HEADINGS.items() if cue.match(title)]
        if kinds and kinds[-1] not in sections:
            sections[kinds[-1]] = section_under(place, headings, text)
    return sections


def blocks_of(text: str) -> list[str]:
    """Return the paragraphs and list items. Tables, comments and most headings are left out."""
    blocks = []
    for paragraph in re.split(r"\n\s*\n|\n(?=#)", text):
        paragraph = paragraph.strip("\n")
        for heading in headings_of(paragraph)[:1]:  # only its first line can be one
            if _REASON_LABEL.match(heading.title) or re.search("[:：]", heading.title):
                blocks.append(heading.title)
            paragraph = paragraph[heading.end :]
        items = (item.strip() for item in _ITEM.split(paragraph))
        blocks += [item for item in items if item and not item.startswith(("|", "<", "---", "!["))]
    return blocks


def choice_and_reasons(sections: dict[str, str]) -> tuple[list[str], list[str]]:
    decision = sections.get("decision", "")
    blocks = blocks_of(decision)
    cut = next((n for n, block in enumerate(blocks) if _REASON_LABEL.match(block)), len(blocks))
    stated = blocks[:cut]
    if stated and stated[0].endswith(":"):  # it opens by going over the options
        stated = stated[next((n for n, b in enumerate(stated) if _RESOLVED.search(b)), 0) :]
    choice = stated[:1] + [block for block in stated[1:3] if not block.endswith((":", "："))]
    given = blocks[cut + 1 :] or blocks_of(sections.get("reasons", ""))
    nearby = blocks + blocks_of(sections.get("context", ""))[1:]
    implied = (block for block in nearby if "reason" in cues_in(block))
    return choice or _ROW.findall(decision)[2:5], (given or list(implied))[:4]


def not_chosen(options: str, choice: str) -> list[str]:
    """Nothing, unless it is clear which option was chosen."""
    named = [heading.title for heading in headings_of(options)]
    numbered = [name for name in named if _OPTION_NAME.match(name)]
    keys = [_OPTION_NAME.findall(name)[0] for name in numbered]
    if len(set(keys)) < len(keys):
        return []  # several questions, each with its own option 1
    if numbered and (picked := _OPTION_NAME.findall(choice)):
        return [name for name, key in zip(numbered, keys, strict=True) if key not in picked]
    names, chosen = (
        numbered or named or blocks_of(options),
        terms_of(choice.partition("because")[0]),
    )
    fits = [
        likeness(terms, chosen) + len(terms & chosen) / (len(terms) or 1)
        for terms in (terms_of(_OPTION_NAME.sub("", name)) for name in names)
    ]
    is_clear = any(fits) and fits.count(max(fits)) == 1
    return [name for name, fit in zip(names, fits, strict=True) if is_clear and fit < max(fits)]
