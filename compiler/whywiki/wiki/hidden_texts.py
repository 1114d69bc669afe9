"""What memory files and reflections repeat of hidden decisions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from whywiki.vault.reflections.model import PROSE

if TYPE_CHECKING:
    from whywiki.wiki import Wiki


def hidden_texts(wiki: Wiki) -> set[str]:
    """Return each entry of a memory file, and each field of a reflection, that a hide covers."""
    graph = wiki.graph
    if not graph.hidden:
        return set()
    texts = [(file.record_id, entry.text) for file in wiki.memory.files for entry in file.entries]
    texts += [(one.record_id, getattr(one, field)) for one in wiki.reflections for field in PROSE]
    return {text for key, text in texts if text and graph.hidden.covers(graph.by_id[key], "", text)}
