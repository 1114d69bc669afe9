"""What the command line and the MCP server tell of a search beside its hits."""

from whywiki.search.engine import Results


def advice_on(results: Results) -> list[str]:
    """Name each word and filter that nothing has, or else say what to try after a miss."""
    lines = [f"No record has {written}." for written in results.unknown_filters]
    for word, nearest in results.unknown_words.items():
        lines.append(f'Nothing has "{word}".' + (f' Did you mean "{nearest}"?' if nearest else ""))
    if not results.total and not lines:
        lines.append("Try fewer words, fewer filters, or a whole question.")
    return lines
