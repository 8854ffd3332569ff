import ast
import subprocess
import sys

import pytest

from duebook.caldav import ALLOWED_METHODS
from duebook.caldav.methods import METHODS
from tests.support import REPOSITORY


def imported_packages(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.partition(".")[0]


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [("tests", {"benchmarks"}), ("benchmarks", {"tests"}), ("harness", {"tests", "benchmarks"})],
)
def test_tests_and_benchmarks_share_only_the_harness(folder, forbidden):
    files = [file for file in (REPOSITORY / folder).rglob("*.py") if "node_modules" not in file.parts]
    assert files
    assert [str(file.relative_to(REPOSITORY)) for file in files if forbidden & set(imported_packages(file))] == []


@pytest.mark.parametrize(
    ("start", "unneeded"),
    [
        ("import duebook.cli.commands", {"msgspec", "pydantic", "hashlib"}),
        (
            "import duebook.app; duebook.app.routers()",
            {"jsonschema", "duebook.caldav.methods", "duebook.formats.pipeline.file_reader"},
        ),
    ],
)
def test_a_start_does_not_load_what_few_calls_need(start, unneeded):
    loaded = subprocess.check_output([sys.executable, "-c", f"{start}; import sys; print(*sys.modules)"], text=True)
    assert "duebook" in loaded.split()
    assert unneeded & set(loaded.split()) == set()


def test_caldav_routes_the_methods_that_it_loads_later():
    assert ["OPTIONS", *METHODS] == ALLOWED_METHODS
