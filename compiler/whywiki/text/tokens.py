"""An estimate of what a text costs in a model's context."""

import re
from itertools import islice

# A short word with its space is one token. Kana and kanji are about one each, and so are
# punctuation marks and groups of three digits. Ids, which mix the two, cost as much as they look.
_TOKEN = re.compile(r"[A-Za-z]{1,7}|[0-9]{1,3}|\S|\n+|[ \t]{2,8}")


def count_tokens(text: str) -> int:
    """Estimate the count. Models differ by a third on Japanese, so no tokeniser would be exact."""
    return len(_TOKEN.findall(text))


def within_tokens(text: str, limit: int) -> str:
    """Cut the text to `limit` tokens, and show that it was cut."""
    beyond = next(islice(_TOKEN.finditer(text), limit, None), None)
    return f"{text[: beyond.start()].rstrip()}…" if beyond else text
