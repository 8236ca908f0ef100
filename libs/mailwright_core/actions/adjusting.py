"""Actions that change a setting, or pause the bot, as the owner tells the assistant."""

from datetime import datetime, timedelta
from typing import Literal

from pydantic import AwareDatetime, Field

from mailwright_core import clock
from mailwright_core.actions.base import Action, ChatContext
from mailwright_core.actions.settings import change_of
from mailwright_core.bus import emit
from mailwright_core.chat.translator import NotPossible, Translator
from mailwright_core.contracts import AttentionDue
from mailwright_core.errors import PermanentError
from mailwright_core.owners import owners, preferences
from mailwright_core.workflows import setting_lines

_OFFERED_DAYS = (1, 7)


class ChangeSetting(Action, name="change_setting", effect="local", means="prefer"):
    """Change one of the owner's settings. Those that let data leave the machine are changed only in /settings."""

    setting: Literal["language", "name", "time_zone", "mode", "quiet_hours", "summary_hour", "brief", "emoji"]
    value: str = Field(
        "",
        description="A code such as de; a name; a zone such as Europe/Berlin; standard, focus, minimal or digest; "
        "22:00-07:00 or off; an hour; on or off. If it is empty, the owner is asked.",
    )

    def label(self, context: ChatContext) -> str:
        return context.words("memory.line", who=context.words(f"setting.{self.setting}"), what=self.value or "…")

    def run(self, context: ChatContext) -> str:
        try:
            change_of(self.setting, self.value).run(context)
        except PermanentError:
            return context.show("question", f"{self.setting} 0")
        words = Translator.of(context.tx, context.owner.id)
        return setting_lines.of(self.setting, owners.get(context.tx, context.owner.id), words)


class Pause(Action, name="pause", effect="local", means="pause"):
    """Hold back cards and summaries until a time. Urgent mail still comes, without a sound."""

    when: AwareDatetime | None = Field(None, description="When the pause ends. Leave it out if they name no time.")

    def run(self, context: ChatContext) -> str:
        words, chosen = context.words, context.words.preferences
        if self.when is None:
            for days in _OFFERED_DAYS:
                context.offer(Pause(when=chosen.morning(chosen.today() + timedelta(days=days))))
            raise NotPossible("pause.when")
        if self.when <= clock.now():
            raise NotPossible("assistant.past", when=words.moment(self.when))
        _pause_until(context, self.when)
        return words("pause.begun", when=words.moment(self.when))


class Resume(Action, name="resume", effect="local", means="pause"):
    """End a pause."""

    def run(self, context: ChatContext) -> str:
        if not context.words.preferences.is_paused(clock.now()):
            raise NotPossible("pause.none")
        _pause_until(context, None)
        return context.words("pause.ended")


def _pause_until(context: ChatContext, until: datetime | None) -> None:
    before = context.words.preferences
    context.undone_by(Pause(when=before.paused_until) if before.is_paused(clock.now()) else Resume())
    preferences.change(context.tx, context.owner.id, paused_until=until)
    emit(context.tx, AttentionDue(owner=context.owner.id))
