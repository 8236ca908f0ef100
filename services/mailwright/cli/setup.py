"""`mailwright setup`: each step is checked as it is given, and saved at once, so it can be left and run again."""

import asyncio
from collections.abc import Callable
from functools import partial

import typer
from babel import Locale

from mailwright.cli import account, login, options, pair
from mailwright.cli.doctor import check_model
from mailwright.cli.home import Home, Secret, opened
from mailwright.cli.options import OwnerName
from mailwright.cli.output import say
from mailwright_core.errors import MailwrightError, PermanentError
from mailwright_core.mailboxes.presets import preset
from mailwright_core.store import accounts, owners
from mailwright_core.store.owners import Owner


def setup(owner: OwnerName = owners.DEFAULT) -> None:
    """Connect your mailbox and your bot, step by step. Passwords and keys are stored encrypted."""
    with opened() as home:
        whose = home.owner(owner, create=True)
        steps = {"You": _person, "Your mailbox": _mailbox, "Telegram": _bot, "Writing": _writer}
        for number, (title, step) in enumerate(steps.items(), 1):
            say(f"\n{number}/{len(steps)}  {title}")
            _until_it_works(partial(step, home, whose))
        say("\nNow start it with `mailwright run`. `mailwright doctor` checks it all again.")
        if home.has("telegram_token") and whose.chat is None:
            say(f"Then pair your Telegram account. {pair.instructions(*pair.invite(home, whose))}")


def _until_it_works(step: Callable[[], None]) -> None:
    while True:
        try:
            return step()
        except MailwrightError as error:
            say(f"That did not work: {error}")
            if not typer.confirm("Try this step again?", default=True):
                return None


def _person(home: Home, owner: Owner) -> None:
    name = _ask("Your name, as it should stand on your replies", owner.full_name)
    language = _ask("Your language, for mail that is too short to tell (en, de, ru, uk, he)", owner.language or "en")
    if language.lower() not in Locale("en").languages:
        raise PermanentError(f"{language!r} is no language code. Give one such as en or de.")
    with home.db.writing() as tx:
        owners.describe(tx, owner.id, full_name=name, language=language.lower())


def _mailbox(home: Home, owner: Owner) -> None:
    with home.db.reading() as tx:
        connected = [one.address for one in accounts.of_owner(tx, owner.id)]
    if connected and not typer.confirm(f"Connected: {', '.join(connected)}. Add or renew a mailbox?"):
        return
    address = options.address(_ask("Your mail address"))
    known, domain = preset(address), address.rpartition("@")[2]
    if known and known.login == "oauth":
        say(f"{known.name}: {known.advice}")
        wish = login.Wish(address, microsoft_client=_ask("Your app's client id"))
    else:
        say(f"These are {known.name}'s servers." if known else "Your provider's help pages name its servers.")
        imap = _url("imap", _ask("IMAP server", known.imap if known else f"imaps://imap.{domain}"))
        smtp = _url("smtp", _ask("SMTP server", known.smtp if known else f"smtps://smtp.{domain}"))
        wish = login.Wish(address, imap=imap, smtp=smtp)
    account.connect(home, owner, wish, aliases=[])
    say("Both logins work.")


def _url(protocol: str, given: str) -> str:
    """Help pages give a host and a port. The port tells whether TLS comes first or by STARTTLS."""
    starttls = given.endswith((":143", ":587", ":25"))
    return given if "://" in given else f"{protocol}{'' if starttls else 's'}://{given}"


def _bot(home: Home, owner: Owner) -> None:
    advice = "In Telegram, send /newbot to @BotFather. Without a bot, you review drafts in the terminal."
    check = partial(pair.bot_name, home)
    if found := _secret(home, "telegram_token", "The bot's token", advice, lambda token: asyncio.run(check(token))):
        say(f"Your bot is @{found}.")


def _writer(home: Home, owner: Owner) -> None:
    advice = (
        "With an Anthropic API key, Claude writes your drafts; each such mail and its context then goes to Anthropic.\n"
        "Without one, you get outlines to fill in, and no mail goes to a model."
    )
    check = partial(check_model, home)
    if found := _secret(home, "anthropic_api_key", "The key", advice, lambda key: asyncio.run(check(key))):
        say(f"{found}.")


def _secret(home: Home, name: Secret, label: str, advice: str, check: Callable[[str | None], str]) -> str | None:
    """Ask for a secret, and store it if it passes the check. Returns what the check says of the one in force."""
    if getattr(home.settings, name):
        say(f"{label} is given by your settings.")
        return check(None)
    say(advice)
    given = login.ask_secret(f"{label} (Enter to {'keep it' if home.has(name) else 'skip'})", optional=True).strip()
    if not given:
        return check(None) if home.has(name) else None
    found = check(given)
    with home.db.writing() as tx:
        home.vault.keep(tx, name, given)
    return found


def _ask(prompt: str, default: str | None = None) -> str:
    return str(typer.prompt(prompt, default, show_default=bool(default))).strip()
