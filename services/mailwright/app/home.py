"""Opens one installation: its settings, and the parts that those choose."""

import json
import re
import socket
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from mailwright.app import scratch
from mailwright_core import settings as configuration
from mailwright_core.db import database
from mailwright_core.db.database import Database
from mailwright_core.db.migrations import migrate
from mailwright_core.db.vault import open_vault
from mailwright_core.errors import PermanentError
from mailwright_core.hub import is_folder
from mailwright_core.index.encoder.encoder import Encoder
from mailwright_core.index.encoder.files import DEFAULT_MODEL
from mailwright_core.index.index import Index, open_index
from mailwright_core.llm import Models, choices
from mailwright_core.messages import index_binding
from mailwright_core.observability.logs import start_logging
from mailwright_core.owners import owners
from mailwright_core.owners.owners import Owner
from mailwright_core.settings import Settings, reveal

if TYPE_CHECKING:
    from mailwright.assistant.classifier.classifier import IntentClassifier
    from mailwright.assistant.voice.transcriber import Transcriber
    from mailwright.notify.channels.telegram.bot import Bot
    from mailwright.triage.assessment import Assessor
    from mailwright_core.actions.base import Action, ChatConfig
    from mailwright_core.llm.embeddings.encoder import RemoteEncoder

Secret = Literal["telegram_token"]

_SERVER = re.compile(r"^(?:\w+://)?(?:.*@)?([^/?#]*)")


