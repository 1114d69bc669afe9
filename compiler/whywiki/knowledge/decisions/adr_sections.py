"""The sections of an architecture decision record, and what to quote from each."""

import re

from whywiki.text.markup import plain
from whywiki.text.sentences import cues_in
from whywiki.text.spaces import INLINE_SPACE
from whywiki.text.words import likeness, terms_of

HEADINGS = {
    "status": "status|ステータス|状態",
    "context": "context|problem|コンテキスト|文脈|背景",
    "options": "(?:considered )?(?:options|alternatives)|(?:検討した)?(?:選択肢|代替案)",
    "decision": "decisions?(?: outcome)?$|proposal|決定",
    "reasons": "rationale|reasons?|decision drivers|(?:主な|採用|選定|決定)?理由|根拠",
    "consequences": "consequences|帰結|影響|結果",
    "history": "change ?log|history|変更履歴",
}
NUMBER = re.compile(r"^(?:adr[-_ ]?\d+[.:： ]|\d+[.:：])\s*", re.I)

_HEADING = re.compile(rf"^(#{{1,6}}){INLINE_SPACE}+(.*)", re.M)
_REASON_LABEL = re.compile(rf"\W*(?:{HEADINGS['reasons']})\W*$|.*理由[:：]$", re.I)
_OPTION_NAME = re.compile(r"(?:選択肢|option|案) ?([0-9A-Z](?:-[0-9A-Z])?)\b", re.I | re.A)
_ITEM = re.compile(rf"^ ?(?:[-*+]|\d+\.){INLINE_SPACE}+", re.M)
_ROW = re.compile(r"^\|.*", re.M)
_RESOLVED = re.compile(
    r"\bwe (?:will|shall|are going to|(?:have )?(?:decided (?:to|on)|chose|selected))|\bchosen\b",
    re.I,
)


def sections_of(text: str) -> dict[str, str]:
    """The text under the first heading of each kind, with its subsections."""
    sections: dict[str, str] = {}
    headings = list(_HEADING.finditer(text))
    for place, heading in enumerate(headings):
        title = NUMBER.sub("", plain(heading[2]))
        kinds = [kind for kind, wording in HEADINGS.items() if re.match(wording, title, re.I)]
        if kinds and (place or len(heading[1]) > 1) and kinds[-1] not in sections:
            ends = (h.start() for h in headings[place + 1 :] if len(h[1]) <= len(heading[1]))
            sections[kinds[-1]] = text[heading.end() : next(ends, None)]
    return sections


def blocks_of(text: str) -> list[str]:
    """Paragraphs and list items. Tables, comments and most headings say little when quoted."""
    blocks = []
    for paragraph in re.split(r"\n\s*\n|\n(?=#)", text):
        heading = _HEADING.match(paragraph := paragraph.strip("\n"))
        if heading and (_REASON_LABEL.match(heading[2]) or re.search("[:：]", heading[2])):
            blocks.append(heading[2])
        items = (item.strip() for item in _ITEM.split(paragraph[heading.end() if heading else 0 :]))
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
    named = [heading[2] for heading in _HEADING.finditer(options)]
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
