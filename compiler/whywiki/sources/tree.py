"""Conversations stored as trees, where an edit or a regenerated answer starts a branch."""

from collections.abc import Iterator, Mapping

from whywiki.sources.values import seconds


def current_branch(
    parents: Mapping[str, str | None], times: Mapping[str, object], leaf: object
) -> list[str]:
    """The ids from the root to `leaf`, or to the newest leaf if `leaf` is not in the tree."""

    def age(node: str) -> float:
        return seconds(times[node] or times.get(parents[node] or "")) or 0

    inner = set(parents.values())
    leaves = [node for node in parents if node not in inner] or list(parents)
    node = str(leaf) if leaf in parents else max(reversed(leaves), key=age, default=None)
    branch: dict[str, None] = {}
    while node is not None and node in parents and node not in branch:
        branch[node] = None
        node = parents[node]
    return list(reversed(branch))


def every_branch(
    parents: Mapping[str, str | None], times: Mapping[str, object], leaf: object
) -> dict[str, bool]:
    """Every id, with whether it stands. A branch that was left comes before its replacement."""
    standing = current_branch(parents, times, leaf)
    on_branch = set(standing)
    children: dict[str | None, list[str]] = {}
    for node in sorted(parents, key=lambda node: seconds(times[node]) or 0):
        if node not in on_branch:
            children.setdefault(parents[node], []).append(node)

    def descendants(parent: str | None) -> Iterator[str]:
        waiting = children.pop(parent, [])[::-1]
        while waiting:
            yield (node := waiting.pop())
            waiting += children.pop(node, [])[::-1]

    order: dict[str, bool] = {}
    for node in standing:
        order |= dict.fromkeys(descendants(parents[node]), False)
        order[node] = True
    if standing:
        order |= dict.fromkeys(descendants(standing[-1]), False)
    # A broken link cut these off. Nobody took them back.
    cut_off = [node for parent in list(children) for node in descendants(parent)]
    return dict.fromkeys(cut_off, True) | order