class Home:
    def __init__(self, folder: Path, settings: Settings, db: Database) -> None:
        self.folder, self.settings, self.db = folder, settings, db
        migrate(db)
        self.vault = open_vault(db, reveal(settings.secret_key), folder / "secret.key")

    @cached_property
    def index(self) -> Index:
        return open_index(
            self.folder / "index",
            configuration.model_folder(),
            qdrant_url=self.settings.qdrant_url,
            qdrant_key=reveal(self.settings.qdrant_api_key),
            encoder=self.remote_encoder or self._local_encoder,
            location=self._index_location,
            guard=self._check_index,
        )

    @cached_property
    def _local_encoder(self) -> Encoder:
        return Encoder(configuration.model_folder(), self.settings.embedding_model or DEFAULT_MODEL)

    @cached_property
    def _default_encoder(self) -> Encoder:
        """What the classifiers were trained with, whatever search uses. Whoever names a folder wants no download."""
        chosen = self.settings.embedding_model or DEFAULT_MODEL
        is_shared = chosen == DEFAULT_MODEL or is_folder(chosen)
        return self._local_encoder if is_shared else Encoder(configuration.model_folder(), DEFAULT_MODEL)

    @cached_property
    def assessor(self) -> "Assessor":
        from mailwright.triage.assessment import Assessor
        from mailwright.triage.judge.judge import Judge

        return Assessor(Judge(self._default_encoder), self.vault)

    @cached_property
    def classifier(self) -> "IntentClassifier":
        from mailwright.assistant.classifier.classifier import IntentClassifier

        return IntentClassifier(self._default_encoder)

    def transcriber(self) -> "Transcriber":
        from mailwright.assistant.voice.transcriber import Transcriber

        return Transcriber(configuration.model_folder(), self.settings.voice_model)

    def require_own_index(self) -> bool:
        """Raise `WrongIndex` if this process has the wrong index. Returns False if the right one has been deleted."""
        return self._check_index(self.index.existing_identity())

    def _check_index(self, identity: str | None) -> bool:
        with self.db.reading() as tx:
            return index_binding.check(tx, self._index_location, identity)

    @cached_property
    def _index_location(self) -> str:
        """A description that tells this index from any other with the same database. It holds no password."""
        if url := self.settings.qdrant_url:
            server = _SERVER.findall(url)[0].lower()
            is_local = server.startswith(("localhost", "127.", "[::1]"))
            return f"on the Qdrant server {server}" + (f" of {socket.gethostname()}" if is_local else "")
        if self.db.is_sqlite:
            return index_binding.BESIDE_THE_DATABASE
        return f"in {self.folder.resolve() / 'index'} on {socket.gethostname()}"

    @cached_property
    def remote_encoder(self) -> "RemoteEncoder | None":
        if not self.settings.embedding_model:
            return None
        from mailwright_core.llm.embeddings.encoder import remote_encoder

        return remote_encoder(self.db, self.model_settings())

    def models(self) -> Models:
        """Build the models. The caller closes them."""
        from mailwright_core.llm.registry import ModelRegistry

        return ModelRegistry(self.db, self.model_settings())

    def has_writer(self) -> bool:
        return bool(choices.of_role(self.model_settings(), "middle"))

    def model_settings(self, chosen: Mapping[str, object] | None = None) -> Settings:
        """Return the settings with the writer that was chosen in `setup`, or with one that is about to be."""
        if chosen is None:
            with self.db.reading() as tx:
                chosen = json.loads(self.vault.kept(tx, "writer") or "{}")
        return configuration.filled_in(self.settings, chosen)

    def keep_writer(self, chosen: Mapping[str, object]) -> None:
        """Store the chosen writer. It replaces the last one, whose key is forgotten."""
        with self.db.writing() as tx:
            self.vault.keep(tx, "writer", json.dumps(chosen))

    def bot(self, token: str | None = None) -> "Bot | None":
        """Build the bot, if there is a token. The caller closes it."""
        if token := token or self._secret("telegram_token"):
            from mailwright.notify.channels.telegram.bot import Bot

            return Bot(token, self.settings.telegram_url)
        return None

    def chat_config(self) -> "ChatConfig":
        from mailwright_core.actions.base import ChatConfig

        return ChatConfig(self.settings.undo_seconds, self.has_writer(), self.vault)

    def perform(self, owner: Owner, *actions: "Action") -> None:
        """Run actions for a command, all in one transaction."""
        from mailwright_core.actions.base import ChatContext

        config = self.chat_config()
        with self.db.writing() as tx:
            context = ChatContext.begin(tx, owner, config, "terminal")
            for action in actions:
                context.perform(action)

    def owner(self, name: str, *, create: bool = False) -> Owner:
        """Return an owner by name. Only commands that store something create one, so that a typo is noticed."""
        if not name.strip() or not name.isprintable():
            raise PermanentError("--owner needs a name.")
        with self.db.writing() as tx:
            return owners.ensure(tx, name) if create or name == owners.DEFAULT else owners.named(tx, name)

    def has(self, secret: Secret) -> bool:
        return self._secret(secret) is not None

    def _secret(self, name: Secret) -> str | None:
        """Return the setting, or else what `setup` has stored."""
        with self.db.reading() as tx:
            return reveal(getattr(self.settings, name)) or self.vault.kept(tx, name)


@contextmanager
def opened(folder: Path | None = None, settings: Settings | None = None, *, logs: bool = False) -> Iterator[Home]:
    """Open the installation for a block. It logs only when asked to, or at the level "debug"."""
    folder = folder or configuration.home_folder()
    try:
        _make_private(folder)
        scratch.remove_abandoned(folder)
    except OSError as error:
        raise PermanentError(f"Cannot use {folder} for the data: {error.strerror}. Set MAILWRIGHT_HOME.") from None
    settings = settings or configuration.load(folder)
    start_logging(settings.log_level if logs or settings.log_level == "debug" else "critical")
    db = Database(database.address(reveal(settings.database_url), folder))
    home = None
    try:
        yield (home := Home(folder, settings, db))
    finally:
        if home and "index" in vars(home):
            home.index.close()
            if home.remote_encoder:
                home.remote_encoder.close()
        db.close()


def _make_private(folder: Path) -> None:
    """Make the folder private, unless it holds other things too. The database file is private in any case."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if folder.stat().st_mode & 0o077 and {one.name for one in folder.iterdir()} <= {"settings.toml", "demo"}:
        folder.chmod(0o700)
