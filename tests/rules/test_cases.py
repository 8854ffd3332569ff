"""One table of cases against every copy of the rules for overdue, today, on hold and recipient."""

import json
import subprocess
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import msgspec
import pytest

from duebook.domain.overdue import is_on_hold, is_overdue
from duebook.domain.reminders import recipients_of
from duebook.domain.todo import Member, Todo, TodoList
from duebook.domain.workspace import Profile, Workspace
from tests.reminders.conftest import _ringing, ringing  # noqa: F401
from tests.support.calls import add, share, titles
from tests.widget.hosts import install_packages, npm

CASES = json.loads(Path(__file__).with_name("cases.json").read_text())
NAMES = {case["name"] for case in CASES["status"]}
in_each_zone = pytest.mark.parametrize("zone", CASES["zones"])


def expected(status):
    return {case["name"] for case in CASES["status"] if status in case["is"]}


def now_in(zone):
    return datetime.fromisoformat(CASES["now"]).replace(tzinfo=ZoneInfo(zone))


def add_cases(user):
    for case in CASES["status"]:
        parent = None
        if "list" in case:
            user.call("save_list", list=case["todo"]["list"])
            user.call("save_list", list=case["todo"]["list"], **case["list"])
        for depth, fields in reversed(list(enumerate(case.get("parents", ())))):
            parent = add(user, f"Parent {depth} of {case['name']}", parent=parent, **fields)
        add(user, case["name"], parent=parent, **case["todo"])
    return user


def stored_todos(service, user):
    rows = service.sql("select to_jsonb(t)::text from duebook.todos t where added_by = %s", [user.id])
    return {todo.id: todo for (row,) in rows for todo in [msgspec.json.decode(row, type=Todo)]}


def verdicts_of_the_app(node, user):
    install_packages(node)
    entry = Path(__file__).with_name("app_status.js")
    script = npm(node, "exec", "--no", "--", "esbuild", str(entry), "--bundle", "--platform=node")
    reply = json.dumps(user.call("show_todos", app=True, limit=200).meta["duebook"])
    return json.loads(subprocess.check_output([node / "node", "-e", script], input=reply, text=True))


@pytest.fixture
def service(ringing):  # noqa: F811
    return ringing


@in_each_zone
def test_status_in_python_sql_and_the_app(service, clock, node, zone):
    user = add_cases(service.user(timezone=zone))
    clock.set(now := now_in(zone))

    todos = stored_todos(service, user)
    rows = service.sql(
        "select id, name, start, someday from duebook.lists where id = any (%s)",
        [[todo.list_id for todo in todos.values()]],
    )
    homes = {key: TodoList(key, name, start=start, someday=someday) for key, name, start, someday in rows}
    in_python = {
        "overdue": [
            todo.title for todo in todos.values() if is_overdue(todo, todos, homes[todo.list_id], now, ZoneInfo(zone))
        ],
        "on hold": [todo.title for todo in todos.values() if is_on_hold(todo, todos, homes[todo.list_id], now.date())],
    }
    in_sql = {
        "overdue": titles(user, overdue=True),
        "today": [todo["title"] for todo in user.call("show_todos", view="today", limit=200).tasks],
        "on hold": NAMES - set(titles(user, ready=True)),
    }
    in_agenda = {"today": [todo["title"] for todo in user.call("get_agenda", days=1).tasks]}
    in_app = verdicts_of_the_app(node, user)
    del in_app["recipients"]
    assert set(in_app.pop("someday")) == set(titles(user, someday=True))

    for copy, verdicts in {"Python": in_python, "SQL": in_sql, "agenda": in_agenda, "app": in_app}.items():
        for status, found in verdicts.items():
            assert NAMES & set(found) == expected(status), f"{status} in {copy}"


@in_each_zone
def test_today_in_the_daily_summary(service, clock, zone):
    user = add_cases(service.user(timezone=zone))
    clock.set(now_in(zone) - timedelta(minutes=30))
    user.call("update_settings", digest=CASES["now"][-5:])
    service.after(minutes=30)
    today = user.call("show_todos", view="today", limit=200).tasks
    assert NAMES & {todo["title"] for todo in today} == expected("today")
    assert f"{len(today)} todos for today" in service.mail.subjects(user)


def test_recipients_in_python_in_the_app_and_in_what_rings(service, clock, node):
    people = {name: service.user(name) for name in ("Ann", "Ben", "Gus")}
    for name in ("Ben", "Gus"):
        share(people["Ann"], "Home", people[name])
    for hours, case in enumerate(CASES["recipients"], 1):
        add(people[case["added_by"]], case["name"], list="Home", due=f"+{hours}h", **case["todo"])
    people["Gus"].call("set_member", list="Home", member="me", role="none")

    todos = {todo.title: todo for user in people.values() for todo in stored_todos(service, user).values()}
    members = (Member(people["Ann"].id, "Ann", "owner"), Member(people["Ben"].id, "Ben", "editor"))
    home = TodoList(next(iter(todos.values())).list_id, "Home", members=members)
    workspace = Workspace(Profile(people["Ann"].id, "Ann", "UTC", False), clock(), [home])
    in_app = verdicts_of_the_app(node, people["Ann"])["recipients"]
    assert in_app == {case["name"]: case["rings_for"] for case in CASES["recipients"]}
    phones = {name: service.phone(user) for name, user in people.items()}
    service.after(minutes=30)
    for case in CASES["recipients"]:
        service.after(hours=1)
        assert [name for name, phone in phones.items() if case["name"] in phone.titles()] == case["rings_for"], case
        assert set(recipients_of(todos[case["name"]], workspace)) == {people[name].id for name in case["rings_for"]}
