"""Cutting `<private>` spans and comments out of a note's turns."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import accumulate, compress
from typing import Literal, NamedTuple

from whywiki.model import SPOKEN, Turn
from whywiki.text.code import blank_code
from whywiki.vault.calls.layout import CUT_MARK
from whywiki.vault.privacy.printed import (
    names_markdown,
    output_start,
    private_note_start,
    without_gutter,
)

# An attribute needs its value, since `<private key>` is a placeholder.
_TAG_NAME = r"(?:private|非公開)(?:\s++[\w-]++ ?=[^<>\n]{0,200}+|[ \t]*+)"
_BREAK = "\n\0\n"  # between turns
_PRIVATE_TAG = re.compile(rf"[<＜]/?{_TAG_NAME}[>＞]", re.I)
_MARKS = re.compile(rf"%%|<!--|-->|{_PRIVATE_TAG.pattern}|\0", re.I)
_TYPE_ARGUMENT = re.compile(r"(?<=[A-Za-z0-9_:])<P")  # as in `Key<Private>`
_REMARK = re.compile(r"(?<!\S)%% [^\n%]+ %%|^%%[^\n%{]+%%$", re.M)
_SHOWN_RUN = re.compile(b"\1+")

Kind = Literal["span", "comment", "printed comment"]


class HiddenWords(NamedTuple):
    """Words that were cut."""

    text: str
    kind: Kind


class _Cut(NamedTuple):
    start: int
    end: int
    kind: Kind


class _Laid:
    """The turns end to end. `prose` has the same offsets, and is blank where no mark applies."""

    def __init__(self, turns: Sequence[Turn], marked: Sequence[bool]) -> None:
        self.turns = turns
        self.text = _BREAK.join(turn.text for turn in turns)
        self.is_markdown = [False] * len(turns)
        prose = [" " * len(turn.text) for turn in turns]
        for number, turn in compress(enumerate(turns), marked):
            if _is_said(turn):
                prose[number] = blank_code(turn.text)
            elif names_markdown(turn):
                self.is_markdown[number] = True
                prose[number] = blank_code(without_gutter(turn.text))
        self.prose = _BREAK.join(prose)
        self.starts = list(accumulate((len(t.text) + len(_BREAK) for t in turns), initial=0))
        self.ends = [start - len(_BREAK) for start in self.starts[1:]]

    def number_at(self, position: int) -> int:
        return bisect(self.ends, position)


def cut_hidden(turns: Sequence[Turn]) -> list[HiddenWords]:
    """Change the turns in place, and return what was cut. A span may run over several turns."""
    hidden = _cut_printed_notes(turns)
    marked = [_has_mark(turn) for turn in turns]
    if not any(marked):
        return hidden
    laid = _Laid(turns, marked)
    cuts = [*_private_spans(laid), *_comments(laid), *_html_comments(laid), *_remarks(laid)]
    is_shown = bytearray(b"\1") * len(laid.text)
    for start, end, kind in sorted(cuts):
        if is_shown[end - 1] or kind == "comment":
            hidden.append(HiddenWords(_MARKS.sub("\n", laid.text[start:end]), kind))
            is_shown[start:end] = bytes(end - start)
    for turn, start, end in zip(turns, laid.starts, laid.ends, strict=False):
        if is_shown.find(0, start, end) >= 0:
            runs = _SHOWN_RUN.finditer(is_shown, start, end)
            turn.text = "".join(laid.text[run.start() : run.end()] for run in runs).strip("\n")
    return hidden


def without_hidden(text: str) -> str:
    """Cut the spans and comments out of one value, as out of a prompt."""
    if "%%" not in text and not has_span_tag(text):
        return text
    turn = Turn("user", text)
    cut_hidden([turn])
    return turn.text


def has_span_tag(text: str) -> bool:
    """Tell whether the text holds an opening or a closing tag."""
    return ("<" in text or "＜" in text) and bool(_PRIVATE_TAG.search(text))


def _is_said(turn: Turn) -> bool:
    """A turn that was taken back is folded, but its marks were typed as in any other."""
    return turn.role in SPOKEN or turn.is_taken_back


def _has_mark(turn: Turn) -> bool:
    text = turn.text
    # Looking for one character is ten times as fast as looking for two.
    if "%" in text and "%%" in text:
        return True
    if "<" in text and "<!--" in text and (turn.role == "note" or names_markdown(turn)):
        return True
    return has_span_tag(text)


def _cut_printed_notes(turns: Sequence[Turn]) -> list[HiddenWords]:
    hidden = []
    for turn in turns:
        if not _is_said(turn) and (start := private_note_start(turn)) is not None:
            hidden.append(HiddenWords(turn.text[start:], "span"))
            turn.text = turn.text[:start].rstrip()
    return hidden


def _private_spans(laid: _Laid) -> Iterator[_Cut]:
    """A closed pair counts even in code. A tag with no partner hides its side of the turn."""
    opened: list[re.Match[str]] = []
    last_closer: dict[int, int] = {}  # by turn
    for tag in _PRIVATE_TAG.finditer(laid.text):
        start, end = tag.span()
        if laid.text[start - 1 : start] == laid.text[end : end + 1] == "`":
            continue
        if tag[0][1] != "/":
            opened.append(tag)
        elif opened:
            yield _Cut(opened.pop().start(), end, "span")
        elif laid.is_markdown[number := laid.number_at(start)] and laid.prose[start] == tag[0][0]:
            last_closer[number] = end
    for number, end in last_closer.items():  # a tool printed only the end of the span
        start = laid.starts[number] + output_start(laid.turns[number])
        if start < end:
            yield _Cut(start, end, "span")
    if not opened:
        return
    cut_short = {laid.number_at(found.end() - 1) for found in CUT_MARK.finditer(laid.text)}
    covered = 0
    for tag in opened:
        start = tag.start()
        if start < covered or _TYPE_ARGUMENT.match(laid.text, start):
            continue
        number = laid.number_at(start)
        is_folded = not _is_said(laid.turns[number])
        if laid.prose[start] == tag[0][0] or (
            is_folded and (number in cut_short or _opens_line(laid.text, start))
        ):
            covered = laid.ends[number]
            yield _Cut(start, covered, "span")


def _opens_line(text: str, position: int) -> bool:
    before = text[max(0, position - 20) : position].rpartition("\n")[2]
    return not without_gutter(before).strip()


def _comments(laid: _Laid) -> Iterator[_Cut]:
    prose, position = laid.prose, 0
    while (start := prose.find("%%", position)) >= 0:
        position = start + 2
        number = laid.number_at(start)
        turn_end, is_printed = laid.ends[number], laid.is_markdown[number]
        closer = prose.find("%%", position)
        is_closed_in_turn = 0 <= closer < turn_end
        if is_printed and not is_closed_in_turn and _is_percentage(prose, start):
            continue
        if is_printed:
            end = closer + 2 if is_closed_in_turn else turn_end
        elif _is_alone(prose, start) and closer >= 0 and _is_alone(prose, closer):
            end = closer + 2
        elif laid.turns[number].role == "note":
            end = closer + 2 if is_closed_in_turn else turn_end
        elif is_closed_in_turn and not _is_speech(prose, start, closer):
            end = closer + 2
        else:
            continue
        position = end
        yield _Cut(start, end, "printed comment" if is_printed else "comment")


def _html_comments(laid: _Laid) -> Iterator[_Cut]:
    """Only in a note or a printed Markdown file. Left open, one must start its line."""
    for number, turn in enumerate(laid.turns):
        if turn.role != "note" and not laid.is_markdown[number]:
            continue
        position, turn_end = laid.starts[number], laid.ends[number]
        last_closer = laid.text.rfind("-->", position, turn_end)
        while (start := laid.prose.find("<!--", position, turn_end)) >= 0:
            if start + 2 <= last_closer:
                position = laid.text.index("-->", start + 2) + 3
            elif _opens_line(laid.text, start):
                position = turn_end
            else:
                position = start + 1
                continue
            yield _Cut(start, position, "comment" if turn.role == "note" else "printed comment")


def _remarks(laid: _Laid) -> Iterator[_Cut]:
    """In other tool text `%%` is mostly code, so only the plainest comments count."""
    for number, turn in enumerate(laid.turns):
        if not _is_said(turn) and not laid.is_markdown[number] and "%%" in turn.text:
            for found in _REMARK.finditer(laid.text, laid.starts[number], laid.ends[number]):
                yield _Cut(*found.span(), "printed comment")


def _is_alone(prose: str, mark: int) -> bool:
    return prose[mark - 1 : mark] in ("", "\n") and prose[mark + 2 : mark + 3] in ("", "\n")


def _is_percentage(prose: str, mark: int) -> bool:
    return bool(re.search(r"(?:\d|%[\w.]+)$", prose[max(0, mark - 6) : mark]))


def _is_speech(prose: str, opener: int, closer: int) -> bool:
    """In a transcript, `100%%`, `%d%%` and `%%time … %%capture` are what someone said."""
    is_magic = re.fullmatch(r"\s%%[a-z]", prose[closer - 1 : closer + 3])
    return _is_percentage(prose, opener) or bool(is_magic)
