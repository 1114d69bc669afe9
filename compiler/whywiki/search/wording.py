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
我们 这个 那个 우리
"""

# Verbs of choosing and doing, which nearly every record has in some form.
_LIGHT_WORDS = """
use make pick adopt switch move change add need want go went keep take put try end become became
使 使用 利用 採用 導入 選 選択 決 決定 変更 移行 追加 必要 选择 决定 采用 사용 선택 결정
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
            r"为什么|為什麼|怎么|怎麼|[吗嗎呢]$|(?:^| )(?:왜|어떻게) ",
        )
    ),
    # A query that matches this and finds nothing word for word is tried again as a question.
    "sentence": (
        r"[^ ]{2}[のはをがにでと][^ ]{2}|[^ ]{3}[はか]。?$|(?:\S+ +){4}\S"
        r"|[一-鿿]{6}|[가-힣] [가-힣]"
    ),
    "leans": {
        "why": (
            r"なぜ|何故|どうして|なんで|理由|経緯|为什么|為什麼|(?:^| )왜 "
            r"|(?:^| )(?:why|reasons?|rationale)(?: |\?|$)"
        ),
        "outcome": (
            r"どうな|どうだった|結果|その後|うまく[い行]|结果|결과|outcome|results? of"
            r"|what(?: ever)? ?(?:happened|(?:came|became) (?:out )?of|has (?:be)?come of)"
            r"|^how (?:did|has) .+ (?:go|gone|end(?:ed)?|(?:turn|work|pan)(?:ed)? out)(?: up)?\??$"
            r"|^did .+ (?:work|succeed|ship|land)\??$"
        ),
    },
    # These make a question, and say nothing of its subject.
    "asking": (
        r"なぜ|何故|どうして|どうなった|どういう|どのような?|の?理由|の?経緯"
        r"|ですか|ますか|でしたか|でしょうか|どうだった|(?:の|^)(?:結果|その後)は?(?=どう|\?|$)"
        r"|为什么|為什麼|怎么样?|怎麼樣?|什么|什麼|[吗嗎]|(?:^| )(?:왜|어떻게) "
        r"|^what (?:was|is) the (?:outcome|result) of | (?:turn|work|pan)(?:ed)? out\?$"
    ),
    "fillers": _FILLERS.split(),
    "light": _LIGHT_WORDS.split(),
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
    "irregular": [forms.split() for forms in _IRREGULAR_FORMS.split(",")],
}
