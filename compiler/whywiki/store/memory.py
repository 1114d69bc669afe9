"""Agents' long-term memory and perspectives, read without opening the rest of the wiki."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec import Raw, msgpack

from whywiki.config import Project
from whywiki.knowledge.memory.model import Flag, Memory, Perspective
from whywiki.model import Record, Skip
from whywiki.store.cache import Cache, cache_key
from whywiki.vault.scan import Around, NoteFile, scan_memory
from whywiki.vault.workspaces import outside_file, role_of, workspaces

_CACHE_NAME = "memory"


class _Source(NamedTuple):
    path: str
    workspace: str
    key: str


def read_memory(project: Project, skipped: Sequence[Skip] = ()) -> Memory:
    """Read the memory and skills, withheld and masked. A wiki's `skipped` may withhold more."""
    left_out = {skip.path for skip in skipped if not skip.broken}
    notes: dict[NoteFile, str] = {}
    skips: list[Skip] = []
    for workspace in workspaces(project):
        found = scan_memory(project, workspace)
        wanted = (n for n in found.notes if n.path not in left_out and role_of(n.path) != "daily")
        notes |= dict.fromkeys(wanted, workspace.name)
        skips += [skip for skip in found.skips if skip.broken and role_of(skip.path) != "daily"]
    cache = Cache(project)
    if not (notes or skips or cache.has(_CACHE_NAME)):
        return Memory()
    around = Around.among(skipped)
    setup = cache_key(project.settings, around)
    sources = [_Source(n.path, name, cache_key(setup, n)) for n, name in notes.items()]
    key = cache_key(sources, skips)
    cached = _cached(cache)
    if key in cached:
        return msgpack.decode(cached[key], type=Memory)
    memory, perspectives = _read(project, sources, skips, cached, around)
    cache.prepare()
    cache.put(_CACHE_NAME, (cache_key(), {key: msgpack.encode(memory), **perspectives}))
    return memory


def memory_paths(project: Project) -> set[str]:
    """Return the paths of the memory files, daily notes and skills."""
    return {note.path for each in workspaces(project) for note in scan_memory(project, each).notes}


def _cached(cache: Cache) -> dict[str, bytes]:
    """Another version's entry may have another shape."""
    version, data = cache.get(_CACHE_NAME, tuple[str, Raw]) or ("", Raw())
    return msgpack.decode(data, type=dict[str, bytes]) if version == cache_key() else {}


def _read(
    project: Project,
    sources: Sequence[_Source],
    skips: list[Skip],
    cached: Mapping[str, bytes],
    around: Around | None,
) -> tuple[Memory, dict[str, bytes]]:
    """Perspectives are long, and are cached apart so that an edit to `MEMORY.md` rereads none."""
    from whywiki.knowledge.memory.assemble import assemble
    from whywiki.knowledge.memory.shown_file import ShownFile
    from whywiki.knowledge.memory.skills import perspective_of
    from whywiki.vault.load import PRIVATE, load
    from whywiki.vault.privacy.hidden import has_span_tag
    from whywiki.vault.privacy.masking import masker_of

    mask = masker_of(project.settings)
    files, other_skills, encoded, withheld = [], [], {}, []
    for path, workspace, key in sources:
        if key in cached:
            encoded[key] = cached[key]
        elif isinstance(record := load(project.vault, [path], project, around), Record):
            file = outside_file(project, path) or project.vault / path
            written = file.read_text("utf-8-sig", "replace").split("\n")
            document = ShownFile(record, written)
            if role_of(path) == "memory":
                files.append((mask(workspace), document))
                if any(map(has_span_tag, written)):
                    withheld.append(path)
            elif perspective := perspective_of(document):
                encoded[key] = msgpack.encode(perspective)
            else:
                other_skills.append(document)
        elif record.broken:
            skips.append(Skip(path, record.reason))
        elif record.reason == PRIVATE and role_of(path) == "memory":
            withheld.append(path)
    perspectives = [msgpack.decode(data, type=Perspective) for data in encoded.values()]
    memory = assemble(files, perspectives, other_skills)
    memory.problems = [Flag("memory-unread", mask(s.path), 1, s.reason) for s in skips]
    memory.withheld = list(map(mask, withheld))
    return memory, encoded


def with_tags(memory: Memory, project: Project) -> Memory:
    """Ask git about the checkpoints. The answer is not cached, and only pages need it."""
    if not memory.files:
        return memory
    from whywiki.store.git_tags import tags_named
    from whywiki.vault.privacy.masking import masker_of

    mask = masker_of(project.settings)
    folders = {mask(workspace.name): workspace.folder for workspace in workspaces(project)}
    template = project.settings.memory.tag_url
    for file in memory.files:
        if checkpoints := {e.line: e.text for e in file.entries if e.kind == "checkpoint"}:
            found = tags_named(list(checkpoints.values()), folders[file.workspace], template, mask)
            file.tags = dict(zip(checkpoints, found, strict=True))
    return memory
