"""Masking secrets and personal identifiers, also where they are written in disguise."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

import re2
from msgspec import Struct

from whywiki.config import Settings
from whywiki.config.base import listed
from whywiki.config.own_patterns import joined
from whywiki.vault.privacy.context_rules import CONTEXTS, ONE_LINE, TWO_LINES
from whywiki.vault.privacy.disguises import DISGUISE, INVISIBLE, undisguise, visible
from whywiki.vault.privacy.secret_rules import HOME, KEYS, NAMES
from whywiki.vault.privacy.secret_rules import MASKS as MASKS
from whywiki.vault.privacy.secret_rules import SECRET as SECRET

RE2_MEMORY = 64 * 1024 * 1024  # bytes for each automaton
PRIVATE_KEY, OWN_PATTERN = "private key", "match of a `mask:` pattern"
_PERSONAL = {*NAMES, "chat account"}
_SHAPES = list((KEYS | NAMES).items())
_SHAPE_PATTERNS = tuple(rule.pattern for _, rule in _SHAPES)
_CONTEXT_HINTS = tuple(sorted({rule.hint or rule.pattern for rule in CONTEXTS.values()}))
_CONTEXT_TABLES = {True: list(ONE_LINE.items()), False: list(TWO_LINES.items())}
_SHORT_CHARS = 100
_USUAL_LINE_BYTES = 1000
_MAX_REREAD_CHARS = 300  # without a limit, one long line would take quadratic time

KEY_MARK = "-----(?:BEGIN|END) [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
# Tools print a key's lines with any prefix, such as a line number, and may cut its middle out.
_BASE64 = r"(?:[A-Za-z0-9+/=]|\\[+/]|\\u00(?i:2b|3d))"  # also as JSON writers escape it
_KEY_LINE = re.compile(
    rf"(?:(?<=\\[nr])|(?<![\\\w+/]))(?!=){_BASE64}{{32,}}"
    rf"|(?:(?<=\n)|(?<=\\n)){_BASE64}++(?=(?:\s|\\[nr])*\Z)"
)
_KEY_REACH = 8000  # characters from a mark; an 8192-bit key fits
_MASKS_IN_A_ROW = re.compile(r"\[masked\](?:\s*\[masked\])+")
# Notes are read after masking, so it must leave standing what splits them and what hides.
# Each branch opens with a plain character, which lets `re` skip the rest of a text quickly.
_TAG_REST = r"/?(?i:private|非公開)(?:[>＞]| (?=[\w-]+ ?=))"
_HIDING_MARK = re.compile(rf"<{_TAG_REST}|＜{_TAG_REST}|%%|<!--|-->|#(?<!\S#)(?i:private|非公開)\b")
_HEADING = r"^#{2,3} (?:Transcript$|(?i:[QA]|User |Assistant |Tool |System )\d+(?: · \d\S+|$)?)"
_NOT_FOR_OWN_PATTERNS = re.compile("|".join([_HEADING, *map(re.escape, MASKS)]))


class Secret(NamedTuple):
    line: int  # from 1
    kind: str

    @property
    def is_personal(self) -> bool:
        """An address, an account or a name in a path: nothing that could be revoked."""
        return self.kind in _PERSONAL


class _Span(NamedTuple):
    start: int
    end: int
    kind: str
    mask: str = SECRET


class Masker(Struct, frozen=True):
    """Masks text by the built-in rules and by one wiki's own patterns. Call it with the text."""

    own: str  # the `mask:` patterns, as one expression

    def __call__(self, text: str) -> str:
        """Hide secrets, and drop terminal codes and invisible characters, which could split one."""
        if len(text) < _SHORT_CHARS:
            return _mask_short(text, self.own)
        return _mask(text, self.own)

    def find_secrets(self, text: str) -> list[Secret]:
        """Return what masking would hide, once for each line and kind."""
        return _find_secrets(text, self.own)


BUILT_IN = Masker("")  # never for text that is shown: it lacks the wiki's own patterns


def masker_of(settings: Settings) -> Masker:
    """Return the masker of the wiki that has these settings."""
    return Masker(joined(tuple(listed(settings.mask))))


def _find_secrets(text: str, own: str) -> list[Secret]:
    data, found = text.encode(), []
    number, position = 1, 0
    for start, end in _suspect_lines(data, own):
        number, position = number + data.count(b"\n", position, start), start
        found += [Secret(number, s.kind) for s in _spans(visible(data[start:end].decode()), own)]
    if _suspicion(own).search(data):
        shown, number, position = visible(text), 1, 0
        for span in sorted(_context_spans(shown.encode(), one_line=False)):
            number, position = number + shown.count("\n", position, span.start), span.start
            found.append(Secret(number, span.kind))
    if "PRIVATE KEY" in text:
        number = 1
        for _, original, masked in _around_key_marks(visible(text)):
            if masked != original:
                found.append(Secret(number, PRIVATE_KEY))
            number += original.count("\n")
    return sorted(set(found))


def _mask(text: str, own: str) -> str:
    if "PRIVATE KEY" in text:
        parts = (mark + masked for mark, _, masked in _around_key_marks(visible(text)))
        text = _MASKS_IN_A_ROW.sub(SECRET, "".join(parts))
    data = text.encode()
    pieces, position = [], 0
    for start, end in _suspect_lines(data, own):
        mask_line = _mask_usual_line if end - start < _USUAL_LINE_BYTES else _mask_line
        pieces += [data[position:start].decode(), mask_line(data[start:end], own)]
        position = end
    if not pieces:
        return text
    text = "".join(pieces) + data[position:].decode()
    return _hide(text, _context_spans(text.encode(), one_line=False))


