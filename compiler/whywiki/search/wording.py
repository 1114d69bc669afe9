"""The language that queries are read with. It ships in the index, so both readers share it.

Patterns must mean the same to Python's `re` and to JavaScript, and are applied to folded text.
"""

from whywiki.text import lexicon
from whywiki.text.words import function_words

WORDING = {
    "question": rf"\?$|\? |{lexicon.pattern('search.question')}",
    "sentence": lexicon.pattern("search.sentence"),
    "leans": {lean: lexicon.pattern(f"search.{lean}") for lean in ("why", "outcome")},
    "asking": lexicon.pattern("search.asking"),
    "fillers": [*sorted(filter(str.isascii, function_words())), *lexicon.listed("search.fillers")],
    "light": lexicon.listed("search.light"),
    # Korean joins these to a noun. A short one may also be the end of a word of two syllables.
    "particles": [
        ["^(.+?)(?:에서|으로|에게|부터|까지|처럼|보다)[는도의]?$", "$1"],
        ["^(.{2,}?)(?:[은는이가을를의에도와과로만]|에는|[하했한합][가-힣]*)$", "$1"],
        ["^(.)[은는을를에]$", "$1"],
    ],
    # Endings to take off a word, then to put on each stem: [pattern, replacement].
    "stems": [
        ["^(.{2,})ie[sd]$", "$1y"],
        ["^(.{2,}[^su])s$", "$1"],
        ["^(.{2,}(?:[sxzo]|[cs]h))es$", "$1"],
        ["^(.*[aeiouy].*[^e])(?:ed|ing)$", "$1"],
        ["^(.*[aeiouy].*[^e]|us)(?:ed|ing)$", "$1e"],
        ["^(.{2,})([bdglmnprt])\\2(?:ed|ing)$", "$1$2"],
    ],
    # The start that a word shares with its relatives.
    "root": (
        r"([a-z]{4,}?)"
        r"(?:at(?:ions?|e[sd]?|ing)|ions?|ments?|(?:al)?ly|[eo]rs?|able|ive|ity|al|ed|ing|es|s|e)?"
    ),
    "forms": [
        ["^(.{3,})$", "$1s"],
        ["^(.+(?:[sxzo]|[cs]h))$", "$1es"],
        ["^(.{2,}[^e]|.{2,}(?=e))e?$", "$1ed"],
        ["^(.{2,}[^e]|.{2,}(?=e))e?$", "$1ing"],
        ["^(.+[^aeiou])y$", "$1ies"],
        ["^(.+[^aeiou])y$", "$1ied"],
        ["^(.*[^aeiou][aeiou])([bdglmnprt])$", "$1$2$2ed"],
        ["^(.*[^aeiou][aeiou])([bdglmnprt])$", "$1$2$2ing"],
    ],
    "irregular": [forms.split() for forms in lexicon.listed("search.irregular")],
}
