import random

import pytest

from mailwright_core.privacy import SECRET_MARK, without_secrets

SECRETS = [
    ("Password: {}", "hunter2"),
    ("The password is {}.", "sunshine"),
    ("The password for the guest wifi is {} and works upstairs", "Tr0ub4dor&3"),
    ('Your new password is "{}".', "correct horse battery"),
    ("Your temporary password:\n\n{}\n\nChange it soon.", "xK9!mmq2"),
    ("App password: {}", "abcd efgh ijkl mnop"),
    ("DB_PASSWORD={}", "s3cr3tpw"),
    ("Das WLAN-Passwort lautet {}", "Sommer2025!"),
    ("пароль от почты: {}", "qwerty"),
    ("Пароль {}, логін той самий", "Kyiv2024"),
    ("הסיסמה שלך היא {}", "Abc12345"),
    ("{} is your code", "123456"),
    ("{} is your Example verification code", "G-482913"),
    ("Your verification code is {}. It expires in 10 minutes.", "482 913"),
    ("Enter this code to sign in:\n\n{}", "7KQ-2MX"),
    ("Your Example Account code is: {}. Keep it.", "482913"),
    ("Enter this in the open window:\n\n{}\n\nThe code expires soon.", "482913"),
    ("Your confirmation code: {}", "QWE-RTY"),
    ("Backup codes:\n{0}\n{0}", "4829 1377"),
    ("user: anna pass: {}", "Xy7kkk2"),
    ("The wifi password is {}, see you", "blue horse"),
    ("Use {} to sign in", "482913"),
    ("Your PIN is {}", "2019"),
    ("CVV: {}", "123"),
    ("Kartenprüfziffer: {}", "123"),
    ("Use {} for the bot.", "xoxb-" + "1a" * 5),
    *(
        (f"{label}: {{}}", "a1B2" * 4)
        for label in ("Access key", "Token", "Secret", "API-Schlüssel", "Токен", "Ключ доступа", "מפתח API", "טוקן")
    ),
    ("Ihr Bestätigungscode lautet: {}", "482913"),
    ("{} ist dein Code", "482913"),
    ("Код подтверждения:{}", "4829"),
    ("{} — ваш код для входу", "482913"),
    ("קוד האימות שלך הוא {}", "482913"),
    ("use {} for now", "sk-" + "a1B2" * 8),
    ("api_key = '{}'", "9f8e7d6c" * 4),
    ("Authorization: Bearer {}", "a1B2" * 8),
    ("-----BEGIN PRIVATE KEY-----\n{}\n-----END PRIVATE KEY-----", "TUlJ\nRXZR"),
    ("postgres://anna:{}@db.example/app", "p@ss"),
    ("https://example.org/a?token={}&lang=en", "abcdef"),
    ("Open https://example.org/reset-password/{}.", "9f8e7d6c5b4a"),
    ("Reset your password:\nhttps://click.example/c/{}", "u8Kq2Zx7Lm"),
    ("I changed the password to {} this morning.", "Tr0ub4dor&3"),
    ("I changed the router password to {}.", "sunshine"),
    ("I've reset your password to {}", "Winter2024!"),
    ("{} is your temporary password.", "Xk29!abc"),
    ("Use {} as your password.", "Xk29!abc"),
    ("Password (case sensitive): {}", "Xk29!abc"),
    ("Password (case sensitive): {}", "sunshine"),
    ("Login: mira / Password: {} / Server: x", "sunshine"),
    ("The wifi password is {} for all guests", "sunshine"),
    ("As you asked on the phone today, I have changed the password to\n{} just now.", "Xk29!abc"),
    ("> Password:\n>\n> {}", "Xk29abcQ77"),
    ("Ich habe das Passwort auf {} geändert.", "Winter2024!"),
    ("Ich habe das Passwort auf {} geändert.", "Sonnenblume"),
    ("Ihr Kennwort wurde auf {} zurückgesetzt.", "Xk29!abc"),
    ("Zugangsdaten: mira / {}", "Xk29!abc"),
    ("Anmeldedaten:\nmira / {}", "Xk29!abc"),
    ("Я поменял пароль на {}", "Zima2024!"),
    ("Пароль от вайфая {}", "qwerty123"),
    ("Я змінив пароль на {}", "Zyma2024!"),
    ("Пароль до Wi-Fi {}", "Zyma2024"),
    ("שיניתי את הסיסמה ל-{}", "Horef2024!"),
    ("{} היא הסיסמה החדשה", "Horef2024"),
    ("פרטי הכניסה: mira / {}", "Xk29!abc"),
]
HARMLESS = [
    "I forgot my password, can you help?",
    "The password is wrong.",
    "My password has expired. The password is case-sensitive.",
    "Das Passwort ist abgelaufen.",
    "Пароль не подходит. Пароль — старый.",
    "שכחתי את הסיסמה שלי, אפשר לעזור?",
    "Your postal code is 50674.",
    "Use code SAVE20 for 20% off",
    "Your discount code is 482913",
    "Ihr Gutscheincode: 482913",
    "It fails with error code 4829",
    "The verification code did not arrive for order 482913",
    "def login(user: str, password: str):",
    "password = os.environ['PASSWORD']",
    "self.password = password",
    "token = tokenizer.next_token_from_stream2(x)",
    "Password:\nLast login: Monday",
    "I changed my password 2024-03-01",
    "The password is just wrong.",
    "My Office365 password expires at 10:30am, see ticket 4829137 or mail help24@example.org.",
    "Choose a 12-character password. The model is XR500b.",
    "The password is required for all guests.",
    "Я поменял пароль на сайте.",
    "Connect pin 12 to ground",
    "https://example.org/login?next=settings",
    "https://example.org/commit/9f8e7d6c5b4a",
    "https://example.org/shop?code=SUMMER20",
]


@pytest.mark.parametrize(("sentence", "secret"), SECRETS)
def test_secret_is_replaced_by_a_mark(sentence, secret):
    assert without_secrets(sentence.format(secret)) == sentence.format(SECRET_MARK)


@pytest.mark.parametrize("text", HARMLESS)
def test_talk_of_secrets_stays(text):
    assert without_secrets(text) == text


@pytest.mark.parametrize("seed", range(10))
def test_no_secret_survives_among_other_text_and_a_second_pass_changes_nothing(seed):
    chance = random.Random(seed)
    chosen = chance.sample(SECRETS, 8)
    paragraphs = [sentence.format(secret) for sentence, secret in chosen] + chance.sample(HARMLESS, 8)
    chance.shuffle(paragraphs)
    cleaned = without_secrets("\n\n".join(paragraphs))
    assert all(sentence.format(SECRET_MARK) in cleaned for sentence, _ in chosen)
    assert without_secrets(cleaned) == cleaned
