"""Completing a tool call that was written earlier: with no status, or cut shorter."""

import re

from whywiki.vault.calls.layout import ARROW, CUT_MARK, STATUS_OF_ARROW, answered, cut

_CUT = re.compile(r"(.*?)\n?\[… ([\d,]+) more characters in the kept log\]", re.S)


def completed(held: str, text: str) -> str | None:
    """Return what should replace `held`, an older form of the call `text`. None if it is edited."""
    (old_input, old_output), (new_input, new_output) = _split(held), _split(text)
    if not _is_older(old_input, new_input):
        return None
    if _is_older(old_output, new_output):
        return text
    # Terminal codes once counted towards a cut, so the length proves nothing. The output stays
    # as it is, and gains only the lines that a cut now keeps.
    old_cut, arrow = _CUT.fullmatch(old_output), ARROW.search(text)
    if not (old_cut and arrow and new_output.startswith(old_cut[1])):
        return None
    kept_lines = CUT_MARK.split(cut(new_output[len(old_cut[1]) :], 0), maxsplit=1)[1]
    return answered(new_input, old_output + kept_lines, STATUS_OF_ARROW[arrow[1]])


def lacks_status(held: str, text: str) -> bool:
    """Tell whether `held` was written while the call ran, and the call then printed nothing."""
    return text != held and _split(text) == (held, "")


def _split(call: str) -> tuple[str, str]:
    arrow = ARROW.search(call)
    return (call[: arrow.start()], call[arrow.end() :]) if arrow else (call, "")


def _is_older(held: str, part: str) -> bool:
    if not (old_cut := _CUT.fullmatch(held)):
        return held == part
    head, left_out = old_cut[1], int(old_cut[2].replace(",", ""))
    is_now_whole = part.startswith(head) and len(part) == len(head) + left_out
    return is_now_whole or part.startswith(held)
