"""Saving a session's pictures in the vault."""

from pathlib import Path

from whywiki.errors import SkipFile
from whywiki.files import write_atomically
from whywiki.ingest.data_folder import make_private
from whywiki.sources.session import Session
from whywiki.vault.pictures import PICTURES_FOLDER, without_embeds


def save_pictures(vault: Path, session: Session, old_note: bytes, new_note: bytes) -> None:
    """Write the pictures that a note has gained. One whose file the user deleted stays away."""
    pictures = {name: data for m in session.messages for name, data in m.pictures}
    if not pictures:
        return
    old, new = (set(without_embeds(note.decode())[1]) for note in (old_note, new_note))
    folder = vault / PICTURES_FOLDER
    if not folder.resolve().is_relative_to(vault):
        raise SkipFile(f"{folder} is a link that leads out of the vault", broken=True)
    for name in (new - old) & pictures.keys():
        if not (folder / name).exists():
            write_atomically(make_private(folder) / name, pictures[name])
