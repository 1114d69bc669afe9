"""Writing a name or an address from a log into a line of Markdown."""

import re
from urllib.parse import quote

_WEB_ADDRESS = re.compile(r"https?://([^/?#\s]+)", re.I)
_BREAKS_ADDRESS = re.compile(r"[\s()<>\\|]")
_BREAKS_LABEL = re.compile(r"[\[\]\\|]")


def web_link(label: object, address: object) -> str:
    """Link to a web page, by its host if there is no label. Any other address gives the label."""
    words = " ".join(str(label or "").split())
    if not isinstance(address, str) or not (found := _WEB_ADDRESS.match(address)):
        return words
    words = _BREAKS_LABEL.sub(r"\\\g<0>", words or found[1])
    target = _BREAKS_ADDRESS.sub(lambda sign: quote(sign[0]), address)
    return f"[{words}]({target})"


def file_name(path: object) -> str:
    """Give the last part of a POSIX or Windows path, as inline code."""
    name = re.split(r"[/\\]", str(path).rstrip("/\\"))[-1]
    return "`" + " ".join(name.replace("`", "'").split()) + "`"
