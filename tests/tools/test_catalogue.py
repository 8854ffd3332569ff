"""What holds for every tool. After a deliberate change of a schema, run this with DUEBOOK_UPDATE_SNAPSHOTS=1."""

import json
import os
import re
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from tests.support.calls import attempt, invite, share

SNAPSHOTS = Path(__file__).with_name("snapshots")
READING = {"list_todos", "get_agenda", "show_todos", "list_changes", "list_lists", "sync_todos", "get_report"}
ADDING = {"add_todo", "add_todos", "import_todos", "share_list", "join_list"}
ALTERING = {"complete_todo", "update_todos", "delete_todos", "claim_todo", "undo"}
ALTERING |= {"save_list", "delete_list", "set_member", "update_settings", "empty_trash"}
ALTERING |= {"plan_day", "save_filter", "delete_filter"}


@pytest.fixture(scope="module")
def tools(new_user):
    return {tool["name"]: tool for tool in new_user().rpc("tools/list")["tools"]}


def schemas_in(schema):
    yield schema
    for inner in [*schema.get("properties", {}).values(), *([schema["items"]] if "items" in schema else [])]:
        yield from schemas_in(inner)


def test_annotations_tell_what_each_tool_does(tools):
    assert set(tools) == READING | ADDING | ALTERING
    for name, tool in tools.items():
        hints = tool["annotations"]
        assert tool["title"] and tool["description"]
        assert (hints["readOnlyHint"], hints["destructiveHint"]) == (name in READING, name in ALTERING), name
        assert hints["openWorldHint"] is False and isinstance(hints["idempotentHint"], bool)
    assert not tools["update_todos"]["annotations"]["idempotentHint"]
    assert not tools["undo"]["annotations"]["idempotentHint"]


def test_each_tool_asks_for_oauth_and_has_invocation_texts(tools):
    for tool in tools.values():
        assert [scheme["type"] for scheme in tool["securitySchemes"]] == ["oauth2"]
        assert tool["_meta"]["securitySchemes"] == tool["securitySchemes"]
        for stage in ("invoking", "invoked"):
            assert 0 < len(tool["_meta"][f"openai/toolInvocation/{stage}"]) <= 64


def test_only_show_todos_has_the_widget(tools):
    assert [name for name, tool in tools.items() if "ui://" in json.dumps(tool)] == ["show_todos"]


def test_every_argument_at_any_depth_has_a_description(tools):
    for name, tool in tools.items():
        for schema in schemas_in(tool["inputSchema"]):
            assert [key for key, inner in schema.get("properties", {}).items() if not inner["description"]] == [], name


def test_schemas_are_valid_and_free_of_noise(tools):
    structure = {"type", "properties", "items", "required"}
    for name, tool in tools.items():
        for kind, allowed in [("inputSchema", {*structure, "description", "enum"}), ("outputSchema", structure)]:
            Draft202012Validator.check_schema(tool[kind])
            for schema in schemas_in(tool[kind]):
                assert set(schema) <= allowed and isinstance(schema["type"], str), (name, schema)


def test_schemas_match_their_snapshots(tools):
    if os.environ.get("DUEBOOK_UPDATE_SNAPSHOTS"):
        for name, tool in tools.items():
            (SNAPSHOTS / f"{name}.json").write_text(json.dumps(tool, indent=1, sort_keys=True) + "\n")
    assert tools == {file.stem: json.loads(file.read_text()) for file in SNAPSHOTS.glob("*.json")}


def test_no_reply_holds_a_user_id_an_address_or_a_row_timestamp(tools, user, other):
    share(user, "Home", other)
    other.call("add_todo", title="Bins", list="Home", assignee="me", due="todayT18:00", repeat="FREQ=DAILY")
    calls = [
        ("empty_trash", {"list_id": user.sql("select id from duebook.lists where inbox")[0][0]}),
        ("add_todo", {"title": "Milk", "list": "Home", "assignee": "Ben"}),
        ("add_todos", {"todos": [{"title": "Eggs", "subtasks": ["Six"]}]}),
        ("import_todos", {"text": "- [x] Bread"}),
        ("complete_todo", {"title": "Bins"}),
        ("update_todos", {"changes": [{"where": {"assignee": "Ben"}, "priority": "low"}]}),
        ("delete_todos", {"where": {"query": "eggs"}}),
        ("undo", {}),
        ("plan_day", {"todos": ["Milk"]}),
        ("update_todos", {"changes": [{"find": "Milk", "spent": 5, "timer": "start"}]}),
        ("save_filter", {"name": "His", "where": {"assignee": "Ben"}}),
        ("list_todos", {"filter": "His", "limit": 1}),
        ("delete_filter", {"name": "His"}),
        ("get_report", {"from": "today", "by": "member"}),
        ("get_agenda", {"review": True}),
        ("claim_todo", {"agent": "one"}),
        ("share_list", {"list": "Home"}),
        ("join_list", {"link": invite(other, "Club")}),
        ("set_member", {"list": "Home", "member": "Ben", "role": "viewer"}),
        ("update_settings", {"timezone": "Asia/Tokyo"}),
        *((name, {}) for name in ("list_todos", "show_todos", "list_changes", "list_lists", "sync_todos")),
        ("save_list", {"list": "Home", "name": "Flat"}),
        ("delete_list", {"list": "Flat"}),
    ]
    assert {name for name, _ in calls} == set(tools)
    for name, arguments in calls:
        result = attempt(user, name, **arguments)
        Draft202012Validator(tools[name]["outputSchema"]).validate(result["structuredContent"])
        assert not re.search(r"[0-9a-f]{8}-[0-9a-f]{4}-|@", json.dumps(result)), name
        for_the_model = json.dumps([result["content"], result["structuredContent"]])
        assert not re.search(r'\d\d:\d\d:\d\d|_at"|_id"', for_the_model), name


def test_a_read_only_tool_changes_nothing_even_with_a_hint_of_the_zone(stack, new_user):
    user = new_user()
    user.call("add_todo", title="Call", due="todayT18:00")
    hint = {"openai/userLocation": {"timezone": "Asia/Tokyo"}}

    def stored():
        return [user.sql(f"select each::text from duebook.{table} each") for table in ("profiles", "todos", "lists")]

    before = stored()
    for name in READING - {"get_report"}:  # which shows no time of day
        data = user.rpc("tools/call", {"name": name, "arguments": {}, "_meta": hint})["structuredContent"]
        assert data.get("timezone", "Asia/Tokyo") == "Asia/Tokyo" and "note" not in data
        assert [task["due"] for task in data.get("tasks", [{"due": "2027-01-02T18:00"}])] == ["2027-01-02T18:00"]
    assert stored() == before
