"""Install the programs that tests take from conda-forge: `python -m tests.servers.install`."""

import asyncio
import shutil
from pathlib import Path

import platformdirs
import rattler
from filelock import FileLock

from tests.servers.process import AS_ROOT, unavailable

VERSIONS = {
    "postgresql": "18",
    "rabbitmq-server": "4.2",
    "redis-server": "8",
    "docker-compose": "5",
    "etcd": "3.4",
    "kubernetes-client": "1.34",
    "kubernetes-server": "1.34",
}

# Under root the servers run as nobody, who cannot enter root's own cache folder.
_CACHE = (platformdirs.site_cache_path if AS_ROOT else platformdirs.user_cache_path)("mailwright-tests")


def installed(package: str) -> Path:
    """The prefix that holds a package; the test cannot run without it."""
    if not _receipt(package).exists():
        unavailable(f"{package} {VERSIONS[package]} is not installed: run `.venv/bin/python -m tests.servers.install`")
    return _prefix(package)


def _prefix(package: str) -> Path:
    return _CACHE / f"{package}-{VERSIONS[package]}"


def _receipt(package: str) -> Path:
    """Written last, so that an interrupted installation counts as none."""
    return _prefix(package) / "complete"


async def _install(package: str) -> None:
    shutil.rmtree(_prefix(package), ignore_errors=True)
    records = await rattler.solve(
        ["conda-forge"], [f"{package} {VERSIONS[package]}.*"], virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, _prefix(package), show_progress=False)
    _receipt(package).touch()


def main() -> None:
    _CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(_CACHE / "install.lock"):
        for package in VERSIONS:
            if not _receipt(package).exists():
                asyncio.run(_install(package))
            print(f"{package} {VERSIONS[package]} is in {_prefix(package)}")


if __name__ == "__main__":
    main()
