"""Passwords, keys and card numbers in the forms in which people paste and type them."""

import base64
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conftest import session
from test_safety import TAIL, everything_derived
from whywiki.vault.privacy.masking import BUILT_IN as mask

HEX = "0f3a9c71" * 4
LOGIN = base64.b64encode(b"deploy:marmalade").decode()
PEM = base64.b64encode(f"-----BEGIN EC PRIVATE KEY-----\n{TAIL}".encode()).decode()

# What stands between « and » is masked, and nothing else.
SETTINGS = [
    "SMTP_PASS=«marmalade»",
    "DB_PW=«plum7tree»",
    "db_pass: «marmalade»",
    "rabbit_pass: «plum7»",
    "dbPass = '«marmalade»'",
    "auth: { user: 'shop', pass: '«abcd efgh ijkl mnop»' }",
    "Server=db;Uid=shop;Pwd=«marmalade»;Encrypt=yes",
    "Server=db;Password=«plum tree 7»;User Id=shop",
    f"SECRET_KEY_BASE=«{HEX}»",
    f"secret_key_base: «{HEX}»",
    "ENCRYPTION_KEY=«marmaladesandwich»",
    f"APP_KEY=«base64:{TAIL}=»",
    f"RAILS_MASTER_KEY=«{HEX}»",
    f"AZURE_OPENAI_KEY=«{HEX}»",
    f'azureOpenaiKey: "«{HEX}»"',
    'JWT_SIGNING_KEY="«plum tree by night»"',
    "define('DB_PASSWORD', '«marmalade»');",
    "define( 'NONCE_SALT', '«k;2 ,x|Q+r7»' );",
    'os.getenv("API_TOKEN", "«plum7tree»")',
    '<add key="SmtpPassword" value="«marmalade»" />',
    '{"name": "DB_PASSWORD", "value": "«marmalade»"}',
    "CREATE ROLE shop WITH PASSWORD '«plum tree»';",
    "alter user shop with encrypted password '«it''s7mine»';",
    "CREATE USER 'shop'@'%' IDENTIFIED BY '«marmalade»';",
    "mysql -u root -p«marmalade» shop",
    "mysqldump -h db -p'«plum tree»' shop",
    "sshpass -p «marmalade» ssh db",
    "sshpass -p '«plum tree»' ssh db",
    "redis-cli -h cache -a «marmalade» ping",
    "docker login -u shop -p «marmalade» example.com",
    "echo «marmalade» | sudo -S ls",
    "curl -u shop:«marmalade» example.com",
    "tool --password «marmalade» --verbose",
    "PGPASSWORD=«marmalade» psql -h db",
    f"aws configure set aws_secret_access_key «{TAIL}ab/d»",
    "machine api.example.com login shop password «marmalade»",
    "db.example.com:5432:shop:deploy:«marmalade»",
    "*:*:*:postgres:«plum\\:tree»",
    f'{{"auths": {{"example.com": {{"auth": "«{LOGIN}»"}}}}}}',
    f"client-key-data: «{TAIL}==»",
    f"KEY_B64 «{PEM}»",
    'password = "«correct horse battery staple»"',
    '{\\"password\\": \\"«plum tree»\\"}',
    'password: "«it\'s a plum»"',
    "password: «marmalade»",
    "password: «plum7,tree;8»",
    "<password>«marmalade»</password>",
    "«4111 1111 1111 1111»",
    "«5555-5555-5555-4444»",
    "«378282246310005»",
    "card number: «4000 1234 5678 9011», cvv: «737»",
]
PASSAGES = [
    "env:\n  - name: DB_PASSWORD\n    value: «marmalade»\n  - name: DB_HOST\n    value: postgres",
    '- name: "STRIPE_KEY"\r\n  value: "«plum tree»"\r\n',
    '"name": "API_TOKEN",\n"value": "«plum7tree»"',
    "- name: DB_PASSWORD\\n  value: «marmalade»\\n",
    "machine example.com\n  login shop\n  password «marmalade»\n",
    "mysql -h db \\\n  -u root \\\n  -p«marmalade» shop",
    "mysql --password=«marmalade» shop",
    "Uid=shop; PWD=«marmalade»; Pwd={«plum; tree»};",
    "MAPS_KEY=«plum-tree-42»",
    "jwt_secret: «marmaladesandwich»",
    "password: «plum7, tree8»",
    'password = "«my secret password»"',
    "I paid «4012888888881881» twice",
    "パスワード「«marmalade»」でログイン",
    "パスワード：«ひみつのことば»",
    "password: |\n  «plum7tree»\nuser: shop",
    "パスワード：\n«plum7tree»",
    "password: «correct horse battery staple»\nuser: shop",
    "DB_PASSWORD=«plum tree 7» # staging",
    "password: «plum7 Tree!» user: shop",
    "password: «marmalade», token: «plum7tree»",
    "My password is «marmalade» and it no longer works.",
    "The password for the staging database is «marmalade».",
    "I changed the password to «plum7tree» today",
    "Log in with password «plum7tree», please.",
    "The password is “«plum tree»”.",
    f"The API key is «{HEX}».",
    "pw: «plum7tree»",
    "パスワードは«marmalade»です",
    "パスワードは «plum tree» です。",
    "パスワードは「«うめ の き»」です",
    "パスワードを«marmalade»に変更しました",
    "パスワード：«ｍａｒｍａｌａｄｅ»",
    "PW：«plum7tree»",
    "暗証番号は«4821»です",
    "カード番号は«４１１１ １１１１ １１１１ １１１１»です",
]
FRAMES = [
    "{}",
    "Why does this fail? {}",
    "これで繋がりません：{}　なぜ？",
    "```\n{}\n```",
    "Try `{}` now.",
    "out\\n{}\\n",
]
SECRETS = [frame.format(form) for form in SETTINGS for frame in FRAMES] + PASSAGES

