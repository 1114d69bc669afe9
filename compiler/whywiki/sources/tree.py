"""Conversations stored as trees, where an edit or a regenerated answer starts a branch."""

from collections.abc import Mapping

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
