"""How a tool call stands in a note: its input, an arrow with the call's status, and its output."""

import re
from functools import lru_cache
from string import ascii_letters, digits, punctuation

_ARROWS = {True: "→✓", False: "→✗", None: "→"}
STATUS_OF_ARROW = {arrow: succeeded for succeeded, arrow in _ARROWS.items()}
ARROW = re.compile(r"\n\n(→[✓✗](?= |\Z)|→(?= )) ?")
CUT_MARK = re.compile(r"\n?\[… [\d,]+ more characters in the kept log\]")

_SHELL_TOOL = re.compile(r"bash|shell|terminal|^exec(?:_command)?$|^run_command$", re.I)
# A call whose input holds the message of a commit or a pull request. Each branch opens with
# plain characters, which `re` finds far faster than a leading `\b`.
WRITES_MESSAGE = re.compile(
    r"git(?<!\wgit)\b[^\n|;&]{0,200}\b(?:commit|revert|cherry-pick)\b"
    r"|gh(?<!\wgh) +pr +create\b|glab(?<!\wglab) +mr +create\b"
)
# The lines that facts are read from, which a cut keeps wherever they stand.
_TELLING_LINE = re.compile(
    r"\n((?:(?:file_path|filePath|notebook_path|path): "
    r"|\*\*\* (?:(?:Add|Update|Delete) File|Move to): "
    r"|\[[^\]\n]{1,200} [0-9a-f]{7,40}\] |https://\S+/(?:pull|merge_requests)/\d+$)[^\n]{0,300})$",
    re.M,
)
_MAX_TELLING_LINES = 100
_SEARCHED_CHARS = 200_000
_IN_A_WORD = f"{ascii_letters}{digits}{punctuation}\x1b"  # terminal codes may stand inside one
_PRIVATE_TAG = re.compile("<(?ai:private)")


@lru_cache(1000)
def is_shell(tool: str) -> bool:
    """Tell whether a tool of this name runs shell commands."""
    return bool(_SHELL_TOOL.search(tool))


def answered(call: str, output: str, succeeded: bool | None) -> str:
    """Return the text of a call with its result. `succeeded` is None if the log does not say."""
    return f"{call}\n\n{_ARROWS[succeeded]} {output}".rstrip()


def cut(text: str, limit: int) -> str:
    """Keep the start of a long text, and any later line that names a file, commit or request."""
    # Half of a key would pass the masking rules, so no word is split.
    head = text[:limit].rstrip(_IN_A_WORD)
    lines = [head, f"[… {len(text) - len(head):,} more characters in the kept log]"]
    searched = text[:_SEARCHED_CHARS]
    if not _PRIVATE_TAG.search(searched):
        later = _TELLING_LINE.findall(f"\n{searched}", head.rfind("\n") + 1)
        lines += later[:_MAX_TELLING_LINES]
    return "\n".join(lines)
