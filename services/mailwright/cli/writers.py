"""Checking the models that some settings choose, for `setup` and `doctor`."""

from mailwright_core.errors import PermanentError
from mailwright_core.models import ModelFailed, choices, staff
from mailwright_core.models.choices import Choice
from mailwright_core.models.interface import Role
from mailwright_core.settings import Settings

_WORK: dict[Role, str] = {"middle": "writes", "small": "classifies", "large": "writes hard mail"}


def every(settings: Settings) -> list[Choice]:
    return list(dict.fromkeys(choice for role in _WORK for choice in choices.of_role(settings, role)))


async def check(settings: Settings, choice: Choice) -> str:
    """What the model does, if it is on offer."""
    provider = staff.provider(settings, choice)
    try:
        await provider.check()
    except ModelFailed as error:
        raise PermanentError(f"{error}.") from None
    finally:
        await provider.close()
    roles = [role for role in _WORK if choice in choices.of_role(settings, role)]
    # Every model that writes also stands in for the large one.
    work = " and ".join(_WORK[role] for role in roles if role != "large" or "middle" not in roles)
    return f"{work}; {'hosted, so text is masked' if choices.is_hosted(settings, choice) else 'on your own server'}"
