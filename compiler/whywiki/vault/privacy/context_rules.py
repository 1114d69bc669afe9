"""The secrets that masking knows by what stands beside them: a name, a command or a format."""

import base64
import re

from whywiki.vault.privacy.passwords import is_delimited_password, spoken_password, typed_password
from whywiki.vault.privacy.placeholders import is_literal, is_opaque, is_random
from whywiki.vault.privacy.secret_rules import Rule

_MIN_KEY_CHARS = 16


def _is_key(value: str) -> bool:
    """Many things are called a key. Only a long random value makes one a secret."""
    is_path = re.match(r"\w+[/:][\w.-]*[/:.]", value) and not re.match("base64:", value)
    is_uuid = re.fullmatch(r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}", value)
    is_long = len(value) >= _MIN_KEY_CHARS and is_opaque(value)
    return is_long and is_random(value) and not is_uuid and not (is_path and value.islower())


def _is_argument(value: str) -> bool:
    """Tell a password from the next option, from a port, and from prose about the command."""
    return not re.match(r"-|\d+:\d+$", value) and is_delimited_password(value)


def _decoded(value: str) -> bytes:
    digits = value.rstrip("=")
    return base64.b64decode(digits[: len(digits) // 4 * 4])  # it may have been cut anywhere


def _is_encoded_login(value: str) -> bool:
    return _is_key(value) or bool(re.fullmatch(rb"[!-~]+:[ -~]*\n?", _decoded(value)))


def _is_card(number: str) -> bool:
    """The number has an issuer's prefix and length, and its check digit (Luhn's) is right."""
    digits = re.sub(r"\D", "", number)
    if not re.fullmatch(r"(?:4\d|5[1-5]|2[2-7]|35|6[0245])\d{14}|3[47]\d{13}|3[068]\d{12}", digits):
        return False
    values = [int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits))]
    return sum(value // 10 + value % 10 for value in values) % 10 == 0


_START = r"(?:\b|\\[nrt])"  # of a word, also in a JSON string

# Names.
_PASSWORD = (
    r"(?:(?i:pass(?:word|wd|phrase|code)|[a-z\d]_(?:pass|pwd?)"
    r"|(?:db|smtp|admin|root)[.-]?p(?:ass|wd?))"
    r"|パスワード|パスフレーズ|パスコード|合言葉)"
)
_KEY = (
    r"(?:(?i:secret(?:[_-]?(?:access[_-]?)?key(?:[_-]?base)?)?|token|_psk|_salt|_pepper"
    r"|(?:api|access|private|account)[_ -]?key"
    r"|(?:encryption|signing|master|app|auth|hmac|jwt|license|subscription)[_ -]?key)"
    r"|トークン|シークレット(?:キー)?|秘密鍵|暗号鍵"
    r"|(?:API ?|アクセス|暗号化?|署名|マスター|ライセンス)キー)"
)
_NAME = f"(?:{_PASSWORD}|{_KEY})"
_SHORT_NAME = rf"(?:{_START}(?i:pass|pwd?|psk)|[a-z](?:Pass|Pwd?))"  # these also mean other things
_ANY_NAME = rf"[\w.:/-]*(?:{_NAME}|_KEY)"
# A password manager, a pass over data, or a test's.
_OTHER_PASS = (
    r"(?i)^1password|^pass: `|^(?:first|second|third|last|next|final|single|multi|one|two|all"
    r"|any|did|must|should|is|tests?|checks?"
    r"|render|compiler|review|lint|forward|backward|num|n)_pass(?![a-z])"
)
_OTHER_KEY = (
    r"(?i)(?:cache|primary|foreign|partition|sort|row|object|s3|storage|idempotency|dedupe?|lookup"
    r"|hash|sha\d*|index|unique|public|pub|publishable|site|issue|project|file|group|routing)[_-]?key"
)
_OTHER_NUMBER = r"(?:(?:\b|_)(?i:id|seed|size|time|timestamp)|[a-z]Id)"

# What joins a name to its value.
_SPACE = "[ \t\u3000]"
_GAP = f"{_SPACE}*"
_NAME_END = r"""(?:\\?["']\]?|\*\*|`)?"""
_EQUALS = rf"{_GAP}(?:: ?\w+ =|:=|\?=|=>|[:=：＝]){_GAP}(?:\*\* ?)?"
_SIGN = rf"{_NAME_END}(?:{_EQUALS}|{_GAP}\|{_GAP}(?:\*\* ?)?)"  # or the next cell of a table
_WA = f"{_NAME_END}{_GAP}は、?{_GAP}"
_IS = r"(?: (?:for|of|on|to)(?: [\w.@-]+){1,3})? (?:is|was)(?: now)?:? "
_GIVEN = rf"(?:{_SIGN}|{_WA}(?:\*\* ?)?)"
_ARGUMENTS = r"(?: +(?:[^\s|;&]+|\\\r?\n)){0,12}?(?: +| \\\r?\n\t*)"
_NEW_LINE = r"(?:\r?\n|(?:\\r)?\\n)(?:[ \t>+]|\d+[→\t])*"  # perhaps quoted, or numbered by a tool

# Values.
_CHAR = r"[!#-&(-\[\]-_a-~]"  # printable ASCII, less quotation marks and the backslash
_PLAIN = r"[!#-&(*+\--:<-\[\]-_a-~]"  # and less `)`, `,` and `;`
# A closing bracket belongs to the value if it closes one, or if the value goes on.
_BARE = rf"((?:\({_PLAIN}*\)|\)+[(]?[\w!#$%&*@^=+-]|{_PLAIN}){{2,}})"
_WORD = rf"{_CHAR}+(?:(?:'\w|\\[^nrt\"'\s]){_CHAR}*)*"
_WORDS = rf"({_WORD}(?: {_WORD}){{0,7}})"
_IN_QUOTES = (
    r"""(?:"((?:[^"\\\n]|\\.)+)"|'((?:[^'\\\n]|\\.|'')+)'|\\"([^"\\\n]+)\\"|`([ -_a-~]+)`"""
    r"|[「『]([^「『」』\n]+)[」』]|[“‘]([^“‘”’\n]+)[”’])"
)
_ARGUMENT = rf"(?:{_IN_QUOTES}|({_WORD}))"
_BASE64 = r"[A-Za-z0-9+/]"

_PASSWORD_OPTIONS = (
    rf"(?:mysql|mariadb)[\w-]*{_ARGUMENTS}-p",
    r"sshpass +-p *",
    rf"{_START}(?:(?:docker|podman|az|oc|cf|registry) login|mongo(?:sh|dump|restore)?)"
    rf"{_ARGUMENTS}-p +",
    rf"(?:redis|valkey)-cli{_ARGUMENTS}-a +",
    rf"{_START}(?:sqlcmd|bcp|zip|unzip|mosquitto_[ps]ub){_ARGUMENTS}-P *",
    rf"ldap(?:search|add|modify|delete){_ARGUMENTS}-w +",
    r"htpasswd +-\w*b\w* +[^ ]+ +[^ ]+ +",
    r"(?:--(?:[a-z]+-)?pass(?:word|phrase)?[ =]|-(?:store|key)pass |requirepass ) *",
    r"-pass(?:in|out)? +pass:",
    r"ConvertTo-SecureString +(?:-String +)?",
    rf"{_START}(?:config(?:ure)? set|setx|setenv|ENV|set -g?x)(?: --\w+ \S+)? +{_ANY_NAME} +",
    rf"secret set{_ARGUMENTS}(?:-b|--body) +",
)
_IN_A_COMMAND = Rule(
    f"(?:{'|'.join(_PASSWORD_OPTIONS)}){_ARGUMENT}",
    _is_argument,
    hint=r"mysql|mariadb|sshpass|(?:docker|podman|az|oc|cf|registry) login|mongo"
    r"|(?:redis|valkey)-cli"
    r"|sqlcmd|bcp |zip |mosquitto_|ldap|htpasswd|-(?:store|key)?pass|requirepass|SecureString"
    r"|(?:config(?:ure)?|secret) set|setx|setenv|ENV |set -g?x",
    is_guess=True,
)

ONE_LINE = {
    "password in a URL": Rule(r"://[\w.%+-]*:([!-.0-~]+|[^\s\d/@][^\s@]*)@[\w\[]", is_literal),
    "authorization header": Rule(
        r"""(?:[Bb]earer|["':] ?(?:[Bb]asic|[Tt]oken|Bot)) +([\w.~+/-]{16,}=*)""", is_opaque
    ),
    "session cookie": Rule(
        r"[Cc]ookie: (?:[\w.-]+=[^\s;]*; )*?[\w.-]*(?i:sess|sid|auth)[\w.-]*=([\w%.+/=-]{16,})",
        is_opaque,
        hint="[Cc]ookie: ",
    ),
    "AWS secret beside its id": Rule(rf"AKIA[A-Z0-9]{{16}}[\"',:/ \t]+({_BASE64}{{40}})"),
    "signed address": Rule(r"[?&](?:sig|X-(?:Amz|Goog)-Signature)=([\w%+/=-]{32,})"),
    "quoted assignment": Rule(
        rf"""{_NAME}{_GIVEN}(?:\\?["'`]|「)({_CHAR}{{8,}})""",
        is_literal,
        hint=f"{_NAME}{_GIVEN}",
    ),
    "environment variable": Rule(
        r"(?:PASSWORD|PASSWD|_PASS|_PWD?|SECRET|TOKEN|SECRET_KEY(?:_BASE)?"
        rf"|(?:API|ENCRYPTION|SIGNING|MASTER|APP)_KEY)=({_CHAR}{{6,}})",
        is_literal,
        hint=f"{_NAME}{_GIVEN}",
    ),
    "assignment": Rule(f"{_NAME}{_GIVEN}{_BARE}", is_opaque, hint=f"{_NAME}{_GIVEN}"),
    "password in a command or a sentence": Rule(
        rf"""(?:--(?:password|token|api-key) |[Pp]assword is |<password>)["'`]?{_BARE}""",
        is_opaque,
        hint="--(?:password|token|api-key) |<password>",
    ),
    "key beside its name": Rule(
        rf"""(?:\w*(?:[_-](?i:key)|[a-z]Key){_SIGN}|{_KEY}{_IS})\\?["'`]?([\w+/=:.~-]{{15,}}[\w+/=-])""",
        _is_key,
        unless=_OTHER_KEY,
        hint=rf"(?:[_-](?i:key)|Key){_SIGN}|{_KEY} (?:is|was|for|of|on|to) ",
    ),
    "key in the environment": Rule(
        rf"""\w*(?:_KEY=|_KEY: )({_CHAR}{{8,}})""",
        lambda value: bool(typed_password(value)),
        unless=_OTHER_KEY,
        hint="_KEY[=:]",
        is_guess=True,
    ),
    "key of letters only": Rule(
        rf"{_KEY}{_GIVEN}([a-z]{{12,}})(?:$|[^\w.(\[])",
        lambda value: bool(spoken_password(value)) and not value.endswith(("tion", "token", "key")),
        hint=f"{_NAME}{_GIVEN}",
        is_guess=True,
    ),
    "password in a connection string": Rule(
        rf"; ?(?i:pwd|password)=(?:\{{([^{{}}]*[; ][^{{}}]*)\}}|({_PLAIN}+);)",
        is_delimited_password,
        hint="(?i:pwd)=",
    ),
    "quoted password": Rule(
        rf"\w*(?:(?:{_PASSWORD}|(?i:secret(?:_?key)?|[a-z]_psk))"
        rf"(?:{_GIVEN}|{_IS}| to |を{_GAP}|\()"
        rf"|(?:{_START}(?:pass|pwd?|psk)|[a-z](?:Pass|Pwd?)){_SIGN}|_KEY=)[Nbr]?{_IN_QUOTES}",
        is_delimited_password,
        unless=_OTHER_PASS + r"|(?-i:(?<!ENCRYPTION)(?<!SIGNING)(?<!MASTER)(?<!SECRET)_KEY=)",
        hint=rf"(?:{_PASSWORD}|(?i:secret))(?: to |を|\()",
        is_guess=True,
    ),
    "password in SQL": Rule(
        r"(?:PASSWORD|(?i:(?:with|encrypted|login|(?:user|role) \S+) password"
        r"|identified (?:with \w+ )?by))"
        r""" +[EN]?(?:'((?:[^'\\]|\\.|'')+)'|\\?"([^"\\]+)\\?")""",
        is_delimited_password,
        hint=r"""(?i:password +[en]?\\?["']|identified (?:by|with))""",
    ),
    "password": Rule(
        rf"[\w-]*(?:{_PASSWORD}{_NAME_END}(?:{_EQUALS}| +\| +)"
        rf"|(?:SECRET|{_START}Pwd|;pwd|;PWD)=|<\w*[Pp]assword>){_WORDS}",
        trim=typed_password,
        unless=_OTHER_PASS + "|^--",  # an option's value ends at a space
        hint=f"{_PASSWORD}{_SIGN}|(?i:pwd)=|[Pp]assword>",
        is_guess=True,
    ),
    "password in English prose": Rule(
        rf"\w*{_PASSWORD}{_IS}(?:\*\*)?{_WORDS}",
        trim=spoken_password,
        unless=_OTHER_PASS,
        hint=f"{_PASSWORD} (?:is|was|for|of|on|to) ",
        is_guess=True,
    ),
    "password in Japanese prose": Rule(
        rf"{_PASSWORD}(?:{_WA}{_WORDS}{_GAP}"
        r"(?:で[すし、]|だ|にな|でお願い|でログイン|を使|[。、]|\r?$)"
        rf"|を{_GAP}{_WORDS}{_GAP}に(?:変|設定|し)|{_GAP}「{_WORDS}」|{_SIGN}([ぁ-ゖー]{{5,}})\r?$)",
        trim=typed_password,
        hint=f"{_PASSWORD}(?:[はを]|{_GAP}「)",
        is_guess=True,
    ),
    "password beside a short name": Rule(
        rf"(?:{_SHORT_NAME}(?:{_GIVEN}| is )|パス{_SIGN}"
        rf"|{_PASSWORD}(?: to | - |が|{_SPACE}))({_CHAR}+)",
        lambda value: is_opaque(value) and bool(re.match(r"(?=.*[A-Za-z])(?=.*\d)[^/(]+$", value)),
        trim=typed_password,
        unless="^PASS: ",  # a test runner's verdict
        hint=rf"{_SHORT_NAME}(?:{_GIVEN}| is )|パス{_SIGN}"
        rf"|{_PASSWORD}(?:が| - |{_SPACE}{_CHAR}*\d)",
        is_guess=True,
    ),
    "password in a command": _IN_A_COMMAND,
    "password after a user's name": Rule(
        rf"""curl{_ARGUMENTS}(?:-u|--user)[ =]?["']?[\w.@-]+:({_CHAR}+)""",
        _is_argument,
        hint="curl ",
    ),
    "password piped to a command": Rule(
        rf"echo +(?:-n +)?{_ARGUMENT} *\| *(?:sudo -S|chpasswd|\w+ login )",
        _is_argument,
        hint=r"\| *(?:sudo -S|chpasswd|\w+ login )",
    ),
    "secret in a call": Rule(
        rf"""(?i:define|env|set\w*|put|environ\.get|fetch) ?\( *\\?["']{_ANY_NAME}\\?["'] *, *"""
        + _IN_QUOTES,
        is_delimited_password,
        unless=_OTHER_KEY,
        hint=rf"""(?:{_NAME}|_KEY)\\?["'] *,""",
    ),
    "line of a .pgpass file": Rule(
        r"(?:(?:[\w.-]+|\*):(?:\d?543\d|6432|6543|\*)|(?:^|\s)(?:localhost|[\d.]{7,15}"
        r"|[\w.-]+\.(?:com|net|org|io|jp|internal|local)):\d{4,5})"
        rf"(?::(?:[A-Za-z_][\w.@-]*|\*)){{2}}:((?:{_CHAR}|\\[:\\]){{3,}})",
        is_literal,
        unless=r"\.(?:py|[jt]sx?|go|rs|rb|java|c|cpp|md|json|ya?ml|log|txt):|^cpe|^\*:\*:\*:\*:\*",
        hint=r":(?:\d{4,5}|\*):[A-Za-z_*]",
    ),
    "encoded login": Rule(
        rf"""(?:\b|_)auth{_SIGN}\\?["']?({_BASE64}{{8,}}={{0,2}})""",
        _is_encoded_login,
        hint=f"auth{_SIGN}",
    ),
    "encoded key": Rule(
        rf"""(?:key-data|tls\.key|\.docker(?:configjson|cfg)|ssh-privatekey){_SIGN}\\?["']?"""
        rf"({_BASE64}{{16,}}={{0,2}})",
        hint=r"key-data|tls\.key|\.dockerc",
    ),
    # The pattern is "-----BEGIN" in Base64.
    "encoded private key": Rule(
        rf"(LS0tLS1CRUdJTi{_BASE64}{{40,}}={{0,2}})",
        lambda value: b"PRIVATE KEY" in _decoded(value),
        hint="LS0tLS1CRUdJTi",
    ),
    "card number": Rule(
        rf"(?:{_OTHER_NUMBER}\W{{1,4}}|^|\\[nt]|[^\w./#+-])"
        r"([2-6]\d{3}(?:(?:[ -]\d{4}){3}|[ -]\d{6}[ -]\d{4,5}|\d{10,12}))(?:$|[^\w.-]|\.(?:\D|$))",
        _is_card,
        unless=_OTHER_NUMBER,
        hint=r"\b[2-6]\d{3}[ -]?\d{4}[ -]?\d\d|\\[nt][2-6]\d{3}",
        is_guess=True,
    ),
    "card number or PIN beside its name": Rule(
        rf"""(?:(?i:card[ _-]?(?:number|num|no\.?)|credit card|{_START}card)|カード(?:番号)?)"""
        rf"""(?:{_GIVEN}| is | )?["'「]?([2-6]\d{{3}}(?:[ -]?\d){{10,12}})\b"""
        rf"""|(?:{_START}(?i:cv[vc]2?)|{_START}PIN|暗証番号|セキュリティコード)"""
        rf"""(?:{_GIVEN}| is )["'「]?(\d{{3,8}})\b""",
        hint=r"(?i:cv[vc])|PIN|暗証番号|セキュリティコード|\b[2-6]\d{3}[ -]?\d{4}[ -]?\d\d",
        is_guess=True,
    ),
    "chat account": Rule(
        r"""(?:(?:chat|user|sender)_?[Ii]d\\?["']? ?[:=] ?\\?["']?|<@!?|\[(?:Telegram|Discord) """
        r"""[^\]\[]* id:|\btelegram:)(-?\d{6,}|[UW]\d[A-Z\d]{7,})"""
    ),
}
# Here the value may stand on the line below its name. The hint is on the name's line.
TWO_LINES = {
    "password in a command": _IN_A_COMMAND,  # continued with a backslash
    "secret as a name and a value": Rule(
        rf"""(?i:name|key){_SIGN}\\?["']?{_ANY_NAME}\\?["']?,? *(?:{_NEW_LINE})?"""
        rf"""\\?["']?(?:Parameter)?[Vv]alue{_SIGN}(?:{_IN_QUOTES}|({_WORD}(?: \w{_CHAR}*)*))""",
        is_delimited_password,
        unless=_OTHER_KEY,
        hint=rf"""(?:{_NAME}|_KEY)\\?["']?,?[ \r]*(?:$|\\[nr]|\\?["']?(?:Parameter)?[Vv]alue)""",
    ),
    "password in a .netrc file": Rule(
        rf"(?:(?:machine +[\w-]*(?:[.:]\w|localhost)\S*|^default)(?:[ \t]+|{_NEW_LINE})"
        rf"(?:login +\S+(?:[ \t]+|{_NEW_LINE}))?|machine +\S+ +login +\S+ +"
        rf"|login +\S+ *{_NEW_LINE})password[ \t]+{_ARGUMENT}",
        _is_argument,
        hint=r"machine +\S+ +(?:login|password) |login \S+ password "
        r"|(?:^|[ \t>+→]|\\[nt])password[ \t]+\S+(?:\r?$|\\[nr\"])",
    ),
    "secret below its name": Rule(
        rf"{_NAME}{_NAME_END}(?:[:：]| is:|は) *(?:[|>]-?)?(?:{_NEW_LINE}){{1,2}}"
        rf"(?:```\w*{_NEW_LINE})?"
        rf"({_CHAR}+)\r?$",
        lambda value: is_opaque(value) and not re.search(r"[:=]\S*[^=]$|:$|^#", value),
        hint=f"{_NAME}(?:{_GIVEN}| is:)",
        is_guess=True,
    ),
}
CONTEXTS = ONE_LINE | TWO_LINES
