"""What a wiki's owner would want to mend, as lines for the end of a command."""

from collections.abc import Iterator

from whywiki.vault.introductions import read_introductions
from whywiki.wiki import Wiki


def problems_of(wiki: Wiki) -> list[str]:
    """List the stale corrections, the broken files and the notes' warnings."""
    skips = [*wiki.skips, *wiki.unreadable_prose()]
    lines = [f"{skip.path}: skipped: {skip.reason}" for skip in skips if skip.broken]
    lines += [f"{r.path}: {warning}" for r in wiki.records for warning in r.warnings]
    return stale_curation(wiki) + lines


def stale_curation(wiki: Wiki) -> list[str]:
    """List the corrections that have no effect, or cannot be read."""
    if wiki.whole:  # what it hides is not here to be found
        return stale_curation(wiki.whole)
    stale = wiki.graph.decision_log.stale if wiki.corrections else []
    name = wiki.project.curation_file.name
    lines = [f"{name}: line {line}: {cause}" for line, cause in stale]
    return lines + wiki.corrections.problems


def topic_advice(wiki: Wiki) -> Iterator[str]:
    """Name the introductions that have no topic, and the notes that could be introductions."""
    found = {topic.key for topic in wiki.graph.topics}
    for key, note in wiki.graph.introductions.items():
        if key not in found:
            yield f"{note.shown_path}: no topic is called {note.title!r}; add it to topics: pin"
    generated = wiki.project.vault / "_generated/wiki/topics"
    is_used = generated in wiki.project.introduction_folders
    if not is_used and (notes := list(read_introductions([generated], wiki.project))):
        yield (
            f"{len(notes)} topic pages in the vault could introduce their topics. To use them, "
            f"add {generated} to topics: introductions"
        )
