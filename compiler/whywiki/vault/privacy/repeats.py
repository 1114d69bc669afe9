"""Hidden words must not come back through a title, a reply or another note of the session."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from whywiki.model import Record, record_id
from whywiki.vault.note import Note, first_line
from whywiki.vault.privacy.echoes import Echoes, is_cut_from
from whywiki.vault.privacy.masking import Masker

_UNTITLED = "untitled"
# These say where a session ran. They are not made from what was said in it.
_SETTING = ("project", "cwd", "model", "author")


def cut_from_twins(note: Note, records: Sequence[Record]) -> None:
    """Cut what one note of a session hides from all of them, so that their turns still match."""
    shown = "\n".join(turn.text for turn in note.turns)
    lines = {line.strip() for piece in note.hidden for line in piece.text.split("\n")}
    worded = (line for line in lines if any(map(str.isalnum, line)) and line not in shown)
    for words in sorted(worded, key=lambda w: (-len(w), w)):
        for record in records:
            for turn in record.turns:
                turn.text = turn.text.replace(words, "")


def mask_repeats(record: Record, notes: Sequence[Note], mask: Masker) -> None:
    """Change the record in place. `notes` are all whose hidden words it could repeat."""
    for note in notes:
        if not note.hidden:
            continue
        in_the_open = _in_the_open(note)
        if record_id(note.field("parent_session") or "") == record.id:
            in_the_open += "".join(f"\n{t.text}" for t in record.turns if t.role == "user")
        echoes = Echoes(note.spans, in_the_open)
        for turn in record.turns:
            turn.text = echoes.masked(turn.text)
        record.tags = [tag for tag in record.tags if not echoes.are_in(tag)]
        record.aliases = [alias for alias in record.aliases if not echoes.are_in(alias)]
        record.properties = {
            key: values if key in _SETTING else [echoes.masked(value) for value in values]
            for key, values in record.properties.items()
        }
        if record.is_transcript:
            _rename(record, note, in_the_open, mask)


def _in_the_open(note: Note) -> str:
    """What the person wrote and left unmarked."""
    said = [value for key in _SETTING for value in note.fields.get(key, ())]
    if note.is_transcript:
        said += [turn.text for turn in note.turns if turn.role == "user"]
    else:
        said += [note.stem, *(turn.text for turn in note.turns)]
        said += [value for values in note.fields.values() for value in values]
    return "\n".join(said)


def _rename(record: Record, note: Note, in_the_open: str, mask: Masker) -> None:
    """A session's title and its file's name were made before anything in it was hidden."""
    hidden = [piece.text for piece in note.hidden if piece.kind != "printed comment"]
    comments = [piece.text for piece in note.hidden if piece.kind == "comment"]
    shown = "\n".join(turn.text for turn in record.turns)
    echoes = Echoes(note.spans, in_the_open), Echoes(comments, shown)

    def tells(name: str) -> bool:
        return any(echo.are_in(name) for echo in echoes) or is_cut_from(name, hidden, shown)

    prompt = first_line(next((turn.text for turn in record.turns if turn.role == "user"), ""))
    is_title_hidden = tells(record.title)
    if is_title_hidden:
        record.title = prompt or _UNTITLED
    path = PurePosixPath(record.shown_path)
    if is_title_hidden or tells(mask(path.stem).removeprefix(record.date or "")):
        record.shown_path = str(path.with_stem(f"{record.date or 'undated'}_{record.id}"))
