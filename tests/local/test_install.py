"""Duebook installed as its users install it, outside the checkout. The last two take the committed HEAD."""

import os
import shutil
import subprocess

import pytest

from tests.support import REPOSITORY
from tests.support.cli import Cli
from tests.web.journey import TerminalMailbox, connect_and_use

UV = os.environ.get("UV") or shutil.which("uv")


def uv(*arguments, folder, **env):
    inherited = {name: value for name, value in os.environ.items() if name not in ("VIRTUAL_ENV", "UV_NO_SYNC")}
    subprocess.run([UV, "--quiet", *arguments], cwd=folder, env=inherited | env, check=True)


def install_tool(source, folder):
    uv("tool", "install", source, folder=folder, UV_TOOL_DIR=folder / "tools", UV_TOOL_BIN_DIR=folder / "bin")
    return folder / "bin/duebook"


def from_wheel(folder):
    uv("build", "--out-dir", folder, REPOSITORY, folder=folder)
    (wheel,) = folder.glob("*.whl")
    return install_tool(wheel, folder)


def from_git_url(folder):
    return install_tool(f"git+{REPOSITORY.as_uri()}", folder)


def from_clone(folder):
    subprocess.run(["git", "clone", "--quiet", REPOSITORY, folder / "clone"], check=True)
    uv("run", "duebook", "--version", folder=folder / "clone")
    return folder / "clone/.venv/bin/duebook"


@pytest.mark.skipif(not UV, reason="uv is not on PATH")
@pytest.mark.parametrize("install", [from_wheel, from_git_url, from_clone])
def test_a_client_signs_in_and_its_todos_outlive_a_restart(tmp_path, browser, install):
    cli = Cli(tmp_path, install(tmp_path))
    account = {"email": "ada@example.com", "password": "correct horse battery"}
    with cli.serving("dev") as dev:
        first = connect_and_use(dev.url, browser, mailbox=TerminalMailbox(dev), **account)
    with cli.serving("dev", port=dev.port):
        second = connect_and_use(dev.url, browser, sign_up=False, **account)
    assert first and set(first) <= set(second)
