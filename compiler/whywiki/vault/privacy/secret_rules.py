"""The secrets and names that masking knows by their shape."""

import re
from collections.abc import Callable
from typing import NamedTuple

from whywiki.vault.privacy.placeholders import is_random

SECRET, EMAIL, HOME = MASKS = ("[masked]", "[email]", "[user]")


class Rule(NamedTuple):
    """`pattern` is RE2 with one group, the part to hide. Its `\\b` is ASCII, so kana end a word."""

    pattern: str
    applies: Callable[[str], bool] = bool
    mask: str = SECRET
    trim: Callable[[str], str] = str  # gives the start of the group that is the secret
    unless: str = ""  # an expression that spares the group, if the match has it before the group
    hint: str = ""  # a part of every match, if the whole would make the first search slow
    is_guess: bool = False  # good enough to mask, but not to fail a build


def _is_model_key(key: str) -> bool:
    """Not the end of `task-9fceb02d…` or `risk-or-reward-analysis-2026`."""
    if key.startswith(("sk-ant-", "sk-proj-", "sk-svcacct-")):
        return bool(re.search(r"[A-Z\d]", key))
    return not key.islower() or (key.startswith(("sk-or-", "sk-admin-")) and is_random(key))


def _has_both_cases(key: str) -> bool:
    """Not a time or a number before a commit hash or a UUID."""
    return not key.islower() and not key.isupper()


def _is_person(address: str) -> bool:
    return not re.search(r"^git@|\.(?:png|jpe?g|webp|svg|gif|js|ts|md|json|service)$", address)


_SAFE = r"[A-Za-z0-9_-]"
_ALNUM = r"[A-Za-z0-9]"

KEYS = {
    "API key": Rule(rf"(?:\b|\\[nrt]|_)(sk-{_ALNUM}{{20,}}{_SAFE}*)", is_random),
    "Anthropic or OpenAI key": Rule(
        rf"(sk-(?:ant|proj|svcacct|admin|or)-{_SAFE}{{16,}}|sk-{_ALNUM}{{20,}}{_SAFE}*)",
        _is_model_key,
    ),
    "GitHub token": Rule(rf"(gh[pousr]_{_ALNUM}{{20,}}|github_pat_\w{{20,}})"),
    "GitLab token": Rule(rf"(gl(?:pat|dt|rt|ptt|cbt|oas|ft)-{_SAFE}{{20,}}(?:\.\w\w\.\w+)?)"),
    "AWS key": Rule(r"((?:AKIA|ASIA)[A-Z0-9]{16})"),
    "Google key": Rule(rf"((?:AIza|GOCSPX-|ya29\.(?:c\.)?|1//0){_SAFE}{{25,}})"),
    "Slack token": Rule(r"((?:xox[abeoprs]|xapp)-[A-Za-z0-9-]{10,})"),
    "webhook": Rule(r"(?:hooks\.slack\.com/\w+|discord(?:app)?\.com/api/webhooks)/([\w/-]{20,})"),
    "Stripe key": Rule(rf"((?:[sr]k_(?:live|test)|whsec)_{_ALNUM}{{16,}})"),
    "Telegram token": Rule(
        rf"(\d{{6,12}}:{_SAFE}{{35,}}|\d{{6,12}}:AA{_SAFE}{{25,}})", _has_both_cases
    ),
    "Discord token": Rule(rf"(?:\b|\\[nrt])([MNO]{_SAFE}{{23,25}}\.{_SAFE}{{6}}\.{_SAFE}{{27,}})"),
    "SendGrid key": Rule(rf"(SG\.{_SAFE}{{20,}}\.{_SAFE}{{20,}})"),
    "Twilio key": Rule(r"(SK[0-9a-f]{32})"),
    "Mailchimp key": Rule(r"([0-9a-f]{32}-us\d{1,2})\b"),
    "Databricks token": Rule(r"(dapi[0-9a-f]{32})"),
    "PyPI token": Rule(rf"(pypi-AgE{_SAFE}{{30,}})"),
    "prefixed token": Rule(
        r"((?:(?:hf|npm|gsk|r8|ntn|sbp|shp(?:at|ss|ca)|lin_api|do[opr]_v1|rubygems)_"
        rf"|xai-|pplx-|AGE-SECRET-KEY-1){_ALNUM}{{30,}})"
    ),
    "service token": Rule(
        r"((?:(?:dckr_pat|glsa|glc|sntry[su]|figd|lsv2_[ps][tk]|pcsk|sb_secret)_"
        r"|(?:nvapi|tvly|tskey|PMAK)-|hv[sb]\.|dp\.pt\.|ATATT3)[\w=-]{24,})",
        is_random,
    ),
    "JWT": Rule(rf"(eyJ{_SAFE}{{8,}}\.eyJ{_SAFE}{{4,}}\.{_SAFE}*)"),
}
NAMES = {
    "e-mail address": Rule(r"([\w.%+-]+@(?:[A-Za-z0-9-]+\.)+[A-Za-z]{2,})", _is_person, EMAIL),
    "home folder": Rule(
        r"(?:/Users/|(?:^|[^\w.]|\\[nt]|/var|/usr| -[A-Z])/home/|:\\{1,2}[Uu]sers\\{1,2})"
        r"([\w.-]*\w|[ぁ-龥]+)",
        mask=HOME,
    ),
    "home folder in a project's name": Rule(
        r"(?:^|[^\w])(?:C-)?-(?:Users|home)-([\w.]+)-", mask=HOME
    ),
}
