import os
import subprocess
from pathlib import Path

import pytest
from filelock import FileLock

HERE = Path(__file__).parent
PROGRAMS = HERE / "node_modules/.bin"


@pytest.fixture(scope="session")
def node_env(node, tmp_path_factory):
    """Installs what package.json pins, and gives it a home of its own so that it keeps and reads nothing."""
    env = os.environ | {"PATH": f"{node}{os.pathsep}{os.environ['PATH']}", "DO_NOT_TRACK": "1"}
    with FileLock(tmp_path_factory.getbasetemp().parent / "duebook-interop.lock"):  # parallel workers share the folder
        subprocess.run([node / "npm", "install", "--silent", "--no-save"], cwd=HERE, env=env, check=True)
    return env | {"HOME": str(tmp_path_factory.mktemp("checkers")), "MCP_INSPECTOR_SECRET_STORE": "memory"}


@pytest.fixture(scope="session")
def run_checker(node_env):
    def run(program, *arguments):
        command, home = [PROGRAMS / program, *arguments], node_env["HOME"]
        return subprocess.run(command, cwd=home, env=node_env, stdin=subprocess.DEVNULL, capture_output=True, text=True)

    return run
