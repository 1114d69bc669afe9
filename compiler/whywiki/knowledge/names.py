"""The forms of a name: for a URL, and for telling that two spellings are one."""

import re
import unicodedata

_MAX_SLUG_CHARS = 50
_WORDS = re.compile(r"[^\W_]+")
# Names that Windows, or a section's own index page, has taken.
_RESERVED = {"con", "prn", "aux", "nul", "index"} | {
    f"{p}{n}" for p in ("com", "lpt") for n in range(10)
}


def slug(name: str) -> str:
    """A name for a folder, safe on every file system and in a URL."""
    joined = unicodedata.normalize("NFKC", name).casefold()
    if not joined.isalnum():
        joined = "-".join(_WORDS.findall(joined.replace("+", " plus ").replace("#", " sharp ")))
    joined = joined[:_MAX_SLUG_CHARS].rstrip("-")
    return f"{joined}-" if joined in _RESERVED else joined


def topic_key(name: str) -> str:
    """One key for `Web Push` and `web-push`, `backups` and `backup`, `Vue.js` and `Vue`,
    サーバー and サーバ."""
    key = slug(name).removesuffix("-js").replace("-", "")
    if len(key) <= 3:
        return key
    if key.endswith("ies"):
        return key[:-3] + "y"
    return key[:-1] if key[-1] == "ー" or (key[-1] == "s" and key[-2] not in "isu") else key
