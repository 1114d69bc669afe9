"""Words that people use for one another in software and online business, in both languages."""

import re
from collections import defaultdict
from functools import cache

from whywiki.text import lexicon
from whywiki.text.words import stem

_OKURIGANA = re.compile("(?<=^[一-鿿]{2})[ぁ-ゖ]+$")  # 値下げ is also known as 値下


@cache
def concepts() -> dict[str, list[tuple[str, ...]]]:
    """Return the groups that each word is in. Words are stems, with spaces within a phrase."""
    groups = defaultdict(list)
    for idea in lexicon.names("thesaurus"):
        phrases = (word.split("_") for word in lexicon.listed(f"thesaurus.{idea}"))
        group = tuple(dict.fromkeys(" ".join(map(stem, phrase)) for phrase in phrases))
        for word in dict.fromkeys((*group, *(_OKURIGANA.sub("", word) for word in group))):
            groups[word].append(group)
    return dict(groups)
