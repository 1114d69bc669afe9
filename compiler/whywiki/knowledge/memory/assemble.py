"""Putting the memory files and skills of every workspace together."""

import re
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from whywiki.knowledge.memory.model import Memory, MemoryFile, Perspective
from whywiki.knowledge.memory.quick_reference import written_reference
from whywiki.knowledge.memory.shown_file import ShownFile
from whywiki.knowledge.memory.skills import QUICK_REFERENCE, name_of, updated_of
from whywiki.knowledge.memory.tables import Names, rows_of
from whywiki.knowledge.topics.names import slug

_AFTER_NAME = re.compile(r" [–—-] |[:：（(—]")


def assemble(
    files: Sequence[tuple[str, ShownFile]],
    perspectives: Sequence[Perspective],
    other_skills: Sequence[ShownFile],
) -> Memory:
    """Join the memory `files`, each with its workspace's name, to the perspectives and skills."""
    memory = Memory(other_skills=[skill.record.id for skill in other_skills])
    taken: set[str] = set()
    for workspace, document in files:
        url = f"memory/{_unique(slug(f'long-term {workspace}'), taken)}/"
        memory.files.append(MemoryFile(workspace, document.record.id, url, document.entries()))
    for perspective in perspectives:
        perspective.name = _unique(slug(perspective.name) or "perspective", taken)
        perspective.url = f"perspectives/{perspective.name}/"
    by_name = {perspective.name: perspective for perspective in perspectives}
    guides = [*(document for _, document in files), *other_skills] if perspectives else []
    for guide in guides:
        _attach_references(guide, by_name)
    names = Names(perspectives)
    clustered: dict[str, Perspective] = {}
    for guide in guides:
        memory.routes += rows_of(guide, "routing", names)
        memory.councils += rows_of(guide, "council", names)
        for row in rows_of(guide, "inventory", names):
            for name in (name for name in row.members if name not in clustered):
                clustered[name] = replace(by_name[name], cluster=row.topic)
    unlisted = [p for name, p in by_name.items() if name not in clustered]
    return replace(memory, perspectives=[*clustered.values(), *unlisted])


def _unique(name: str, taken: set[str]) -> str:
    unique, number = name, 1
    while unique in taken:
        number += 1
        unique = f"{name}-{number}"
    taken.add(unique)
    return unique


def _attach_references(guide: ShownFile, by_name: Mapping[str, Perspective]) -> None:
    """Give each perspective the quick reference that someone wrote for it in `guide`.

    In a quick-reference skill or section, a heading that names one perspective is its entry.
    """
    if QUICK_REFERENCE.search(f"{name_of(guide.record)} {guide.record.title}"):
        parts = [guide.root]
    else:
        parts = [h for h in guide.root.walk() if QUICK_REFERENCE.search(h.title)]
    if not parts:
        return
    names, updated = Names(list(by_name.values())), updated_of(guide)
    for heading in (heading for part in parts for heading in part.walk()):
        title = _AFTER_NAME.split(heading.title)[0]
        named = [by_name[name] for name in names.within(title)]
        if len(named) == 1 and not named[0].written and heading.end > heading.start + 1:
            named[0].written = written_reference(guide, heading, named[0], updated)
            # Such a heading often gives the name in a second script.
            named[0].aliases += re.findall(r"[ァ-ヺー一-龥·・]{2,}", title)