def _mask_line(data: bytes, own: str) -> str:
    line = visible(data.decode())
    return _hide(line, _spans(line, own))


_mask_short = lru_cache(1000)(_mask)  # most are the same few sources, kinds and tags
_mask_usual_line = lru_cache(1000)(_mask_line)  # call after call names the same paths


@cache
def _compiled(patterns: tuple[str, ...], *, captures: bool = False, one_line: bool = True) -> Any:
    options = re2.Options()
    options.max_mem = RE2_MEMORY
    options.never_capture, options.never_nl = not captures, one_line
    return re2.compile(("(?m)" + "|".join(filter(None, patterns))).encode(), options)


@cache
def _context_set(one_line: bool) -> Any:
    """A set tells in one pass which of a table's rules match."""
    options = re2.Options()
    options.max_mem, options.never_capture = RE2_MEMORY, True
    patterns = re2.Set.SearchSet(options)
    for _, rule in _CONTEXT_TABLES[one_line]:
        patterns.Add(f"(?m){rule.pattern}".encode())
    patterns.Compile()
    return patterns


@cache
def _suspicion(own: str) -> Any:
    return _compiled((*_SHAPE_PATTERNS, *_CONTEXT_HINTS, DISGUISE, INVISIBLE, own))


def _suspect_lines(data: bytes, own: str) -> Iterator[tuple[int, int]]:
    position = 0
    while position < len(data) and (found := _suspicion(own).search(data, position)):
        end = data.find(b"\n", found.end())
        end = len(data) if end < 0 else end
        yield data.rfind(b"\n", 0, found.end()) + 1, end
        position = end + 1


def _around_key_marks(text: str) -> Iterator[tuple[str, str, str]]:
    """Each BEGIN or END mark, with the text up to the next: as it is, and masked."""
    marks, between = re.findall(KEY_MARK, text), re.split(KEY_MARK, text)
    for before, part, after in zip(["", *marks], between, [*marks, ""], strict=True):
        head = _KEY_REACH if "BEGIN" in before else 0
        tail = max(head, len(part) - _KEY_REACH if "END" in after else len(part))
        opening, closing = (_KEY_LINE.sub(SECRET, near) for near in (part[:head], part[tail:]))
        yield before, part, opening + part[head:tail] + closing


def _hide(text: str, found: Iterable[_Span]) -> str:
    spans = [(span.start, 1, span.end, span.mask) for span in found]
    if not spans:
        return text
    pieces, position = [], 0
    marks = [mark.span() for mark in _HIDING_MARK.finditer(text)]
    for start, is_secret, end, replacement in sorted([*spans, *((a, 0, b, "") for a, b in marks)]):
        if not is_secret:
            pieces += [text[position:start], text[start:end]]
        elif start >= position:
            pieces += [text[position:start], replacement]
        position = max(position, end)
    return "".join(pieces) + text[position:]


def _spans(line: str, own: str) -> Iterator[_Span]:
    yield from _plain_spans(line, own)
    if undisguised := undisguise(line):
        plain, origins = undisguised
        for span in _plain_spans(plain, own):
            start, end = origins[span.start], origins[span.end]
            # In `C:\Users\aki\.config` the last backslash is no disguise.
            if span.mask != HOME or line[start - 1] != "\\" or line[start] in "\\%":
                yield span._replace(start=start, end=end)


def _plain_spans(line: str, own: str) -> Iterator[_Span]:
    data = line.encode()
    for group, start, value in _matches(_compiled(_SHAPE_PATTERNS, captures=True), data):
        kind, rule = _SHAPES[group - 1]
        if rule.applies(value):
            yield _Span(start, start + len(value), kind, rule.mask)
    yield from _context_spans(data, one_line=True)
    if own:
        data = _NOT_FOR_OWN_PATTERNS.sub(lambda kept: "\n" * len(kept[0]), line).encode()
        for _, start, value in _matches(_compiled((own,)), data):
            yield _Span(start, start + len(value), OWN_PATTERN)


def _context_spans(data: bytes, *, one_line: bool) -> Iterator[_Span]:
    """Each rule searches by itself, since what one lets pass may be a secret to another."""
    for number in _context_set(one_line).Match(data) or ():
        kind, rule = _CONTEXT_TABLES[one_line][number]
        compiled = _compiled((rule.pattern,), captures=True, one_line=one_line)
        position = counted = 0  # in bytes, and the same in characters
        while found := compiled.search(data, position):
            start, end = found.span(found.lastindex)
            counted += len(data[position:start].decode())
            value = data[start:end].decode()
            secret = rule.trim(value)
            is_spared = rule.unless and re.search(rule.unless, data[found.start() : start].decode())
            if secret and not is_spared and rule.applies(secret):
                yield _Span(counted, counted + len(secret), kind)
            passed = secret or value.partition(" ")[0]  # the rest may name another secret
            if len(value) - len(passed) > _MAX_REREAD_CHARS:
                passed = value
            position, counted = start + len(passed.encode()), counted + len(passed)


def _matches(compiled: Any, data: bytes) -> Iterator[tuple[int, int, str]]:
    """The group that matched, where it starts in characters, and its text."""
    position = counted = 0  # in bytes, and the same in characters
    while found := compiled.search(data, position):
        group = found.lastindex or 0
        start, end = found.span(group)
        if start == end:  # a pattern such as `\b`
            return
        counted += len(data[position:start].decode())
        value = data[start:end].decode()
        yield group, counted, value
        position, counted = end, counted + len(value)
