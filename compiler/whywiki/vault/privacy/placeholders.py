"""Telling a secret from what only stands in its place: a variable, a call, a type, an example."""

import re

_WORDS = r"(?:[A-Z]?[a-z]{2,}+|[A-Z]{2,}+|b64|[_.]|(?<![a-zA-Z\d])[a-z](?=[._])|\d++(?=[_.(]))+"
_PLACEHOLDER = re.compile(
    "|".join(
        (
            r"\$(?:[{(]|\d$|\$)",
            r"\$(?:[A-Z_][A-Z\d_]*|[A-Za-z_]+\d?)(?:$|[-.:/\[()}$ ])",
            r"<[\w .|/-]*(?:>|$)|\{[{%]|\{[\w.\[\]()]*(?:[}:]|$)|%(?:[sdqv]\b|\(|\w+%)",
            r"\[[\w .-]*(?:\]|$)|\([\w .:-]*(?:\)|$)|\*{3}|\.{1,2}/|~/|\.[a-z]+\b|/[a-z]+/",
            r"(?i:your(?:[^a-z]|(?-i:[A-Z])|pass|key|token|secret|api|$)|x{3}|(?:pass(?:word)?|secret|token|string|user)$).*|.*\.\.\.",
            r"(?:process\.env|os\.environ|env|secrets|config|self)[.\[]",
            rf"(?:{_WORDS}|[a-zA-Z])\d?[\[<](?!/?private>)[\w.\[\]<>|:+-]*$",
            # `read_token(path2` and `sha256(data)` are calls. `Summer(2024)` is not.
            rf"(?=[\w.]*(?:[._]|[a-z][A-Z])|[a-z].*\)|\w+\([{{\[)]?$){_WORDS}\((?!.*[#%@^])",
        )
    )
)

# "The password is Argon2id-hashed" says how one is kept, and "トークンは1Passwordに" where.
_TECHNIQUE = re.compile(
    r"(?i)(?:(?:1password|argon2(?:id|i|d)?|pbkdf2|hmac|(?:sha3?|aes|rsa|utf)-?(?:8|[1-5]\d{0,3})"
    r"|base(?:32|58|64)(?:url)?|oauth-?2(?:\.[01])?|uuid-?v\d|ed25519|[her]s(?:256|512)|gcm|cbc"
    r"|hashed|encoded|encrypted|signed|based|\d{1,4}-?(?:bits?|bytes?))(?:[-+/]|[.:]?$))+"
)


def is_literal(value: str) -> bool:
    if _TECHNIQUE.fullmatch(value):
        return False
    return not _PLACEHOLDER.match(value) or _is_scrambled(value)


def _is_scrambled(value: str) -> bool:
    """A generated password may begin like anything, but its letters form no words."""
    runs = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+|[^A-Za-z\d]+", value)
    has_both_cases = value not in (value.lower(), value.upper())
    return has_both_cases and 10 <= len(value) <= 2 * len(runs)


def is_opaque(value: str) -> bool:
    """Tell whether a value looks like a secret, and not like a word or an identifier."""
    has_noise = re.search(r"\d|[!#$%&@^*]\w|\w[!#$%&@^]", value) or _is_scrambled(value)
    return len(value) >= 7 and bool(has_noise) and is_literal(value)


def is_random(value: str) -> bool:
    """Tell a key from words joined by hyphens, such as `task-admin-redesign-2026`."""
    return any(not run.islower() or not run.isalpha() for run in re.findall(r"[^\W_]{12,}", value))
