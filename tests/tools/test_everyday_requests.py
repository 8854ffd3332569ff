"""Everyday requests from a fresh chat, each in the fewest calls, through the official MCP client."""

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.support import run_async
from tests.support.calls import add, add_many, complete, edit, find, note, titles


class Chat:
    """`user` sets the scene and checks the outcome; only the assistant's calls go through here."""

    def __init__(self, url, token):
        self._url, self._token, self.calls = url, token, 0

    def call(self, tool, **arguments):
        async def one_call():
            async with (
                httpx2.AsyncClient(headers={"Authorization": f"Bearer {self._token}"}, timeout=60) as http,
                Client(streamable_http_client(self._url, http_client=http)) as client,
            ):
                return await client.call_tool(tool, arguments)

        self.calls += 1
        result = run_async(one_call())
        assert not result.is_error, result.content
        return result.structured_content


@pytest.fixture
def chat(stack, user):
    return Chat(f"{stack.url}/mcp", user.token)


def test_a_brain_dump_in_a_new_list(chat, user):
    things = [{"title": f"Thing {n}", "list": "Move", "subtasks": ["A", "B"] if n < 5 else []} for n in range(30)]
    assert chat.call("add_todos", todos=things)["total"] == 40
    stored = find(user, list="Move")
    assert (len(stored), sum("parent" in todo for todo in stored), chat.calls) == (40, 10, 1)


def test_plan_my_day_then_apply_the_plan(chat, user):
    add_many(user, [{"title": "Tax", "due": "-2d"}, {"title": "Gym", "due": "today"}])
    tax, gym = chat.call("get_agenda", days=1)["tasks"]
    chat.call("update_todos", changes=[{"id": tax["id"], "due": "todayT14:00"}, {"id": gym["id"], "due": "tomorrow"}])
    assert ([todo["due"] for todo in find(user)], chat.calls) == (["2027-01-02T14:00", "2027-01-03"], 2)


def test_a_weekly_review(chat, user):
    complete(user, add(user, "Done"))
    add_many(user, [{"title": "Late", "due": "-2d"}, {"title": "Coming", "due": "+3d"}, {"title": "Some day"}])
    review = chat.call("get_agenda", review=True)
    seen = [[todo["title"] for todo in review[part]] for part in ("done", "tasks", "undated")]
    assert (seen, review["overdue"], chat.calls) == ([["Done"], ["Late", "Coming"], ["Some day"]], 1, 1)


def test_move_forty_overdue_todos_to_monday_keeping_their_repeats(chat, user):
    add_many(user, [{"title": f"Late {n}", "due": "-3d", "repeat": "FREQ=WEEKLY" if n % 2 else ""} for n in range(40)])
    add(user, "In time", due="+5d")
    chat.call("update_todos", changes=[{"where": {"overdue": True}, "due": "2027-01-04"}])
    moved = find(user, due_from="2027-01-04", due_to="2027-01-04")
    assert (len(moved), sum("repeat" in todo for todo in moved), chat.calls) == (40, 20, 1)
    assert complete(user, moved[1]["id"])["due"] == "2027-01-06"


def test_done_with_the_dentist(chat, user):
    add_many(user, [{"title": "Call the dentist"}, {"title": "Call mum"}])
    chat.call("complete_todo", title="dentist")
    assert (titles(user, status="completed"), chat.calls) == (["Call the dentist"], 1)


def test_delete_thirty_stale_todos_after_a_look(chat, user):
    add_many(user, [*({"title": f"Stale {n}", "due": "-90d"} for n in range(30)), {"title": "Fresh", "due": "-1d"}])
    assert len(chat.call("delete_todos", where={"due_to": "-60d"}, preview=True)["tasks"]) == 30
    chat.call("delete_todos", where={"due_to": "-60d"})
    assert (titles(user), chat.calls) == (["Fresh"], 2)


def test_oops_undo_that(chat, user):
    add_many(user, [{"title": "A"}, {"title": "B"}])
    before = find(user)
    user.call("delete_todos", where={"list": "Inbox"})
    chat.call("undo")
    assert (find(user), chat.calls) == (before, 1)


