"""Writing the records that one person shares."""

import unicodedata
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from whywiki.config import Project
from whywiki.errors import WhywikiError
from whywiki.model import Record, record_id
from whywiki.progress import track
from whywiki.sharing.articles import exported_articles
from whywiki.sharing.attachments import attached_paths, is_drawing
from whywiki.sharing.corrections import exported_corrections
from whywiki.sharing.folder import FINDINGS, Change, ExportFolder, Shared
from whywiki.sharing.notes import note_name, note_text, portable
from whywiki.sharing.readings import exported_readings
from whywiki.sharing.reflections import exported_lines
from whywiki.starter.pin import check_pin
from whywiki.vault.git import author_of
from whywiki.vault.privacy.last_scan import check_output, checked_attachment
from whywiki.vault.privacy.masking import masker_of
from whywiki.vault.reflections.model import entries_of, is_reflections
from whywiki.wiki import FOR_TOPICS, Wiki


def export(project: Project, folder: Path, *, writing: bool) -> tuple[Wiki, list[Change]]:
    """Work out how an export changes `folder`, and change it if `writing`."""
    folder = folder.resolve()
    for own in (project.vault, project.docs_dir, project.site_dir):
        if folder.is_relative_to(own) or own.is_relative_to(folder):
            raise WhywikiError(f"{folder} overlaps {own}. Export to a folder apart from it.")
    author = author_of(project) or ""
    wiki = Wiki(project.for_publishing(), FOR_TOPICS)
    target = ExportFolder(folder, author)
    known = {record.id for record in wiki.records}
    known.update(*((record_id(skip.path), *skip.withheld_ids) for skip in wiki.skips))
    if target.record_ids and known.isdisjoint(target.record_ids):
        raise WhywikiError(
            f"{folder} holds an export of records that {project.vault} does not have, so it was "
            "left as it is. Give each vault a folder of its own, or delete this one first."
        )
    files = {}
    taken: set[str] = set()
    for name, shared in _files(wiki, author):
        # Masking can make two names one, and so can a file system that ignores case.
        if name.casefold() in taken:
            path = PurePosixPath(name)
            name = str(path.with_stem(f"{path.stem}_{shared.origin}"))
        taken.add(name.casefold())
        if isinstance(shared.content, bytes):
            check_output(name, shared.content, masker_of(wiki.project.settings))
        files[name] = shared
    names = {shared.origin: name for name, shared in files.items() if shared.origin in wiki.by_id}
    files |= exported_corrections(wiki, author, names)
    files |= exported_readings(wiki, names)
    files |= exported_articles(wiki, names)
    check_pin(folder, (shared.needs for shared in files.values() if shared.needs))
    return wiki, target.update(files, writing=writing)


def _files(wiki: Wiki, author: str) -> Iterator[tuple[str, Shared]]:
    graph, vault, mask = wiki.graph, wiki.project.vault, masker_of(wiki.project.settings)
    cards = sorted(wiki.records, key=lambda card: (card.date or "", card.id))
    parents = {record_id(card.session_id): card for card in cards if card.session_id} | graph.by_id
    reflections: list[str] = []
    for card in track(cards, len(cards), "Exporting"):
        record = wiki.load(card.id)
        if is_reflections(record):
            for entry in entries_of(record):
                entry.author = entry.author or mask(author)
            reflections += exported_lines(record)
            continue
        text = note_text(record, author, parents.get(record.parent_id or ""), mask)
        name = note_name(record, is_linked=bool(graph.backlinks.get(record.id)))
        yield name, Shared(text.encode(), record.id, _needs(record))
    if reflections:
        lines = "".join(f"{line}\n" for line in reflections).encode()
        needs = FINDINGS if wiki.project.is_cited_only else ""
        yield "reflections.jsonl", Shared(lines, needs=needs)
    for path in attached_paths(wiki):
        name, file = portable(mask(unicodedata.normalize("NFC", path))), vault / path
        if not is_drawing(path):
            checked_attachment(file)
        content = mask(file.read_text("utf-8", "replace")).encode() if is_drawing(path) else file
        yield name, Shared(content, record_id(path))


def _needs(record: Record) -> str:
    if record.findings:
        return FINDINGS
    return "the facts of tool calls" if any(turn.is_reduced for turn in record.turns) else ""
