"""The manual's links lead somewhere, and its reference pages name all that the code has."""

import re
from collections import Counter
from pathlib import Path
from urllib.parse import unquote

import pytest

from duebook.directory import listing
from duebook.mcp_server.catalogue import TOOLS
from scripts import tool_reference

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.rglob("*.md"))]
FOLDERS = [DOCS / name for name in ("using", "running", "changing")]


def in_repository(path):
    return str(path.relative_to(ROOT))


def read(path):
    return path.read_text(encoding="utf-8")


def without_code_blocks(page):
    return re.sub(r"^ *```.*?^ *```", "", read(page), flags=re.MULTILINE | re.DOTALL)


def links(page):
    """The file and the anchor of each link that stays in the repository."""
    for target in re.findall(r"\]\((?![a-z]+:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", without_code_blocks(page))):
        path, _, anchor = unquote(target).partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    """As GitHub makes them from the headings. A repeated one is numbered."""
    seen = Counter()
    for heading in re.findall(r"^#+ (.+)", without_code_blocks(page), re.MULTILINE):
        words = re.sub(r"\]\([^)]*\)", "", heading)
        anchor = re.sub(r"[^\w -]", "", words.lower()).replace(" ", "-")
        yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
        seen[anchor] += 1


def test_the_tool_reference_is_current():
    assert read(tool_reference.PAGE) == tool_reference.render(), "Run: uv run python scripts/tool_reference.py"


@pytest.mark.parametrize("page", PAGES, ids=in_repository)
def test_links_lead_to_a_file(page):
    assert [str(file) for file, _ in links(page) if not file.exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=in_repository)
def test_anchors_lead_to_a_heading(page):
    anchored = [(file, anchor) for file, anchor in links(page) if anchor and file.suffix == ".md"]
    assert [f"{in_repository(file)}#{anchor}" for file, anchor in anchored if anchor not in anchors(file)] == []


def test_the_readme_links_each_first_page():
    assert {folder / "README.md" for folder in FOLDERS} <= {file for file, _ in links(ROOT / "README.md")}
    assert [page for page in DOCS.rglob("*.md") if not set(FOLDERS) & set(page.parents)] == []


@pytest.mark.parametrize("folder", FOLDERS, ids=in_repository)
def test_a_first_page_links_every_page_in_its_folder(folder):
    first = folder / "README.md"
    assert set(folder.rglob("*.md")) - {file for file, _ in links(first)} - {first} == set()


def test_the_settings_page_names_every_setting():
    settings = set(re.findall(r"^(?:# )?([A-Z_\d]+)=", read(ROOT / ".env.example"), re.MULTILINE))
    assert set(re.findall(r"`([A-Z][A-Z_\d]+)`", read(DOCS / "running/reference/settings.md"))) == settings


def test_the_directory_guide_has_the_review_prompts_and_the_tools_hints():
    rows = [line.strip("| ").split(" | ") for line in read(DOCS / "running/directory.md").splitlines()]
    tools_by_prompt = {row[0]: row[1].replace("`", "") for row in rows if len(row) == 2}
    for case in listing.POSITIVE_CASES + listing.NEGATIVE_CASES:
        assert tools_by_prompt[case["prompt"]] == case.get("tools_triggered", "None")
    tools_by_hint = {row[1]: set(re.findall(r"\w+", row[0])) for row in rows if len(row) == 3}
    for hint, effect in (("Read-only", "reads"), ("Not destructive", "adds")):
        assert tools_by_hint[hint] == {name for name, tool in TOOLS.items() if tool.effect == effect}
