import re
from pathlib import Path

from mailwright_core.settings import Settings

PAGE = Path(__file__).parents[3] / "docs" / "settings.md"


def test_page_lists_every_setting_with_its_default():
    rows = re.findall(r"^\| `(\w+)` \| (?:`(.*?)` )?\|", PAGE.read_text(encoding="utf-8"), re.MULTILINE)
    defaults = {name: field.default for name, field in Settings.model_fields.items()}
    assert dict(rows) == {name: "" if value in (None, {}) else str(value) for name, value in defaults.items()}
