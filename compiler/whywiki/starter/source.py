"""What a pipeline installs whywiki from. Never its bare name: on PyPI that may be a stranger's."""

import re
from pathlib import Path
from urllib.parse import urlsplit

from whywiki.errors import WhywikiError

PACKAGE = Path(__file__).parents[1]
# In a wheel's name, as a git tag, or after `==`.
_VERSION = re.compile(
    r"(?i)(?:whywiki-|[^ ]@v?|== *)(\d+(?:\.\d+){1,2})(?=-py|\.tar|\.zip|[#\s]|$)"
)

THIS_INSTALLATION = "here"
# A file of its own, so that it can be read from a wheel without running that.
EXPORT_VERSION_FILE = "whywiki/starter/export-version.txt"
# The first version that reads all that this one exports.
EXPORT_VERSION = (PACKAGE.parent / EXPORT_VERSION_FILE).read_text("utf-8").strip()


def version_in(requirement: str) -> str | None:
    """The version that a requirement names. A branch or a commit names none."""
    found = _VERSION.search(requirement)
    return found[1] if found else None


def is_recent(version: str) -> bool:
    """Whether whywiki of that version reads all that this one exports."""
    return _numbers(version) >= _numbers(EXPORT_VERSION)


def _numbers(version: str) -> list[int]:
    return [*map(int, re.findall(r"[0-9]{1,9}", version)), 0, 0][:3]


def check_source(source: str) -> None:
    """Refuse a source that is no URL, or that holds a login."""
    if source == THIS_INSTALLATION:
        return
    if not re.fullmatch(r"(?:git\+(?:https|ssh|file)|https|file)://\S+", source):
        raise WhywikiError(
            f"--install-from takes `{THIS_INSTALLATION}`, the URL of a wheel, "
            "or one like git+https://HOST/whywiki.git@TAG"
        )
    login = urlsplit(source).netloc.rpartition("@")[0]
    if "ssh" not in source.partition(":")[0] and login and not login.endswith("}"):
        raise WhywikiError(
            "--install-from would put a login in the repository. Write ${VARIABLE} for its secret."
        )
