"""Programs from conda-forge, installed once into the cache folder."""

import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from duebook.domain.errors import SetupError
from duebook.local.folder_checks import require_disk_space, require_ownership
from duebook.local.folders import cache_folder, make_folder

_INSTALL_MEGABYTES = 400
# Most of the files, and nothing that runs needs them.
_UNUSED = re.compile(r"include/|share/(terminfo|doc|man|locale)/")


def ensure_program(spec: str) -> Path:
    """The `bin` folder of a conda-forge package such as "postgresql 17.*", installed first if need be."""
    prefix = cache_folder() / re.sub(r"[^a-z0-9]+", "-", spec).strip("-")
    if not _is_installed(spec, prefix):
        require_ownership(prefix.parent, prefix.name, f"{prefix.name}.*")
        require_disk_space(prefix.parent, _INSTALL_MEGABYTES, "DUEBOOK_CACHE_DIR")
        # A process of its own has its own umask, and cannot write to a stdout that carries the protocol.
        installer = subprocess.run(
            [sys.executable, "-P", "-m", __name__, spec, prefix], stdin=subprocess.DEVNULL, stdout=2, umask=0o022
        )
        if installer.returncode:
            raise SetupError(f"Could not install {spec} from conda-forge. Check the network, then try again.")
    return prefix / "bin"


def _is_installed(spec: str, prefix: Path) -> bool:
    """Tools that clean caches delete files by their age, and may leave the folders."""
    try:
        packages = [json.loads(record.read_bytes()) for record in prefix.glob("conda-meta/*.json")]
    except (OSError, ValueError):
        return False
    needed = [spec, *(need for package in packages for need in package["depends"] if not need.startswith("__"))]
    files = (file for package in packages for file in package["files"] if not _UNUSED.match(file))
    return {re.split("[ <>=!\\[]", need)[0] for need in needed} <= {package["name"] for package in packages} and all(
        os.path.lexists(f"{prefix}/{file}") for file in files
    )


def _install_once(spec: str, prefix: Path) -> None:
    from filelock import FileLock

    make_folder(prefix.parent, 0o755)
    with FileLock(prefix.with_suffix(".lock")):
        if _is_installed(spec, prefix):
            return
        print(f"Installing {spec} from conda-forge into {prefix}. This happens once.", file=sys.stderr)
        # Built aside and renamed, so that an interrupted install is never taken for a whole one.
        staging = prefix.with_suffix(".partial")
        shutil.rmtree(staging, ignore_errors=True)
        asyncio.run(_download(spec, staging, prefix))
        shutil.rmtree(prefix, ignore_errors=True)
        (staging / "environment").rename(prefix)
        shutil.rmtree(staging)


async def _download(spec: str, staging: Path, prefix: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        [spec],
        gateway=rattler.Gateway(cache_dir=staging / "index", show_progress=True),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(
        records, staging / "environment", cache_dir=staging / "packages", alternative_target_prefix=prefix
    )


if __name__ == "__main__":
    try:
        _install_once(sys.argv[1], Path(sys.argv[2]))
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:  # rattler's errors share no base class
        sys.exit(str(error))
