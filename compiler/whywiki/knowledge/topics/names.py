"""The forms of a name: for a URL, and for telling that two spellings are one."""

import re
import unicodedata
from functools import lru_cache

_MAX_SLUG_CHARS = 50
_WORDS = re.compile(r"[^\W_]+")
_PAIR_WORDS = re.compile(r"[!-~]+|[ァ-ヺー]+|[一-鿿々]+")
_DOT_NET = re.compile(r"(?<![a-z0-9])\.net(?![a-z])")
# Names that Windows, or a section's own index page, has taken.
_RESERVED = {"con", "prn", "aux", "nul", "index"} | {
    f"{p}{n}" for p in ("com", "lpt") for n in range(10)
}
# From English spelling, and from romanised katakana, to what the two have in common.
_SOUND_CHANGES = {
    True: [
        (r"(?<=[aeiou])r(?![aeiouy])|(?<=[cst])h", ""),
        (r"ti(?=on)|c(?=[eiy])", "s"),
        (r"g(?=[ey])|j", "z"),
        (r"m(?=[bp])", "n"),
        *zip(("ph|f", "[cq]", "x", "l", "v"), ("h", "k", "ks", "r", "b"), strict=True),
    ],
    False: [("v", "b")],
}


def slug(name: str) -> str:
    """A name for a folder, safe on every file system and in a URL."""
    joined = unicodedata.normalize("NFKC", name).casefold()
    if not joined.isalnum():
        joined = _DOT_NET.sub(" dot net", joined)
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


def words_of_pair(name: str) -> list[str]:
    """Return the two words of a name such as `RSS feed` or 検索エンジン, or none."""
    words = _PAIR_WORDS.findall(name)
    return words if len(words) == 2 else []


@lru_cache(10_000)
def mention(name: str) -> re.Pattern[str]:
    """Finds a name in any case. A Latin one must be a whole word, and no part of a path."""
    words = "[ _-]?".join(map(re.escape, re.split("[ _-]", name.removesuffix("s")))) or "s"
    before = r"(?<![a-z./_@-])" if name[:1].isascii() else ""
    after = r"(?:e?s)?(?![a-z/_-]|\.[a-z]|\+\+|(?<=\b[a-z])#)" if name[-1:].isascii() else ""
    return re.compile(before + words + after, re.I)


def is_mentioned(name: str, text: str) -> bool:
    """Compiling a pattern costs far more than using it, and a Japanese word needs none."""
    if name.isalpha() and name.lower() == name.upper():
        return name.removesuffix("ー") in text
    return bool(mention(name).search(text))


def sound(name: str) -> str | None:
    """The consonants of an English word or a katakana one, alike for `plugin` and プラグイン."""
    if name.isascii():
        spoken = name.lower().removesuffix("s")
    elif re.fullmatch("[ァ-ヺー]+", name):
        syllables = (unicodedata.name(kana).split()[2:] for kana in name if kana not in "ーッ")
        spoken = "".join(parts[0].lower() for parts in syllables if parts[0] != "SMALL")
    else:
        return None
    for pattern, replacement in _SOUND_CHANGES[name.isascii()]:
        spoken = re.sub(pattern, replacement, spoken)
    consonants = re.sub(r"(.)\1", r"\1", re.sub("[aeiouwy]", "", spoken))
    return consonants if len(consonants) >= 3 else None
