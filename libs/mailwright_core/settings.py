"""Settings: `MAILWRIGHT_*` variables over `settings.toml` in the home folder."""

import difflib
import os
import tomllib
from pathlib import Path
from typing import Any, Literal

import platformdirs
from pydantic import AliasChoices, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from mailwright_core.errors import PermanentError


def home_folder() -> Path:
    chosen = os.environ.get("MAILWRIGHT_HOME")
    return Path(chosen).expanduser().absolute() if chosen else platformdirs.user_data_path("mailwright")


def model_folder() -> Path:
    return platformdirs.user_cache_path("mailwright")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="MAILWRIGHT_", env_ignore_empty=True, frozen=True)

    secret_key: SecretStr | None = Field(None, min_length=16)
    database_url: SecretStr | None = None
    broker_url: SecretStr | None = None
    qdrant_url: str | None = Field(None, pattern="^https?://")
    qdrant_api_key: SecretStr | None = None
    telegram_token: SecretStr | None = None
    telegram_url: str = Field("https://api.telegram.org", pattern="^https?://")
    anthropic_api_key: SecretStr | None = Field(None, validation_alias=AliasChoices("anthropic_api_key"))
    anthropic_base_url: str | None = Field(
        None, pattern="^https?://", validation_alias=AliasChoices("anthropic_base_url")
    )
    gmail_url: str = Field("https://gmail.googleapis.com", pattern="^https?://")
    microsoft_url: str = Field("https://login.microsoftonline.com", pattern="^https?://")
    writer_model: str | None = None
    embedding_model: str | None = None
    thread_messages: int = Field(5, ge=0, le=100)
    related_for_short_thread: int = Field(7, ge=0, le=100)
    related_for_long_thread: int = Field(3, ge=0, le=100)
    short_thread_below: int = Field(3, ge=0)
    no_related_above: int = Field(5, ge=0)
    context_tokens: int = Field(6500, ge=0, le=200_000)
    undo_seconds: float = Field(10, ge=0, le=3600)
    poll_seconds: float = Field(30, gt=0, le=1500)
    history_days: int = Field(90, ge=0, le=36500)
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings


def load(home: Path) -> Settings:
    file = home / "settings.toml"
    try:
        return Settings(**_read(file))
    except ValidationError as error:
        # Pydantic's own text repeats the values, and some of them are secrets.
        faults = "; ".join(_explain(str(fault["loc"][0]), fault["type"], fault["msg"]) for fault in error.errors())
        raise PermanentError(f"{faults}. Settings come from MAILWRIGHT_* variables and {file}.") from None


def _read(file: Path) -> dict[str, Any]:
    try:
        raw = file.read_bytes()
        # Windows editors save with a byte order mark, and PowerShell in UTF-16.
        return tomllib.loads(raw.decode("utf-16" if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"))
    except FileNotFoundError:
        return {}
    except (OSError, UnicodeError, tomllib.TOMLDecodeError) as error:
        raise PermanentError(f"Cannot read the settings in {file}: {error}") from None


def _explain(name: str, kind: str, message: str) -> str:
    if kind != "extra_forbidden":
        return f"The setting {name} is wrong ({message})"
    near = difflib.get_close_matches(name.lower(), Settings.model_fields, n=1)
    return f"There is no setting {name}" + (f" (did you mean {near[0]}?)" if near else "")
