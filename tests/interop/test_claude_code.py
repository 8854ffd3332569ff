"""Claude Code's own validator accepts the plugin. It runs signed out, with its network traffic turned off."""

import subprocess
from pathlib import Path

import pytest

from tests.support import REPOSITORY

# The package's `claude` is put in place by an install script, which is not run.
LAUNCHER = Path(__file__).with_name("node_modules") / "@anthropic-ai/claude-code/cli-wrapper.cjs"
QUIET = dict.fromkeys(
    ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_ERROR_REPORTING", "DISABLE_AUTOUPDATER"),
    "1",
)


@pytest.mark.parametrize("folder", [".", "server/duebook/plugin"], ids=["marketplace", "plugin"])
def test_it_validates_strictly(node_env, folder):
    env = {name: node_env[name] for name in ("PATH", "HOME", "DO_NOT_TRACK")} | QUIET
    command = ["node", LAUNCHER, "plugin", "validate", "--strict", REPOSITORY / folder]
    done = subprocess.run(command, cwd=env["HOME"], env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0 and "Validation passed" in done.stdout, done.stdout + done.stderr
