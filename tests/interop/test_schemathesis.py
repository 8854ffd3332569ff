"""schemathesis reads /api/openapi.json, and tries each call with good and bad input."""

import subprocess
import sys
from pathlib import Path

from tests.support.calls import add
from tests.support.https import loopback_client

# A schema cannot say which dates, names and ids will do, so a call that matches it may still be refused, with 422.
CONFIG = """
[checks.positive_data_acceptance]
expected-statuses = ["200", "403", "422"]
"""


async def no_host(_):
    raise OSError("This test reaches no address that it makes up.")


def test_every_check_passes(run_stack, tmp_path):
    (tmp_path / "schemathesis.toml").write_text(CONFIG)
    guarded = loopback_client(resolver=no_host, address_rule=lambda _: False)
    with run_stack(duebook_rate_limit="1000000/minute", guarded=guarded) as stack:
        add(user := stack.new_user(timezone="UTC"), "Something to find", due="today")
        command = [
            *(
                Path(sys.executable).with_name("schemathesis"),
                "run",
                f"{stack.url}/api/openapi.json",
                "--url",
                stack.url,
            ),
            *("--header", f"Authorization: Bearer {stack.personal_token(user).token}", "--checks", "all"),
            *("--phases", "coverage,fuzzing", "--max-examples", "15", "--seed", "1", "--generation-database", "none"),
            *("--suppress-health-check", "all", "--no-shrink", "--no-color"),
        ]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and " passed" in done.stdout, done.stdout[-8000:] + done.stderr
