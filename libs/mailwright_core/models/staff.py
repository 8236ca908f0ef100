"""Which model works in which role."""

from mailwright_core.models.claude import Claude
from mailwright_core.models.interface import Model, Role


class Staff:
    def __init__(self, claude: Claude | None) -> None:
        self._claude = claude

    def of(self, owner: str, role: Role) -> Model | None:
        return None if role == "large" else self._claude

    async def close(self) -> None:
        if self._claude:
            await self._claude.close()
