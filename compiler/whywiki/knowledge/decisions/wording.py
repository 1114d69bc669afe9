"""How each language says the things that the rules look for.

The patterns are RE2's, so none can run away. They meet one sentence of their own language at a
time, in lower case and without its Markdown marks. An English one matches whole words.
"""

from typing import NamedTuple


class Wording(NamedTuple):
    japanese: str
    english: str


_DO = "(?:ます|ました|る|た)"
_SURU = "(?:します|しました|する|した)"
_DID = "(?:します|しました)"
_SOFTLY = "(?:かな|と思(?:う|います)|気がする|よ|ね)*(?:[。!！]|$)"
_END = "(?:[。、（(:：!！]|$)"
_WE = "(?:i|we)(?:'ve|'ll|'m|'re| have| will| am| are)?(?: also| just| now| then)?"
# A verb's subject is the speaker, or is left out as in a list of changes.
_OWN = rf"(?:^|(?:{_WE}|let me|\w*[:—–-]) )"

# fmt: off
WORDING = {
    # A choice is made.
    "label": Wording(
        "^(?:決定|決定事項|方針決定|決定内容|最終決定|設計判断|採用案?|合意事項|決めたこと) ?[:：]",
        r"^(?:(?:final |design |key )?decision|decided|chosen(?: approach| option)?) ?: \W*\w+",
    ),
    "settled": Wording(
        f"採用{_SURU}{_END}|に決(?:め{_DO}|定{_SURU}?){_END}|ことに{_SURU}{_END}|→ ?採用"
        f"|(?:方針|方式|方向|設計|構成)(?:に|と){_SURU}|で確定(?:と{_SURU}|です)?{_END}",
        f"{_OWN}(?:decided (?:to|on|that)|chose|opted|settled on|went with|going with"
        "|sticking with)|we(?:'ll| will) (?:use|go with|adopt|keep|stay)|i'll go with"
        f"|we agreed (?:to|on)|{_OWN}using (?:option|approach) [a-e1-5]",
    ),
    "declined": Wording(
        f"(?:見送り(?:ます|ました|です)?|見送[るっ]た?|不採用(?:です)?|却下{_SURU}?"
        "|据え置き(?:ます)?"
        f"|(?:採用|導入)(?:しません|しない)|(?:見送り|不採用|却下)[とに]{_SURU}){_END}",
        f"{_WE} (?:rejected|ruled out|declined)|decided (?:against|not to)"
        "|^won't fix|we (?:won't|will not) (?:use|adopt|add|support)|not adopting",
    ),
    # Beside a choice this names an option. By itself it is mostly a failed request.
    "ruled_out": Wording(
        "却下され|見送られ",
        "(?:is|are|was|were) (?:rejected|ruled out|declined)",
    ),
    "reversal": Wording(
        f"(?:撤回|白紙に戻|取りやめ|取り止め)(?:(?:{_SURU}|{_DO}){_END}|して?、)"
        "|(?:決定|方針|採用|判断)を(?:取り消|覆|破棄)[しす]",
        "(?:revers|revok|overturn|withdraw|supersed|abandon|retract|replac)(?:e|es|s|ed"
        r"|ing)? (?:the|our|my|that|\w+'s) (?:\S+ )?(?:\S+ )?(?:decision|choice)",
    ),
    "change": Wording(
        f"(?:統一|一本化|一元化|移設|移行|分離|分割|廃止|全廃|委譲|限定|改名)(?:{_DID}|$)"
        f"|に(?:集約|変更){_DID}|(?:切り替え|置き換え|差し替え|作り替え|書き換え|揃え|寄せ|やめ"
        f"|改め|に変え|に分け|書き直し|切り出し|に絞り)(?:ます|ました){_END}",
        f"{_OWN}(?:(?:replac|switch|migrat|mov|renam|convert|consolidat|centrali[sz]"
        f"|standardi[sz])(?:ed|ing)|pinned|changed)|(?:{_WE}|let me|fix:|—) (?:replace|switch"
        "|convert)|now (?:always )?(?:uses|runs|lives?|owns|relies|goes through)",
    ),
    "adoption": Wording(
        "(?:使い|置き|にし|とし|選び|任せ|倣い|合わせ|(?:使用|利用|導入|明記|明示)し)(?:ます"
        f"|ました){_END}|(?:設計|方針|方式)です",
        f"(?:{_WE}|let me) (?:use|using|used|follow|put|pin)|{_OWN}(?:uses|used|using|placed)",
    ),
    "removal": Wording(
        f"(?:削除|除外|除去){_SURU}{_END}|外し(?:ます|ました)|不要(?:です|と判断|なので)",
        f"{_OWN}(?:removed|removing|dropped|dropping|deleted|cutting)|unnecessary",
    ),
    "keeping": Wording(
        f"残し(?:ます|ました|てい)|(?:維持|保持|温存)(?:{_SURU}|{_END})|のまま(?:にし|とし)"
        "|(?:入れ|触れ|触り|変え|変更し|追加し|使い|含め)(?:ません|ない。)|対応不要|スコープ外",
        f"{_OWN}(?:kept|keeping)|kept —|{_WE} (?:intentionally |deliberately )?(?:keep|keeping"
        "|leave|leaving|skipped)|as.is|out of scope|stays? in",
    ),
    "deliberate": Wording(
        "あえて|敢えて|意図的に|と判断し|判断です|を優先し|を選び(?:ます|ました)",
        "intentional(?:ly)?|deliberate(?:ly)?|on purpose|by design|trade-?off",
    ),
    "remedy": Wording(
        "^(?:修正|対応|実装|改善)?方針 ?[:：]|^結論 ?[:：]"
        "|(?:方針|方式)で(?:進め|いき|行き|対応し)",
        "(?:proper|right|cleanest|simplest|best|correct|pragmatic|safest|better|cleaner"
        r"|simpler)(?: \w+)? (?:fix|approach|solution|option)|^(?:approach|solution): \W*\w+",
    ),
    "repair": Wording(
        f"で(?:解決|対処|回避){_DID}",
        r"^(?:fixed|solved|resolved) (?:this |it )?by|fix: \W*\w+|the (?:fix|solution) is to",
    ),
    "contrast": Wording(
        "ではなく|でなく[^、]|じゃなく|せず|代わりに|かわりに|やめて[、,]",
        r"instead|rather|in favou?r of|\w+, not",
    ),
    "act": Wording(
        f"(?:[^りいえき]ます|ました|[いりき]ます|する){_END}",
        rf"^(?:{_WE}|let me|\w+ed|kept|split|left)",
    ),
    "reason": Wording(
        "ので|ため(?:[、。）)にでだ]|$)|から(?:です|だ|。|$)|理由[はが:：]|なぜなら|決め手|だから",
        "because|since|so (?:that|it|we|the|they|you|there)|to (?:avoid|prevent|keep|ensure)"
        r"|the reason|(?:reason|rationale|why): \W*\w+|that way|otherwise"
        "|(?:this|that|which) (?:keeps|avoids|lets|means|makes|prevents|ensures|allows|gives)",
    ),
    "caveat": Wording(
        "^(?:ただし|ただ、|しかし|一方|デメリット|欠点)|ましたが、",
        "^(?:but|however|note|the (?:catch|downside)|cons?:)",
    ),
    "drawback": Wording(
        "問題|できない|できません|しまう|しまい|壊れ|複雑|冗長|重複|リスク|コスト|曖昧|メリット"
        "|利点",
        "can't|cannot|doesn't|does not|breaks?|would|problem|overhead|complexity|simpler|already",
    ),
    # The assistant proposes, and the person answers.
    "recommendation": Wording(
        "推奨|おすすめ|お勧め|オススメ|お薦め|(?:が|方が|ほうが)(?:良い|よい|いい|最善|最適|自然"
        "|適切|妥当)"
        "|提案(?:します|です)|べきです",
        "recommend(?:ed|ation)?|i(?:'d| would) (?:go|use|move|keep|pick|suggest|lean|prefer)"
        "|i (?:suggest|propose)|makes more sense|my (?:pick|preference|suggestion)",
    ),
    "options": Wording(
        "案|選択肢|どちら|どれ|方法|アプローチ|パターン",
        "options?|approach(?:es)?|alternatives?|which|ways|prefer",
    ),
    "yes": Wording(
        "^(?:はい|うん|ええ|了解|ok|おk|オッケー|いいね|いいです|良いです|良さそう|よさそう|同意"
        "|賛成|お願い|おねがい"
        "|それで|そうし|その(?:方針|案|方向)で|進めて|すすめて|やって|(?:推奨|おすすめ)案?で)",
        "^(?:yes|yeah|yep|yup|ok|okay|sure|agreed?|sounds good|go ahead|go for it|do it|do that"
        "|lgtm|makes sense|please do|proceed|approved|let'?s do (?:it|that|this))",
    ),
    "pick": Wording(
        "^(?:では|じゃあ)?、?(?:案|選択肢 ?)?[a-eａ-ｅＡ-Ｅ1-5１-５](?:案|番)?(?:[でにがをの、。]"
        "|$)",
        r"^(?:\w+,? ){0,3}(?:option )?[a-e1-5](?:$|[.,!]| please| because| is \w+)",
    ),
    "no": Wording(
        "いや|いえ|でも|けど|だが|ですが|待って|違う|ちがう|やめ|ではなく|じゃなく|しない|保留",
        "no|not|but|don'?t|wait|hold|instead|later|never",
    ),
    "resolve": Wording(
        "(?:[^う]に(?:します|する)|に(?:しよう|しましょう|決め(?:た|ました))|で(?:いこう|行こう"
        "|いきましょう"
        "|行きましょう|いきます|行きます|いく|行く)|(?:使お|やめよ|採用しよ)う|(?:使い|やめ"
        f"|採用し|しておき)ましょう){_SOFTLY}",
        "let'?s (?:go with|use|stay|stick|keep|not|switch|drop|skip|move)|^go with|stick with"
        "|i'll (?:go with|take)",
    ),
    "wish": Wording(
        "(?:ましょう|しよう|べき(?:だ|です)?|たい(?:です|んだ)?|て(?:ほしい|欲しい)(?:です)?"
        "|とする|で(?:いい|良い|よい|ok|大丈夫)(?:です)?"
        "|(?:ほう|方)が(?:いい|良い|よい|よさそう|良さそう)(?:です)?|不要(?:です|な)?|いらない"
        f"|要らない){_SOFTLY}",
        "let'?s|(?:i|we)(?: also| actually| really)? (?:want|prefer|would (?:prefer|rather"
        "|have expected))|(?:we|it|this|that|they) should|(?:don'?t|do not) (?:need|want|like|use"
        "|add)|no need|we can (?:actually |just )?(?:remove|drop|skip)|should (?:be|not|always"
        "|never|only|use)",
    ),
    "order": Wording(
        "(?:にして|を使って|やめて|消して|外して|統一して|しないで)(?:ください|おいて)?(?:[。!！]"
        "|$)",
        "^(?:(?:ok|okay|yes|no|just|please|and|also|then),? )*(?:use|move|remove|put|keep|drop"
        "|rename|switch|replace|make it|don'?t)",
    ),
    "doubt": Wording(
        "(?:では|じゃない|ないの|ないですか|すぎない|よくない|ませんか|べきですか)[？?]",
        "why not|shouldn'?t|wouldn'?t|isn'?t|what about|how about|can'?t we|do we (?:really )?need",
    ),
    "agreement": Wording(
        "おっしゃる|仰る|ご指摘|その(?:通り|とおり)|確かに|たしかに|同意|なるほど|ごもっとも",
        "good (?:point|call|idea|catch)|you(?:'re| are) (?:absolutely )?right|agreed|fair point"
        "|makes sense|i agree",
    ),
    "delegation": Wording(
        "任せ|まかせ|ベストプラクティス|いい感じに|どちらでも|どっちでも",
        "you (?:decide|choose|pick)|up to you|your call|best practices?|whatever|whichever",
    ),
    "objection": Wording(
        "(?:おすすめ|お勧め|推奨)(?:しません|できません)|反対です|やめた(?:ほう|方)が",
        "(?:advise|recommend) against|(?:don't|wouldn't|do not) recommend|i disagree|push back",
    ),
    # Look-alikes.
    "question": Wording(
        "(?:ますか|ですか|でしょうか|ませんか|かな|のか)。?$",
        "^(?:should|shall|can|could) (?:we|i)",
    ),
    "hedge": Wording(
        "かも|場合は|なら[、ば]|れば|たら、|でき(?:ます|る)(?:。|（)|でしょう|検討|未定|まだ決"
        "|例えば|たとえば|とのこと|不安|わからな|分かりました|そうです|しまいました|相談|壁打ち",
        "if|could|would|might|maybe|perhaps|you can|you should|consider|whether|not yet|haven't"
        "|tbd|for example|either|^or|think about|why",
    ),
    "aim": Wording(
        "(?:する|します|ようにする|こと)。?$|本プラン",
        "this (?:plan|change|pr)|we(?:'ll| will| need| want)|the (?:goal|fix|solution)"
        "|^(?:add|use|move|replace|remove|make)",
    ),
    "narration": Wording(
        "確認[しが]|調べ|調査し|読み|見てみ|探し",
        "let me (?:check|look|read|see|research|explore|verify|find|start)",
    ),
    "tooling": Wording(
        "メモリに|記憶に|サブエージェント|スキルを(?:使|呼|読)",
        "(?:skill|workflow|guidance|instructions) (?:for|here|because|since|as well)|spawn"
        "|using \\S*skill|i'm (?:checking|looking|reading|inspecting)"
        "|worktree|checkout|pane|sub-?agents?",
    ),
    "tutorial": Wording(
        "この記事|本記事|本書|ここでは|ことにします",
        "we'll use|this (?:post|article|tutorial)",
    ),
    "pointer": Wording(
        "^(?:では、?)?(?:[こそ]れ[がは]|[こそ]の(?:方針|方向|案)で)",
        "(?:use|do) (?:that|this|those)",
    ),
    "routine": Wording(
        "コミット|プッシュ|マージ|確認し|調べ|調査し|読み|実行し|再試行|待ち|見てみ|試し|起動し"
        "|レビューし|(?:push|commit) ?[しす済]",
        "commit(?:ted)?|push(?:ed)?|pr|rebased?|merged?|check|verify|look|read|retry|rerun|run the"
        "|no longer needed|lint|typo|imports?|unused|todo|try|see|start|continue|investigate",
    ),
    "housekeeping": Wording(
        "誤字|タイポ|未使用|コメントを(?:追加|削除|修正)",
        r"test\w{5,}|\w+_test|(?:removed|renamed|moved|converted|replaced) .*tests?|nolint|unused"
        "|assertions?|dead code|cleaned up",
    ),
    "errand": Wording(
        "(?:知り|聞き|見てみ|相談し|確認し|話し)たい|続け(?:よう|ましょう)",
        "let'?s (?:fix|do|keep going|continue|look|go ahead|address|get|tackle|work)"
        "|want to (?:talk|know|understand|see|discuss|ask)|should have been",
    ),
    "undecided": Wording(
        "^[(（]?(?:特に)?(?:なし|無し|ありません)|未定|未決|検討中|まだ決",
        r"^\(?(?:none|n/a|nothing|no decisions?)|tbd|undecided|not yet|pending",
    ),
    "sign_off": Wording(
        "問題(?:ない|ありません)|よろしいですか|(?:進めて|で)(?:いい|良い|よい)ですか"
        "|コミットしますか|このあと|次[はに]",
        "(?:shall|should) i (?:proceed|commit)|ready to|looks? (?:good|right)|what next|do next",
    ),
    "inquiry": Wording(
        "何を(?:し|作)|どんな|どのような(?:アプリ|もの)|きっかけ|動機|状況|なぜ|懸念|課題は|教えて",
        "what(?:'s| is| are) your|what (?:would you like|kind)|^why|use case|like to proceed",
    ),
    # What came of it.
    "result": Wording(
        "しました|できました|なりました|りました|えました|完了|成功|失敗|解消|通過",
        r"implemented|fixed|added|updated|removed|moved|replaced|created|pass(?:es|ed|ing)?|failed"
        r"|done|deployed|works|now \w+s",
    ),
    "delivery": Wording(
        r"/pull/\d|/merge_requests/\d|(?:コミット|マージ|プッシュ|push ?)(?:しました|済み|完了)"
        r"|pr ?(?:#\d+ ?)?を作成しました",
        r"committed|merged|pushed|(?:pull|merge_requests)/\d+"
        "|(?:created|opened) (?:pr|pull request)",
    ),
    # Headings.
    "decisions_heading": Wording(
        "^(?:主な|主要な|今日の|本日の)?(?:決定|決定事項|決めたこと|決まったこと|設計判断"
        "|設計上の(?:判断|決定)|意思決定|合意事項|判断事項)(?:$|[ （(:：と])",
        "^(?:(?:key|main|design|technical|architectural|architecture"
        r"|confirmed) )*decisions?(?: made| log)?(?:$| [^\w\s])",
    ),
    "approach_heading": Wording(
        "方針|結論|アプローチ|概要|^設計",
        "approach|design|solution|summary|goal|overview",
    ),
    "checks_heading": Wording("テスト|検証|確認", "tests?|testing|verification"),
    "context_heading": Wording(
        "背景|目的|課題|コンテキスト|文脈",
        "context|background|problem|motivation|why",
    ),
    "rejected_heading": Wording(
        "却下|棄却|不採用|見送|代替案|採用しな",
        "rejected|alternatives|ruled out",
    ),
}
# fmt: on
