"""`duebook package` writes a ZIP that keeps the rules, and notices each one when it is broken."""

import copy
import io
import json
import re
import zipfile

import pytest
from PIL import Image

from duebook.directory import manifest_checks, tool_checks
from duebook.directory.listing import CAPABILITIES
from duebook.directory.submission import SKILL, ListingSettings, build, earlier_mcp_url
from duebook.domain import limits
from duebook.domain.errors import SetupError
from duebook.mcp_server.catalogue import TOOLS
from duebook.mcp_server.widget import widget_meta
from tests.directory.review_setup import DEMO, ENVIRONMENT, OPERATOR
from tests.support import REPOSITORY

GONE = object()
OPENAI = "extensions/com.openai"
INTERFACE, REVIEW, SERVER = f"{OPENAI}/interface", f"{OPENAI}/review", "mcpServers/duebook"
CASE = {"description": "d", "prompt": "p", "tools_triggered": "undo", "expected_behavior": "e"}
NEGATIVE_CASE = {"description": "d", "prompt": "p"}


@pytest.fixture
def submission():
    return copy.deepcopy(build(ListingSettings(_env_file=None, **OPERATOR), DEMO, "Notes"))


def faults_of(submission):
    return list(manifest_checks.check(submission, set(TOOLS), None))


def change(document, path, value):
    """In `path`, a bar stands for a slash inside a key."""
    *parents, last = path.split("/")
    for key in parents:
        document = document[int(key) if key.isdigit() else key]
    if value is GONE:
        del document[last.replace("|", "/")]
    else:
        document[last.replace("|", "/")] = value


def picture(width, height, kind="PNG"):
    Image.new("1", (width, height)).save(file := io.BytesIO(), kind)
    return file.getvalue()


def test_the_command_writes_the_zip_and_keeps_its_origin(cli):
    arguments = ("package", "--offline", "--demo", DEMO, "--release-notes", "Größer")
    assert "were not checked" in cli.run(*arguments, **ENVIRONMENT).stdout
    written = (cli.folder / "duebook-plugin.zip").read_bytes()
    with zipfile.ZipFile(io.BytesIO(written)) as archive:
        listed = json.loads(archive.read("plugin.json"))["extensions"]["com.openai"]
        interface = listed["interface"]
        pictures = {path.removeprefix("./") for path in (interface["logo"], *interface["screenshots"])}
        assert set(archive.namelist()) == {"plugin.json", "mcp.json", SKILL, *pictures}
        assert archive.read(SKILL) == (REPOSITORY / "server/duebook/plugin" / SKILL).read_bytes()
        assert [Image.open(archive.open(name)).width for name in sorted(pictures)] == [512, 706, 706, 706]
        assert json.loads(archive.read("mcp.json"))["mcpServers"]["duebook"]["url"] == "https://todo.example.test/mcp"
    assert (interface["developerName"], interface["supportURL"]) == (
        "Example & Co",
        "https://todo.example.test/support",
    )
    assert (listed["review"]["demo_recording_url"], listed["publication"]["release_notes"]) == (DEMO, "Größer")

    moved = cli.run(*arguments, check=False, **ENVIRONMENT | {"PUBLIC_URL": "https://moved.example.test"})
    assert moved.returncode == 1 and "origin can never change" in moved.stderr
    assert (cli.folder / "duebook-plugin.zip").read_bytes() == written


def test_missing_settings_are_named(cli):
    line = cli.refused("package", "--offline", "--demo", DEMO, PUBLIC_URL=OPERATOR["public_url"])
    assert "DUEBOOK_OPERATOR is not set; DUEBOOK_SUPPORT_EMAIL is not set" in line


def test_another_file_is_never_overwritten(tmp_path):
    (tmp_path / "photos.zip").write_text("something else")
    with pytest.raises(SetupError, match="not a Duebook submission"):
        earlier_mcp_url(tmp_path / "photos.zip")


@pytest.mark.parametrize(
    ("field", "most"), [("displayName", 30), ("shortDescription", 30), ("longDescription", 4000), ("developerName", 80)]
)
def test_the_lengths_of_texts(submission, field, most):
    for length, broken in ((most, 0), (most + 1, 1), (0, 1)):
        change(submission.plugin, f"{INTERFACE}/{field}", "é" * length)
        assert [field in fault for fault in faults_of(submission)] == [True] * broken


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("$schema", "https://agent-plugins.org/schemas/2.0.0/plugin.schema.json"),
        ("name", "Due--book"),
        ("version", "1"),
        ("unknown", 1),
        ("author/email", "nobody"),
        (f"{INTERFACE}/developerName", "Two\nlines"),
        (f"{INTERFACE}/category", "Todos"),
        (f"{INTERFACE}/capabilities", ["x" * 121]),
        (f"{INTERFACE}/defaultPrompt", ["a", "b", "c", "d"]),
        (f"{INTERFACE}/defaultPrompt", ["a", "b", "x" * 129]),
        (f"{INTERFACE}/defaultPrompt", ["a", "b", "a"]),
        (f"{INTERFACE}/defaultPrompt", ["a", "b", "Ask @Duebook"]),
        (f"{INTERFACE}/logo", GONE),
        (f"{INTERFACE}/composerIcon", GONE),
        *(
            (f"{INTERFACE}/{name}URL", url)
            for name in ("website", "support", "privacyPolicy", "termsOfService")
            for url in ("http://todo.example.test", "https://localhost", GONE)
        ),
        *((f"{REVIEW}/test_cases/positive", [CASE] * count) for count in (4, 6)),
        *((f"{REVIEW}/test_cases/negative", [NEGATIVE_CASE] * count) for count in (2, 4)),
        *((f"{REVIEW}/test_cases/positive/0/{name}", " ") for name in CASE),
        (f"{REVIEW}/demo_recording_url", "demo.mp4"),
        (f"{OPENAI}/publication/release_notes", ""),
        (f"{OPENAI}/publication", GONE),
    ],
)
def test_a_broken_rule_of_plugin_json(submission, path, value):
    change(submission.plugin, path, value)
    (fault,) = faults_of(submission)
    assert fault.startswith(f"plugin.json, {path.removeprefix(OPENAI + '/').replace('/', '.')}")