HARMLESS = [
    "The password is required. The password is stored in the vault. The password is wrong.",
    "If the password is correct, the password is never logged and the password is case-sensitive.",
    "Password: at least eight characters",
    "Password: users choose their own",
    "Password: minimum 12 characters",
    "key=value, pass: true, first_pass: complete, PASS: test_login2, bypass=enabled",
    "password: string; password: SecretStr; password: null",
    "login(user, password=password), password: hashedPassword, password = form.password",
    "const password = await readPassword(); password: z.string().min(8)",
    'print("password: " + password + " given"); getpass("Password: ")',
    'password: "Password is required", "password": "パスワード"',
    "fields = ['password', 'username']",
    "PWD=/srv/shop2 OLDPWD=/tmp pwd: /srv/shop2",
    f"cache_key: {HEX}, PUBLIC_KEY={TAIL}",
    "STORAGE_KEY = 'shop-theme-v2', SSH_KEY=~/.ssh/id_ed25519",
    "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db\n      key: password",
    "- name: DB_PASSWORD\n  value: ${DB_PASSWORD}",
    "if not password: raise ValueError",
    "password:\n  minLength: 12",
    "mysql -u root -p shop; docker run --name mysql -p3306:3306 mysql; mkdir -p build",
    "Use the --password flag, or sshpass -p $PASSWORD. The login and password are sent.",
    'auth: "required", "auth": "basicAuthentication"',
    "app.py:5432:name:str:default 2001:4860:abcd:ef01:1234 12:30:45:123:456",
    "1712345678901234 20260408123045 0.4111111111111111 id: 4111111111111111 4111111111111112",
    "sizes 4096 2048 1024 1000, 550e8400-4111-1111-1111-446655440000",
    "パスワードはbcryptでハッシュ化し、パスワードはKeychainに保存します。パスワードは必須です。",
    "パスワードは「設定画面」から変えられます。パスワードをDBに保存しない。",
]


def typed(case):
    return re.sub("[«»]", "", case)


@pytest.mark.parametrize("case", SECRETS)
def test_masked(case):
    masked = re.sub("«.*?»", "[masked]", case)
    assert mask(typed(case)) == masked
    assert mask(masked) == masked
    assert {secret.line for secret in mask.find_secrets(typed(case))} == {
        number for number, line in enumerate(case.split("\n"), 1) if "«" in line
    }


@pytest.mark.parametrize("text", HARMLESS)
def test_left_readable(text):
    assert mask(text) == text


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(SETTINGS + PASSAGES + HARMLESS), min_size=2, max_size=3),
    st.sampled_from([" ", "\n", "。", ", "]),
)
def test_masking_twice_changes_nothing(cases, separator):
    masked = mask(typed(separator.join(cases)))
    assert mask(masked) == masked


def test_nothing_pasted_into_a_prompt_is_published(wiki):
    for number, case in enumerate(SETTINGS + PASSAGES):
        wiki.add(f"{number}.md", session(typed(case), "Understood."))
    derived = everything_derived(wiki)
    wiki.run("export", wiki.root / "export")
    derived += b"".join(file.read_bytes() for file in (wiki.root / "export").rglob("*.md"))
    assert b"db_password" in derived
    for secret in ("marmalade", "plum7", "plum tree", HEX, TAIL.lower(), "4111 1111"):
        assert secret.encode() not in derived


def test_a_guess_fails_no_page_of_your_own(wiki):
    wiki.add("a.md", "words")
    (wiki.root / "docs/about.md").write_text("A good password is eccentric. Try 4242424242424242.")
    wiki.run("build", "--strict")
    assert "eccentric" in wiki.page("about/")
