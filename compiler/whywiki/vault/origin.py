"""Which program a note came from, under one spelling."""

import re
from collections.abc import Sequence

_SOURCES = {
    "antigravity": "Antigravity",
    "antigravitycli": "Antigravity",
    "chatgpt": "ChatGPT",
    "claude": "Claude Code",
    "claudeai": "Claude.ai",
    "claudecode": "Claude Code",
    "claudecowork": "Claude Cowork",
    "codex": "Codex",
    "codexcli": "Codex",
    "copilotchat": "Copilot Chat",
    "copilotcli": "Copilot CLI",
    "cursor": "Cursor",
    "gemini": "Gemini CLI",
    "geminicli": "Gemini CLI",
    "hermes": "Hermes",
    "openclaw": "OpenClaw",
    "opencode": "OpenCode",
    "pi": "pi",
    "reflections": "Reflections",
    "telegram": "Telegram",
}
_ALSO_SUBJECTS = {"Antigravity", "Cursor", "pi"}  # as tags, these are ordinary words
_SOURCE_IN_PATH = re.compile(
    r"(?:^|/)(?:AI-Logs/raw/([^/]+)/|(OpenClaw)/sources/|(telegram)-outbound-)"
)


def canonical_source(written: str) -> str | None:
    """Return None for what names no program: in a web clipping, `source` is an address."""
    if written.lower() == "unknown" or "://" in written or written.startswith("[["):
        return None
    return _known(written) or written


def infer_source(path: str, transcript_tags: Sequence[str]) -> str | None:
    """Read the source off the folder, or off the one tag that a converter gave a transcript."""
    if found := _SOURCE_IN_PATH.search(path):
        return _known(found[found.lastindex or 0])
    named = set(filter(None, map(_known, transcript_tags))) - _ALSO_SUBJECTS
    return named.pop() if len(named) == 1 else None


def _known(name: str) -> str | None:
    return _SOURCES.get(re.sub(r"[\s._-]", "", name.lower()))