@pytest.mark.parametrize(
    ("path", "value", "named"),
    [
        ("$schema", GONE, "$schema"),
        ("mcpServers", {}, "mcpServers"),
        (f"{SERVER}/type", "sse", "type"),
        (f"{SERVER}/url", "http://todo.example.test/mcp", "https://"),
        (f"{SERVER}/{OPENAI}/auth/client/mode", "provided", "dcr"),
        (f"{SERVER}/{OPENAI}/auth", GONE, "OAuth"),
    ],
)
def test_a_broken_rule_of_mcp_json(submission, path, value, named):
    change(submission.mcp, path, value)
    (fault,) = faults_of(submission)
    assert fault.startswith("mcp.json") and named in fault


@pytest.mark.parametrize(
    ("path", "value", "named"),
    [
        (f"{REVIEW}/test_cases/positive/0/tools_triggered", "undo, redo", "redo, which is not a tool"),
        (f"{INTERFACE}/defaultPrompt", ["Only one"], "one screenshot for each"),
        (f"{INTERFACE}/composerIcon", "./assets/other.png", "must be in the package"),
    ],
)
def test_parts_that_do_not_fit_together(submission, path, value, named):
    change(submission.plugin, path, value)
    (fault,) = faults_of(submission)
    assert named in fault


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("icon", [(48, 48), (4096, 4096)], [(47, 47), (4097, 4097), (512, 511), (512, 512, "GIF")]),
        ("screenshot-1-card", [(706, 400), (706, 860)], [(705, 600), (707, 600), (706, 399), (706, 861)]),
    ],
)
def test_the_sizes_of_pictures(submission, name, good, bad):
    for size in good + bad:
        submission.assets[f"./assets/{name}.png"] = picture(*size)
        assert [name in fault for fault in faults_of(submission)] == [True] * (size in bad)
    submission.assets[f"./assets/{name}.png"] = picture(*good[0]).ljust(5 * 2**20 + 1)
    assert "at most 5 MB" in faults_of(submission)[0]


@pytest.fixture
def served():
    tools = {tool["name"]: tool for tool in copy.deepcopy(tool_checks.installed_tools())}
    return tools | {"widget": widget_meta(OPERATOR["public_url"])}


def tool_faults(served):
    widget = served.pop("widget")
    return list(tool_checks.check(list(served.values()), widget, tool_checks.installed_privacy_policy()))


@pytest.mark.parametrize(
    ("path", "value", "named"),
    [
        ("undo/name", "u" * 65, "64 characters"),
        ("undo/name", "redo", "none of the listing's capabilities"),
        *((f"undo/{member}", GONE, member) for member in ("title", "description", "outputSchema", "securitySchemes")),
        ("undo/_meta/securitySchemes", GONE, "in `_meta`"),
        *((f"undo/annotations/{hint}Hint", GONE, hint) for hint in ("readOnly", "destructive", "openWorld")),
        ("delete_todos/annotations/destructiveHint", False, "only reads or only adds"),
        ("list_todos/annotations/destructiveHint", True, "only reads or only adds"),
        ("share_list/inputSchema/properties/action", {"enum": ["invite", "list"]}, "a tool of its own"),
        ("undo/_meta/openai|toolInvocation|invoking", "x" * 65, "invoking"),
        ("undo/_meta/openai|toolInvocation|invoked", GONE, "invoked"),
        ("undo/outputSchema/properties/tasks/items/properties/email", {}, "`email`, which the privacy policy"),
        ("widget/openai|widgetDomain", GONE, "widgetDomain"),
        ("widget/ui/domain", "https://todo.example.test", "ui.domain"),
        ("widget/ui/csp", GONE, "content security policy"),
    ],
)
def test_a_broken_rule_of_the_tools(served, path, value, named):
    change(served, path, value)
    assert named in tool_faults(served)[0]


def test_the_capabilities_name_exactly_the_tools():
    assert {name for tools in CAPABILITIES.values() for name in tools} == TOOLS.keys()


def test_the_skill_names_real_tools_and_arguments():
    calls = re.findall(r"`(\w+) \{(.*?)\}`", (REPOSITORY / "server/duebook/plugin" / SKILL).read_text())
    assert "claim_todo" in dict(calls)
    for tool, arguments in calls:
        schema = json.dumps(TOOLS[tool].arguments.schema())
        names = re.findall(r"\w+", re.sub(r'"[^"]*"|true', "", arguments))
        assert [name for name in names if f'"{name}": {{' not in schema] == [], tool


def test_replies_must_fit_claudes_cap(served, monkeypatch):
    monkeypatch.setattr(limits, "REPLY_TOKENS", 25_001)
    (fault,) = tool_faults(served)
    assert "25,000 tokens" in fault
