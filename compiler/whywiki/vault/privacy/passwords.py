"""Telling a password that a person chose from the prose and code that speak of one.

Such a password may be any words at all, so it is known by what it is not.
"""

import re

from whywiki.vault.privacy.placeholders import is_literal, is_opaque

_MIN_CHARS = 5
_MIN_DELIMITED_CHARS = 3


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# After a password, a sentence goes on with one of these, and a shell line with a command.
_SEQUELS = _words(
    """and but or so for on in at if as to with from by when while because since until unless then
    now too also again here there please thanks which i we can could works worked btw via though
    make sudo env npm npx pnpm yarn bun node deno python python3 uv pytest docker psql pg_dump
    mysql bash sh go cargo java bundle rails php ssh curl git kubectl terraform"""
)
_GRAMMAR = _words(
    """a an the is are was were be been being has have had do does did not no of it its this that
    these those my your our their his her you they he she will would should must may might what
    where whatever whichever who how why than any all each every some only just still never always
    already often very about after before over under into inside within without through between
    either neither both something anything nothing await async new return typeof lambda else yield
    raise throw const let var function
    isn doesn didn don won fails gives gets returns seems"""
)
# What people say of a password, and the types and values that stand in its place in code.
_DESCRIPTIONS = _words(
    """right wrong correct incorrect valid invalid empty blank weak strong short long longer shorter
    stronger simple complex secure insecure safe unsafe fine good bad okay same different identical
    equal unique random optional mandatory necessary unnecessary sensitive case visible hidden
    public private plain plaintext cleartext clear text known unknown given taken shown written
    sent kept held read set unset reset lost stolen forgotten forgot chosen built left gone present
    absent ready done stale old current default temporary local part enough less more least most
    below above elsewhere somewhere see ask use uses enter type choose check change update create
    leave store minimum maximum min max length characters chars letters digits eight twelve
    password passwords passwd passphrase secret secrets token credential credentials hash hashes
    candidate handler settings missing pending
    salt field fields flag option argument parameter prompt input value variable column policy
    manager rules strength validation authentication auth login user users username email
    true false null none nil undefined yes auto string str bytes number integer boolean bool object
    varchar char error errors failure success example sample dummy placeholder todo
    bcrypt scrypt argon vault keychain keyring bitwarden lastpass keepass"""
)
_PARTICIPLE = re.compile(r"[a-z]{2,9}[^e]ed")
# As in "the password is leaking". Given as a setting, such a word is a password.
_PREDICATE = re.compile(r"[a-z]{2,9}(?:ing|[^fi]ly|[ai]ble|less|ful|ical|ic|ive|ous|tten)")
_DETERMINERS = _words("a an the its their your of no any all each every")
_IDENTIFIER = re.compile(
    r"[A-Za-z_]\w*(?:(?:[?!]?\.|->|::)[A-Za-z_]+)+!?|[A-Z]+(?:_[A-Z]+)+"
    r"|(?!my)(?=[a-z]*[A-Z_])[a-z_][A-Za-z_]*?(?:(?i:pass|pw|secret|hash|token|input|value|cred)).*"
    r"|(?:pass|pw|hash|plain|raw|user|new|old)[a-z]*[A-Z_][A-Za-z_]*"
    r"|\w+(?:Str|String|Field|Type|Input|Schema|Hash|Ref)"
)
_MESSAGE = re.compile(
    r"(?!My)[A-Z].*\b(?:passwords?|required|must|invalid|least)\b|Please |Password\b[^\d]*$"
    r"|(?:Confirm|New|Current|Forgot|Reset|Change|Enter) Password"
    r"|.*(?:パスワード|ください|ま[すせし]|です|入力|必須)|[ァ-ー一-龥]+$"
)
# Another setting, as in `Pwd=a;Database=b`, or the tag that closes this one.
_NEXT_SETTING = re.compile(r"[,;&][A-Za-z_][\w.-]{0,40}(?: \w{1,20})?[=:]|</\w+>")
_NEXT_WORD = re.compile(r"[A-Za-z\d][^=:(/<]*|[!$%@^*+]+\w*")
_LETTERS_AND_DIGITS = re.compile(r"(?=.*\d).*[A-Za-z]")
_BRACKETS = {")": "(", "]": "[", "}": "{"}


def typed_password(text: str) -> str:
    """Return the password that unquoted `text` begins with, or nothing. It may hold spaces."""
    first, *others = _NEXT_SETTING.split(text, maxsplit=1)[0].split(" ")
    words, following = [first], ""
    for word in others:
        has_ended = _trimmed(words[-1]) != words[-1]
        if has_ended and not (words[-1][-1] in ",;" and _LETTERS_AND_DIGITS.match(word)):
            break
        if not _NEXT_WORD.fullmatch(word) or _is_grammar(word):
            following = _trimmed(word).lower()
            break
        words.append(word)
    if following.startswith("-"):  # the words before an option are a command
        words = [first]
    password, first = _trimmed(" ".join(words)), _trimmed(first)
    if not is_literal(first) or not first.strip("=-*|>"):
        return ""
    if is_opaque(first):
        return password
    is_code = _IDENTIFIER.fullmatch(first) or re.search(r"[(\[{<]|^[/~=:@!-]", first)
    if is_code or _is_grammar(first) or following in _DETERMINERS:
        return ""
    return password if len(password) >= _MIN_CHARS and not _is_description(password) else ""


def spoken_password(text: str) -> str:
    """Return the password in what follows "the password is", or nothing."""
    password = typed_password(text)
    return "" if _PREDICATE.fullmatch(password.partition(" ")[0]) else password


def is_delimited_password(value: str) -> bool:
    """Judge a value whose end is known, such as one in quotation marks or a command's argument.

    It may still be a form's label, or the code between two other strings.
    """
    if len(value) < _MIN_DELIMITED_CHARS or value[0] in " ,;:)]}" or not is_literal(value):
        return False
    if is_opaque(value.split(" ")[0]):
        return True
    is_common_word = " " not in value and (_is_grammar(value) or _is_description(value))
    return not is_common_word and not _MESSAGE.match(value)


def _trimmed(text: str) -> str:
    """Drop the punctuation after a value, and the brackets that it did not open."""
    text = text.rstrip(".,;:?*")
    unopened = {end: text.count(end) - text.count(start) for end, start in _BRACKETS.items()}
    length = len(text)
    while length and unopened.get(text[length - 1], 0) > 0:
        length -= 1
        unopened[text[length]] -= 1
    return text[:length]


def _is_grammar(word: str) -> bool:
    word = _trimmed(word).lower().partition("'")[0]
    return word in _GRAMMAR or word in _SEQUELS


def _is_description(text: str) -> bool:
    """Half of the words are enough: "stored elsewhere" is one, "correct horse battery" is not."""
    words = re.split("[ /-]", text.lower().rstrip("!.,;:?"))
    describing = [word for word in words if word in _DESCRIPTIONS or _PARTICIPLE.fullmatch(word)]
    return 2 * len(describing) >= len(words)
