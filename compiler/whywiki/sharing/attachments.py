"""The files that go out because a published note refers to them."""

from whywiki.wiki import Wiki


def attached_paths(wiki: Wiki) -> list[str]:
    """List the vault's files that the published notes link to or embed."""
    graph, found = wiki.graph, set()
    for record in wiki.records:
        for link in graph.gists[record.id].links:
            path, _ = graph.resolver.resolve(link, record.path)
            if not path or path in graph.by_path:
                continue
            if is_drawing(path) or wiki.references.target(link, record):
                found.add(path)
    return sorted(found)


def is_drawing(path: str) -> bool:
    """Tell whether a file is SVG, the one kind of attachment that can be masked."""
    return path.lower().endswith(".svg")
