"""The language that queries are read with. It ships in the index, so both readers share it.

Patterns must mean the same to Python's `re` and to JavaScript, and are applied to folded text.
"""

_FILLERS = """
a about after again all also am an and any are as at be because been before being but by can could
did do does doing for from get got had has have he her him his how i if in instead into is it its
just me my no not of on only or our rather s she should so some t than that the their them then
there these they this those to up us was we were what when where which while who whom whose why will
with would you your happened happen came reason decide decided choose chose
てい いる して です ます した ない ある する のは ので には では から いた った って れた れる され
こと なの たの るの てる いて ませ せん まし につ つい とは なっ にな なく
"""

_IRREGULAR_FORMS = """
break broke broken, build built, buy bought, catch caught, child children, choose chose chosen,
find found, hide hid hidden, index indices, keep kept, lose lost, make made, pay paid, run ran,
send sent, take took taken, throw threw thrown, write wrote written
"""

WORDING = {
    # A query that matches this is a question: it is ranked by its words and need not match all.
    "question": "|".join(
        (
            r"\?$|\? |^why ",
            r"^(?:what|how|when|where|which|who|whose|did|does|is|are|was|were|can|should) \S+ ",
            r"なぜ.|.なぜ|どうして.|どうな|.[のたるい](?:理由|経緯)",
            r"(?:ですか|ますか|でしたか|のか|は何|はどこ|は誰|はいつ|教えて)。?$",
        )
    ),
    # A query that matches this and finds nothing word for word is tried again as a question.
    "sentence": r"[^ ]{2}[のはをがにでと][^ ]{2}|[^ ]{3}[はか]。?$|(?:\S+ +){4}\S",
    "leans": {
        "why": r"なぜ|何故|どうして|なんで|理由|経緯|(?:^| )(?:why|reasons?|rationale)(?: |\?|$)",
        "outcome": r"どうな|結果|その後|what (?:happened|came of|became of)|outcome|results? of",
    },
    # These make a question, and say nothing of its subject.
    "asking": (
        r"なぜ|何故|どうして|どうなった|どういう|どのような?|の?理由|の?経緯"
        r"|ですか|ますか|でしたか|でしょうか"
    ),
    "fillers": _FILLERS.split(),
    # Endings to take off a word, then to put on each stem: [pattern, replacement].
    "stems": [
        ["^(.{2,})ie[sd]$", "$1y"],
        ["^(.{2,}[^su])s$", "$1"],
        ["^(.{2,}(?:[sxzo]|[cs]h))es$", "$1"],
        ["^(.*[aeiouy].*[^e])(?:ed|ing)$", "$1"],
        ["^(.*[aeiouy].*[^e]|us)(?:ed|ing)$", "$1e"],
        ["^(.{2,})([bdglmnprt])\\2(?:ed|ing)$", "$1$2"],
    ],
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
    "irregular": [forms.split() for forms in _IRREGULAR_FORMS.split(",")],
}
