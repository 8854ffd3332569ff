import ast

import pytest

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
