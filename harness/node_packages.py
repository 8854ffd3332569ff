"""Node from conda-forge, and a folder's npm packages."""

import os
import subprocess
from functools import cache
from pathlib import Path

from filelock import FileLock

from duebook.local.conda import ensure_program


@cache
def node(packages_of: Path | None = None) -> Path:
    """The program, with that folder's packages installed."""
    programs = ensure_program("nodejs 26.*")
    if packages_of:
        path = f"{programs}{os.pathsep}{os.environ['PATH']}"
        install = [f"{programs}/npm", "install", "--no-audit", "--no-fund", "--no-save", "--ignore-scripts", "--silent"]
        with FileLock(packages_of / "node_modules" / ".installing"):  # tests run in parallel
            subprocess.run(install, cwd=packages_of, env=os.environ | {"PATH": path}, check=True)
    return programs / "node"
