"""One file of the vault, parsed but not yet masked: what it says, and what can be inferred."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from datetime import date, tzinfo
from functools import cached_property
from pathlib import Path, PurePosixPath

from whywiki.errors import SkipFile
from whywiki.model import SPOKEN, Turn, record_id
from whywiki.text.code import blank_code
from whywiki.text.tags import INLINE_TAG, tag_name
from whywiki.vault.classify import KindClues
from whywiki.vault.dates import day_in_name, parse_day
from whywiki.vault.frontmatter import blocks_below, read_block
from whywiki.vault.origin import canonical_source, infer_source
from whywiki.vault.pictures import without_embeds
from whywiki.vault.privacy.hidden import HiddenWords, cut_hidden, without_hidden
from whywiki.vault.privacy.mentions import (
    WithheldNames,
    name_keys,
    reflection_ids,
    reflections_written,
)
from whywiki.vault.privacy.private_marks import (
    has_inline_mark,
    has_private_flag,
    has_private_tag,
    is_private,
)
from whywiki.vault.speech.chatgpt_markers import without_markers
from whywiki.vault.speech.codex_directives import without_directives
from whywiki.vault.speech.handwritten import (
    ENDS_KEY,
    REMARK_LABEL,
    displaced_block,
    mark_remarks,
    split_remarks,
)
from whywiki.vault.speech.injected import prompt_parts
from whywiki.vault.turns import REWOUND_ROLES, split_turns
from whywiki.vault.write import FORMAT_KEY

GENERATED_MARK = "generated_by: whywiki"
_MAX_TITLE_CHARS = 80
_EXPORTED_AS = re.compile(r"[0-9a-f]{12}/([0-9a-f]{12})")  # the author, then the record
_COPIES = re.compile(r"(?:^|/)AI-Logs/(?:readable|automation)/")
_HEADING = re.compile(r"\s*# +([^\n]*)\n?")
_FENCED = re.compile(r"^(`{3,})text\n(.*)\n\1(?!`)", re.S | re.M)
_OPENING_MARKS = re.compile(r"\A(?:\s|#++(?!\S)|>(?!=))+")  # not those of `#include` or `>= 3`
_IDENTIFIER = re.compile(r"\w{3,}", re.A)
_DATED_NAME = re.compile(r"(?:\d{4}-\d\d-\d\d|unknown)_(.+?)(?:_[0-9a-f]{8})?(?:_\d)?")


def read_text(file: Path) -> str:
    """Return the file's text with its byte-order mark and line endings, for exact rewriting."""
    try:
        return file.read_bytes().decode()
    except UnicodeDecodeError as error:
        raise SkipFile(
            f"not UTF-8 (at byte {error.start}); save it as UTF-8", broken=True
        ) from None
    except OSError as error:
        raise SkipFile(f"unreadable: {error.strerror}", broken=True) from None


