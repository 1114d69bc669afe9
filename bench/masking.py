"""Masking beside detect-secrets: misses on made-up secrets, and false alarms on a real vault.

python bench/masking.py VAULT [--scanner PATH] [--list]
"""

import argparse
import json
import random
import re
import string
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from whywiki.config import Project, Settings
from whywiki.vault.load import load
from whywiki.vault.privacy.masking import BUILT_IN as mask

ALNUM = string.ascii_letters + string.digits
ALPHABETS = {
    "a": ALNUM,
    "s": ALNUM + "_-",
    "b": ALNUM + "+/",
    "u": string.ascii_uppercase + "234567",
    "l": string.ascii_lowercase,
    "d": string.digits,
    "h": "0123456789abcdef",
    "p": ALNUM + "!#$%&()*+-.=?^_",
}
# `{a36}` is 36 random characters of an alphabet.
SECRETS = {
    "Anthropic": "sk-ant-api03-{s93}AA",
    "OpenAI": "sk-proj-{s58}T3BlbkFJ{s58}",
    "GitHub": "ghp_{a36}",
    "GitHub, fine-grained": "github_pat_{a22}_{a59}",
    "GitLab": "glpat-{s20}",
    "AWS key id": "AKIA{u16}",
    "Google": "AIza{s35}",
    "Slack": "xoxb-{d12}-{d13}-{a24}",
    "Slack webhook": "https://hooks.slack.com/services/T{u8}/B{u8}/{a24}",
    "Stripe": "sk_live_{a24}",
    "Telegram": "{d10}:AA{s33}",
    "Discord": "M{a23}.{s6}.{s27}",
    "SendGrid": "SG.{s22}.{s43}",
    "npm": "npm_{a36}",
    "Hugging Face": "hf_{a34}",
    "JWT": "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIx{a20}In0.{s43}",
    "private key": "-----BEGIN PRIVATE KEY-----\n{b64}\n{b64}\n-----END PRIVATE KEY-----",
    "URL password": "postgres://app:{a14}@db.example.com/shop",
    "header": "Authorization: Bearer {a40}",
    "Azure storage": "AccountName=shop;AccountKey={b86}==",
    "quoted password": 'password = "{p14}"',
    "bare password": "password: {p14}",
    "Twilio key id": "SK{h32}",
    "Mailchimp": "{h32}-us12",
    "password of letters": "password: {l12}",
    "quoted passphrase": 'password = "{l8} {l8} {l8}"',
    "short setting name": "SMTP_PASS={a14}",
    "framework key": "SECRET_KEY_BASE={h64}",
    "connection string": "Server=db;Uid=shop;Pwd={a14};",
    "Kubernetes variable": "- name: DB_PASSWORD\n  value: {a14}",
    "SQL": "CREATE ROLE shop WITH PASSWORD '{a14}';",
    "command option": "mysql -u shop -p{a14}",
    ".netrc": "machine example.com login shop password {a14}",
    ".pgpass": "db.example.com:5432:shop:app:{a14}",
    "AWS secret, unnamed": "{b40}",
}
SETTINGS = {
    "English prose": lambda secret: f"Use {secret} for staging.",
    "Japanese prose": lambda secret: f"キーは{secret}です。",
    "code": lambda secret: f"```python\nstaging = '''{secret}'''\n```",
    "JSON escapes": lambda secret: json.dumps({"out": f"設定\n{secret}\n"}).replace("/", "\\/"),
    "title": lambda secret: (
        f"---\ntitle: {json.dumps(f'{secret}の更新', ensure_ascii=False)}\n---\n."
    ),
}
SAMPLES = 20
PIECE = 8  # so many of a secret's characters in a row make a miss
IDS = re.compile(r"\b(?:[0-9a-f]{40}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\b")


def made_up(template: str, chance: random.Random) -> tuple[str, list[str]]:
    parts = []

    def part(slot: re.Match[str]) -> str:
        parts.append("".join(chance.choices(ALPHABETS[slot[1]], k=int(slot[2]))))
        return parts[-1]

    return re.sub(r"\{([a-z])(\d+)\}", part, template), parts


def scan(scanner: str, folder: Path) -> dict[str, list[dict]]:
    command = [scanner, "scan", "--all-files", "--no-verify", "."]  # verifying would call providers
    done = subprocess.run(command, cwd=folder, capture_output=True, check=True)
    return json.loads(done.stdout)["results"]


def misses(scanner: str, folder: Path) -> None:
    project = Project(
        config_file=folder, settings=Settings(), language="en", docs_dir=folder, site_dir=folder
    )
    chance, ours, files = random.Random(1), Counter(), {}
    for kind, template in SECRETS.items():
        for setting, place in SETTINGS.items():
            for _ in range(SAMPLES):
                secret, parts = made_up(template, chance)
                files[name := f"{len(files)}.md"] = kind, setting
                (folder / name).write_text(place(secret), "utf-8")
                record = load(folder, [name], project)
                shown = (record.title + record.turns[0].text).replace("\\/", "/")
                pieces = (p[n : n + PIECE] for p in parts for n in range(len(p) - PIECE + 1))
                ours[kind, setting] += any(piece in shown for piece in pieces)
    found = scan(scanner, folder)
    theirs = Counter(case for name, case in files.items() if name not in found)
    for axis, names, each in ((1, SETTINGS, len(SECRETS)), (0, SECRETS, len(SETTINGS))):
        print(f"\n{f'Missed, of {each * SAMPLES}':24}whywiki  detect-secrets")
        for name in names:
            a, b = (sum(n for c, n in t.items() if c[axis] == name) for t in (ours, theirs))
            print(f"{name:24}{a:7}{b:16}")


def alarms(scanner: str, vault: Path, *, listing: bool) -> None:
    ours, ids, kept, lines = Counter(), 0, 0, set()
    for file in sorted(vault.rglob("*.md")):
        text = file.read_text("utf-8")
        ids, kept = ids + len(IDS.findall(text)), kept + len(IDS.findall(mask(text)))
        for secret in (secret for secret in mask.find_secrets(text) if not secret.is_personal):
            ours[secret.kind] += 1
            lines.add(text.split("\n")[secret.line - 1].strip())
    found = scan(scanner, vault)
    theirs = Counter(hit["type"] for hits in found.values() for hit in hits)
    print(f"\nwhywiki flags {ours.total()} lines: {dict(ours)}")
    print(f"detect-secrets flags {theirs.total()} values, each once a file: {dict(theirs)}")
    print(f"Commit hashes and UUIDs that whywiki leaves readable: {kept} of {ids}")
    if listing:
        print("\nwhywiki:", *(line[:200] for line in sorted(lines)), "\ndetect-secrets:", sep="\n")
        for name, hits in found.items():
            written = (vault / name).read_text("utf-8").split("\n")
            print(*(written[hit["line_number"] - 1].strip()[:200] for hit in hits), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vault", type=Path)
    parser.add_argument("--scanner", default="detect-secrets")
    parser.add_argument("--list", action="store_true", help="print the flagged lines, unmasked")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        misses(options.scanner, Path(scratch))
    alarms(options.scanner, options.vault, listing=options.list)
