import json
import subprocess
from pathlib import Path

import pytest

from tests.widget.hosts import install_packages, npm

LISTS = ["Inbox", "Work", "Home", "Groceries", "工作", "购物", "🌱 Garden Plans", "Café", "C++", "C#", "2027"]
MEMBERS = ["Ana", "Ben", "Zoë Park", "Kim Lee", "Kim Wu", "小明"]
OPTIONS = {
    "now": "2027-01-02T12:00",  # a Saturday
    "lists": [{"id": f"id of {name}", "name": name} for name in LISTS],
    "members": [{"id": f"id of {name}", "name": name} for name in MEMBERS],
    "ignored": [],
}


@pytest.fixture(scope="session")
def bundle(node):
    install_packages(node)
    entry = Path(__file__).with_name("parse_lines.js")
    flags = ["--bundle", "--minify", "--charset=utf8", "--platform=node", "--format=esm"]
    return npm(node, "exec", "--no", "--", "esbuild", str(entry), *flags)


@pytest.fixture(scope="session")
def parse_all(node, bundle, tmp_path_factory):
    """Parses many lines in one run of Node. Each is a dict of `text` and any options."""
    script = tmp_path_factory.mktemp("quick-add") / "parse.mjs"
    script.write_text(bundle, encoding="utf-8")

    def run(requests):
        sent = json.dumps([OPTIONS | request for request in requests])
        done = subprocess.run([node / "node", script], input=sent, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run