def test_repeat_three_months_after_i_do_it_and_hide_it_until_it_is_near(chat, user, clock):
    repeat = {"repeat": "FREQ=MONTHLY;INTERVAL=3", "repeat_from": "completion"}
    (todo,) = chat.call("add_todo", title="Change the filter", due="+6d", start="+3d", **repeat)["tasks"]
    assert (user.call("get_agenda").tasks, chat.calls) == ([], 1)
    clock.set("2027-01-20T12:00Z")
    following = complete(user, todo["id"])
    assert (following["due"], following["start"]) == ("2027-04-20", "2027-04-17")


def test_what_is_blocked(user):
    user.call("add_todos", todos=[{"title": "Sign off"}, {"title": "Deploy", "blocked_by": ["Sign off"]}])
    assert [todo["title"] for todo in user.call("list_todos", blocked=True).tasks] == ["Deploy"]


def test_half_an_hour_goes_to_what_is_known_to_fit(user):
    far_off = {"title": "Invoice", "priority": "high", "due": "+30d"}
    routine = {"title": "Stretch", "minutes": 5, "due": "tomorrow", "repeat": "FREQ=DAILY"}
    short = [{"title": "Call", "minutes": 10}, {"title": "File", "minutes": 15}]
    ids = [todo["id"] for todo in user.call("add_todos", todos=[far_off, routine, *short]).tasks]
    assert user.call("get_agenda", minutes=30).data["plan"] == ids[2:]
    assert user.call("get_agenda", minutes=60).data["plan"] == [*ids[2:], ids[0]]


def test_adding_a_checklist_to_a_todo(user):
    user.call("add_todo", title="Review")
    user.call("update_todos", changes=[{"find": "review", "subtasks": ["Inbox", "Calendar"]}])
    assert [todo["title"] for todo in user.call("list_todos", parent="Review").tasks] == ["Inbox", "Calendar"]


def test_a_todo_that_gains_subtasks_is_not_called_unchanged(user):
    assert "already so" not in edit(user, add(user, "Review"), subtasks=["Inbox"]).text


def test_only_a_due_todo_without_an_estimate_goes_before_those_that_fit(user):
    vague = add(user, "Redesign", priority="high", deadline="+3d")
    short = [add(user, "Call", minutes=10), add(user, "File", minutes=15)]
    assert user.call("get_agenda", minutes=30).data["plan"] == short
    edit(user, vague, due="today")
    assert user.call("get_agenda", minutes=30).data["plan"] == [vague]


def test_a_review_names_its_first_day(user):
    done = edit(user, add(user, "Report"), status="completed", on="yesterday").tasks[0]
    assert "through today: 0 todos" in user.call("get_agenda", days=1, review=True).text
    lines = user.call("get_agenda", days=2, review=True).text.splitlines()
    (heading,) = (line for line in lines if line.startswith("Completed from"))
    assert done["completed_on"] in heading and heading.endswith("through today: 1 todo.")


def test_an_extension_warns_only_of_what_the_whole_call_left(user):
    essay = add(user, "Essay", due="+9d", remind_at=["+48h"])
    outline = add(user, "Outline", parent=essay, due="+2d")
    add(user, "Draft", parent=essay, due="+5d")
    shift = {"id": essay, "shift_days": 3}
    partly = note(user.call("update_todos", changes=[shift, {"id": outline, "shift_days": 3}]))
    assert 'own dates: "Draft"' in partly and "Outline" not in partly and "did not move" in partly
    rest = [{"where": {"parent": "essay"}, "shift_days": 3}, {"id": essay, "remind_at": ["+72h"]}]
    wholly = note(user.call("update_todos", changes=[shift, *rest]))
    assert "own dates" not in wholly and "did not move" not in wholly


def test_the_way_to_cancelled_todos_is_described(user):
    edit(user, add(user, "Gym"), status="cancelled")
    assert (titles(user, completed_from="-7d"), titles(user, status="completed")) == ([], ["Gym"])
    (tool,) = (each for each in user.rpc("tools/list", {})["tools"] if each["name"] == "list_todos")
    assert "Omits cancelled" in tool["inputSchema"]["properties"]["completed_from"]["description"]


def test_a_new_project_goes_into_its_folder(user):
    add(user, "Mow", list="Garden")
    todos = [{"title": "Measure", "list": "Kitchen"}, {"title": "Weed", "list": "Garden"}]
    reply = user.call("add_todos", todos=todos, folder="Home")
    assert titles(user, folder="Home") == ["Measure"] and "did not move it" in note(reply)
    user.call("undo", change=reply.data["change"])
    assert [each["name"] for each in user.call("list_lists").data["lists"] if "folder" in each] == []
