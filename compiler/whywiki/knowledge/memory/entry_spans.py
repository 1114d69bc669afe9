"""Cutting a memory file into entries."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whywiki.knowledge.memory.outline import BOLD, SEPARATOR, Block, OutlineHeading, plain
from whywiki.knowledge.memory.sections import announces_rules, sections_of
from whywiki.knowledge.memory.stamps import Dated, days_in, read_dates
from whywiki.text.cues import Cue
from whywiki.text.tokens import count_tokens

_FIELD = Cue("memory.field", r"\W*{}\W*[:：]")
_STATED_RULE = re.compile(r"(?<!rules)[:：] ?\S", re.I)  # as in `## Hard rule: no force pushes`
_LABEL_TOKENS = 6


class EntrySpan(NamedTuple):
    kind: str
    section: OutlineHeading
    parent: OutlineHeading  # the nearest heading, which may be the passage's own
    block: Block
    label: str  # of the group that it is listed in
    dated: Dated
    is_remark: bool

    @property
    def text(self) -> str:
        return f"{self.label}: {self.dated.text}" if self.label else self.dated.text


def passages_of(root: OutlineHeading, lines: Sequence[str]) -> list[EntrySpan]:
    sections = sections_of(root)
    starts = {id(heading) for _, heading in sections}

    def cut(
        kind: str, section: OutlineHeading, heading: OutlineHeading, above: Dated
    ) -> Iterator[EntrySpan]:
        title = read_dates(heading.title)
        states_rule = kind == "rule" and _STATED_RULE.search(title.text)
        has_words = heading is not section or states_rule
        label = SEPARATOR.join(filter(None, (above.text, title.text))) if has_words else ""
        above = Dated(label, title.date or above.date, above.stamps | title.stamps)
        if has_words and _is_one_entry(kind, heading, title, lines):
            body = read_dates(plain(lines[heading.start + 1 : heading.end]))
            text = ": ".join(filter(None, (label, body.text)))
            reviews = {act: day for act, day in body.stamps.items() if act != "replaced"}
            dated = Dated(text, title.date or body.date or above.date, above.stamps | reviews)
            block = Block("heading", heading.start, heading.end)
            yield EntrySpan(kind, section, heading, block, "", dated, False)
            return
        blocks = list(with_their_code(heading.blocks))
        children = [child for child in heading.children if id(child) not in starts]
        has_more = bool(children) or any(block.form != "paragraph" for block in blocks)
        is_file_title = heading.level < 2 and bool(heading.children)
        is_opening = heading is section and (has_more or is_file_title)
        lead, follows_rules = "", False
        for block, following in zip(blocks, [*blocks[1:], None], strict=False):
            own = read_dates(text_of(block, lines))
            is_opening = is_opening and block.form == "paragraph"
            lead = lead if block.form == "item" else ""
            is_lead = block.form == "paragraph" and following and following.form == "item"
            is_announced = kind in ("other", "lesson") and announces_rules(own.text)
            follows_rules = is_announced if block.form == "paragraph" else follows_rules
            if is_lead and own.text.endswith((":", "：")) and _is_label(own.text[:-1]):
                lead = own.text[:-1]
                continue
            dated = Dated(own.text, own.date or above.date, above.stamps | own.stamps)
            is_remark = is_opening and (not own.date or kind == "other")
            group = SEPARATOR.join(filter(None, (label, lead)))
            own_kind = "rule" if is_announced or follows_rules else kind
            yield EntrySpan(own_kind, section, heading, block, group, dated, is_remark)
        for child in children:
            yield from cut(kind, section, child, above)

    passages = (p for kind, h in sections for p in cut(kind, h, h, Dated("", None, {})))
    return sorted((p for p in passages if p.dated.text), key=lambda passage: passage.block.start)


def _is_one_entry(kind: str, heading: OutlineHeading, title: Dated, lines: Sequence[str]) -> bool:
    """Tell whether a heading under a section states one entry, or labels a list of them."""
    if any(child.level < BOLD for child in heading.children):
        return False
    firsts = [lines[block.start] for block in heading.blocks]
    if kind in ("inventory", "routing", "council"):
        return False
    if not firsts or any(map(_FIELD.match, firsts)):
        return True
    if not (title.date and title.text) and all(map(days_in, firsts)):
        return False
    is_list = all(block.form != "paragraph" for block in heading.blocks)
    return kind == "checkpoint" or not (is_list and _is_label(title.text))


def _is_label(text: str) -> bool:
    is_short = count_tokens(text) <= _LABEL_TOKENS and len(text.split()) <= 2
    return is_short and not any(map(str.isdigit, text))


def with_their_code(blocks: Sequence[Block]) -> Iterator[Block]:
    """Join each block of code to the words above it."""
    joined: list[Block] = []
    for block in blocks:
        if block.form == "code" and joined and joined[-1].form != "row":
            joined[-1] = joined[-1]._replace(end=block.end)
        else:
            joined.append(block)
    return iter(joined)


def text_of(block: Block, lines: Sequence[str]) -> str:
    if block.cells:
        first, *others = list(filter(None, block.cells)) or [""]
        return f"{first}: {SEPARATOR.join(others)}" if others else first
    return plain(lines[block.start : block.end])
