"""What holds for every test. The fixtures of servers and stand-ins live in their own modules."""

import os
import pkgutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = [
    module.name
    for package in ("servers", "standins")
    for module in pkgutil.iter_modules([str(Path(__file__).parent / package)], prefix=f"tests.{package}.")
]
# These modules import each other, which pytest warns of unless it hears of them all beforehand.
pytest.register_assert_rewrite(*pytest_plugins)

# The same examples on every run and no clock, so that a failure is the code's and not the machine's.
settings.register_profile(
    "repeatable", derandomize=True, max_examples=50, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("repeatable")

_PERSONAL = ("MAILWRIGHT_", "ANTHROPIC_", "GOOGLE_", "OPENAI_", "GEMINI_", "TAVILY_", "OTEL_")


@pytest.fixture(autouse=True)
def isolated_environment(monkeypatch, tmp_path_factory):
    """Keep every test away from the developer's own keys, settings and mail."""
    for name in list(os.environ):
        if name.startswith(_PERSONAL):
            monkeypatch.delenv(name)
    monkeypatch.setenv("MAILWRIGHT_HOME", str(tmp_path_factory.mktemp("home")))
    # Without this, Google's auth library looks for credentials at the cloud metadata address.
    monkeypatch.setenv("NO_GCE_CHECK", "true")
