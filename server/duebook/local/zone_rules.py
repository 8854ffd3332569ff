"""Gives the local Postgres the server's zone rules, from which conda-forge's can be months apart."""

import os
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from duebook.local.folders import make_folder

_INDEX = "tzdata.zi"  # its first line is "# version 2026c"


def update_zone_rules(folder: Path) -> None:
    package = files("tzdata")
    ours = package / "zoneinfo"
    if not os.access(folder / _INDEX, os.W_OK) or _version(folder) == _version(ours):
        return
    # The index goes last, so that an interrupted update is taken up again.
    for name in (*(package / "zones").read_text(encoding="ascii").split(), _INDEX):
        target = folder / name
        make_folder(target.parent, 0o755)
        staging = target.with_name(f"{target.name}.{os.getpid()}")
        staging.write_bytes((ours / name).read_bytes())
        staging.chmod(0o644)  # Postgres may run as another user
        staging.replace(target)


def _version(folder: Traversable) -> str:
    with (folder / _INDEX).open(encoding="utf-8") as index:
        return index.readline()
