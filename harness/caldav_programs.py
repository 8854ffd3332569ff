"""Other projects' CalDAV programs. Some are GPL or AGPL, so they run as processes, from an environment of their own."""

import subprocess
import venv
from functools import cache
from pathlib import Path

from filelock import FileLock

from duebook.domain.text import sha256_hex
from duebook.local.folders import cache_folder, make_folder

_REQUIREMENTS = Path(__file__).with_suffix(".txt")


@cache
def programs() -> Path:
    """The folder with `python`, `radicale`, `vdirsyncer`, `todo` and `caldav-server-tester`, installed if need be."""
    folder = cache_folder() / f"caldav-{sha256_hex(_REQUIREMENTS.read_text())[:8]}"
    make_folder(folder.parent, 0o755)
    with FileLock(folder.with_suffix(".lock")):  # tests run in parallel
        if not (installed := folder / "installed").exists():
            venv.create(folder, clear=True, symlinks=True, with_pip=True)
            subprocess.run([folder / "bin/pip", "install", "--quiet", "--no-deps", "-r", _REQUIREMENTS], check=True)
            installed.touch()
    return folder / "bin"


def radicale_command(port: int, storage: Path) -> list[str | Path]:
    """With its default settings, but that any password will do."""
    options = {"config": "", "server-hosts": f"127.0.0.1:{port}", "auth-type": "none", "logging-level": "warning"}
    return [
        programs() / "radicale",
        *(f"--{name}={value}" for name, value in options.items()),
        f"--storage-filesystem-folder={storage}",
    ]