class Note:
    """`clean` is applied to the body before anything is cut from it."""

    def __init__(
        self,
        path: str,
        text: str,
        clean: Callable[[str], str] = str,
        withheld: WithheldNames | None = None,
    ) -> None:
        self.path = unicodedata.normalize("NFC", path)
        text = text.lstrip("\ufeff")
        self._text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
        self._text = withheld.unlinked(self._text) if withheld else self._text
        self._clean, self._withheld = clean, withheld
        self.block = read_block(self._text)
        self.fields = self.block.fields
        self._body = self.block.body
        for start, below in blocks_below(self._text, self.block):
            if below.fields and below.present:  # the note's own, under one that a sync tool added
                self.fields, self._body = self.fields | below.fields, start + below.body
        self._above = self._flags_below = ""
        if "session_id" not in self.fields and (start := displaced_block(self._text)):
            own = read_block(self._text[start:])  # the user has typed above the frontmatter
            self._above = self._text[self._body : start]
            self._flags_below = self._text[start : start + own.end]
            self.fields, self._body = self.fields | own.fields, start + own.body
        if not self._text or self._text.isspace():
            raise SkipFile("empty file")
        if {"raw_session_id", "raw_ref"} & self.fields.keys() or _COPIES.search(self.path):
            # People read these copies, so that is where they may mark a session private.
            original = self.field("raw_session_id")
            marked = record_id(original) if original and self._is_flagged else None
            raise SkipFile("derived copy of another record", withheld_id=marked)
        if f"generated_by: {self.field('generated_by')}" == GENERATED_MARK:
            raise SkipFile("generated file")

    def field(self, *keys: str) -> str | None:
        for key in keys:
            if values := self.fields.get(key):
                return values[0]
        return None

    @property
    def session_id(self) -> str | None:
        written = self.field("session_id")
        return None if written in ("unknown", "None") else written

    @property
    def id(self) -> str:
        """Follows the session where there is one, so that a moved note keeps its URL."""
        return record_id(self.field("same_as") or self.session_id or self.path)

    @property
    def authors_id(self) -> str | None:
        """The id that an exported note with no session has in its author's vault."""
        found = _EXPORTED_AS.fullmatch(self.field("same_as") or "")
        return found[1] if found else None

    @property
    def is_private(self) -> bool:
        if self._is_flagged or has_private_tag(self.tags):
            return True
        own = [t.text for t in self.turns if t.role == "note" or t.label == REMARK_LABEL]
        own += [p.text for p in self.hidden if p.kind == "comment" or not self.is_transcript]
        return any(map(has_inline_mark, own))

    @property
    def _is_flagged(self) -> bool:
        if self._flags_below and has_private_flag(self._flags_below):
            return True
        return is_private(self._text, self.block) or has_private_tag(self.fields.get("tags", ()))

    @cached_property
    def _parts(self) -> tuple[str | None, list[Turn], list[HiddenWords]]:
        written = self._above + self._text[self._body :]
        marked = mark_remarks(written, self.field(ENDS_KEY) or "")
        body = self._clean(marked)
        is_session = bool(self.session_id or self._written_source)
        preface, turns = split_turns(body, is_session=is_session)
        opening = Turn("note", preface, "note")
        if len(marked) > len(written):
            turns = list(split_remarks(turns))
        hidden = self._cut_hidden([opening, *turns])
        for turn in turns:
            if turn.role == "note":  # a remark: cut as a note is, and shown as the user's turn
                turn.role = "user"
            if turn.role in SPOKEN or turn.is_taken_back:
                turn.text, turn.pictures = without_embeds(turn.text)
        heading = _HEADING.match(opening.text)
        # A transcript's heading repeats its title. A note is shown whole.
        opening.text = (
            opening.text[heading.end() if heading and turns else 0 :].strip("\n").rstrip()
        )
        # In a note that we wrote, every role is right already.
        spoken = [
            t for t in (turns if FORMAT_KEY in self.fields else self._refine(turns)) if t.text
        ]
        shown = [opening, *spoken] if opening.text or not spoken else spoken
        return heading and heading[1].strip(), shown, hidden

    def _cut_hidden(self, turns: list[Turn]) -> list[HiddenWords]:
        """Take folded text out of its fence. What stands around the fence, the user has added."""
        pieces, fenced, hidden = [], [], []
        for turn in turns:
            turn.label = turn.label and (without_hidden(turn.label).strip() or None)
            is_ours = turn.role not in SPOKEN and FORMAT_KEY in self.fields
            if turn.label in REWOUND_ROLES:  # speech, which only a `System` heading has fenced
                is_ours = is_ours and (turn.anchor[0] == "s" or bool(_FENCED.fullmatch(turn.text)))
            if not is_ours or not (found := _FENCED.search(turn.text)):
                pieces.append(turn)
                continue
            above, below = turn.text[: found.start()], turn.text[found.end() :]
            turn.text = found[2]
            if above or below:
                three = (Turn("note", above), turn, Turn("note", below))
                fenced.append(three)
                pieces += three
            else:
                pieces.append(turn)
        if self._withheld:
            hidden += [HiddenWords(text, "span") for text in self._withheld.cut_from_calls(turns)]
        hidden += cut_hidden(pieces)
        for three in fenced:
            three[1].text = "\n\n".join(t.text.strip("\n") for t in three if t.text.strip())
        return hidden

    @property
    def turns(self) -> list[Turn]:
        return self._parts[1]

    @property
    def hidden(self) -> list[HiddenWords]:
        """What was cut from the turns."""
        return self._parts[2]

    @property
    def names(self) -> list[int]:
        """The keys of the notes that it may name."""
        return sorted(name_keys(self._text))

    @property
    def reflections(self) -> list[str]:
        """The ids of the reflections that the session wrote."""
        return reflections_written(self.turns) + self.hidden_reflections

    @property
    def hidden_reflections(self) -> list[str]:
        """Those whose ids stand in a private span."""
        return [one for span in self.spans for one in reflection_ids(span)]

    @property
    def spans(self) -> list[str]:
        """The words of its private spans."""
        return [piece.text for piece in self.hidden if piece.kind == "span"]

    @property
    def is_transcript(self) -> bool:
        return self.turns[-1].role != "note"

    def _refine(self, turns: list[Turn]) -> Iterator[Turn]:
        """Undo the noise that converters bake in."""
        for turn, following in zip(turns, [*turns[1:], None], strict=False):
            if turn.role == "user":
                parts = prompt_parts(turn.text)
                main = next((n for n, part in enumerate(parts) if part.role == "user"), 0)
                for number, (role, text, label) in enumerate(parts):
                    anchor = turn.anchor if number == main else f"{turn.anchor}.{number}"
                    yield Turn(role, text, anchor, turn.time, label or turn.label)
                continue
            if self._written_source == "Codex" and turn.role == "assistant":
                turn.text = without_directives(turn.text)
            if self._written_source in ("ChatGPT", None) and turn.role == "assistant":
                turn.text = without_markers(turn.text)
            if self._written_source == "ChatGPT" and turn.role == "assistant":
                is_json = turn.text.startswith("{") and turn.text.endswith("}")
                if is_json and following and (following.role == "assistant" or turn is turns[0]):
                    turn.role = "tool"
            yield turn

    @property
    def first_prompt(self) -> str:
        return next((turn.text for turn in self.turns if turn.role == "user"), "")

    @property
    def stem(self) -> str:
        return PurePosixPath(self.path).stem

    def inferred_title(self) -> str | None:
        if heading := self._parts[0]:
            return heading
        if named := _DATED_NAME.fullmatch(self._clean(self.stem)):
            return _spaced(named[1], first_line(self.first_prompt))
        return first_line(self.first_prompt) or None

    def day(self, zone: tzinfo) -> str | None:
        written = (parse_day(text, zone) for text in map(self.field, ("date", "created")) if text)
        day = next(filter(None, written), None)
        begun = next((parse_day(turn.time, zone) for turn in self.turns if turn.time), None)
        # The date may have been written under another time zone. A turn's time holds in any.
        if day and begun and abs((date.fromisoformat(day) - date.fromisoformat(begun)).days) <= 1:
            return begun
        return day or begun or day_in_name(self.stem)

    @cached_property
    def _written_source(self) -> str | None:
        return canonical_source(self.field("source") or "unknown")

    @property
    def source(self) -> str | None:
        return self._written_source or infer_source(
            self.path, self.tags if self.is_transcript else ()
        )

    @cached_property
    def tags(self) -> list[str]:
        written = self.fields.get("tags", []) + self.fields.get("tag", [])
        separator = r"[,、，\s]+" if len(written) == 1 and "," not in written[0] else r"[,、，]"
        tags = [tag_name(tag) for value in written for tag in re.split(separator, value)]
        if self.turns[0].role == "note" and "#" in self.turns[0].text:
            tags += INLINE_TAG.findall(blank_code(self.turns[0].text))
        return list({tag.casefold(): tag for tag in tags if tag}.values())

    def evidence(self) -> KindClues:
        scheduled = "schedule" if self.field("automation_id") else None
        return KindClues(
            path=self.path,
            source=self.source,
            tags=self.tags,
            cwd=self.field("cwd"),
            entry_point=self.field("entry_point") or scheduled,
            first_prompt=self.first_prompt,
            written_kind=self.field("record_kind"),
            written_auto=self.field("record_kind_auto"),
        )


def _spaced(name: str, prompt: str) -> str:
    """Turn a file name's underscores into spaces, except those of code that the prompt holds."""
    if " " in name:
        return name.strip()
    title = name.replace("_", " ")
    for word in _IDENTIFIER.findall(prompt):
        title = title.replace(word.replace("_", " "), word)
    return title.strip()


def first_line(text: str) -> str:
    """Make a title of a prompt."""
    line = " ".join(_OPENING_MARKS.sub("", text).partition("\n")[0].split())
    return line if len(line) <= _MAX_TITLE_CHARS else line[: _MAX_TITLE_CHARS - 1].rstrip() + "…"
