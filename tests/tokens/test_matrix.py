"""Every kind of token, on every tool and every route."""

import json
import re

import httpx
import pytest

from duebook.api.openapi import API_TOOLS
from duebook.app import routers
from duebook.mcp_server.catalogue import TOOLS
from tests.caldav.client import Client, ics, vtodo
from tests.support.calls import add, attempt, edit, get, titles
from tests.tokens.account import KINDS, account, stored
from tests.tools import household, test_roles
from tests.web.visitor import Visitor

EVERY = ("full", "read_only", "one_list", "one_list_read_only")
WRITING, ALL_LISTS, FULL, NONE = ("full", "one_list"), ("full", "read_only"), ("full",), ()


def change(**fields):
    return "update_todos", {"changes": [fields]}


def calls(home):
    """Each with the kinds of token that it works for. Every write that works changes something."""
    by_kinds = {
        EVERY: [
            *(
                (tool, {})
                for tool in ("list_todos", "show_todos", "get_agenda", "list_changes", "list_lists", "sync_todos")
            ),
            ("get_agenda", {"review": True, "minutes": 60}),
            *(("get_report", {"from": "-7d", "by": by}) for by in ("list", "member", "tag", "day")),
            ("show_todos", {"view": "today"}),
            ("list_todos", {"list": "Shop", "status": "all"}),
            ("list_todos", {"query": "comment"}),
        ],
        ALL_LISTS: [
            ("list_todos", {"list": "hidden list"}),
            ("list_todos", {"folder": "hidden folder"}),
            ("list_todos", {"filter": "hidden filter"}),
            ("get_report", {"from": "-7d", "folder": "hidden folder"}),
            ("list_changes", {"id": home.other}),
        ],
        WRITING: [
            ("undo", {"change": home.change}),
            ("add_todo", {"title": "Plain"}),
            ("add_todos", {"todos": [{"title": "API", "list": "Shop", "section": "Build", "due": "+2dT09:00"}]}),
            ("import_todos", {"text": "- [ ] Imported"}),
            ("claim_todo", {"agent": "a", "id": home.todo}),
            change(id=home.todo, comment="Seen", assignee="Ben"),
            change(id=home.todo, spent=30),
            ("complete_todo", {"id": home.todo, "spent": 5}),
            ("delete_todos", {"ids": [home.todo]}),
            ("save_list", {"list": "Shop", "notes": "The brief", "sections": ["Later"]}),
            ("save_list", {"list": "Shop", "start": "someday"}),
        ],
        FULL: [
            ("claim_todo", {"agent": "b", "id": home.other}),
            change(id=home.other, title="Changed"),
            ("add_todo", {"title": "Copy", "copy_of": home.other}),
            ("plan_day", {"todos": [home.own]}),
            change(find="API", timer="start"),
            change(find="API", timer="discard"),
            ("save_filter", {"name": "Urgent", "where": {"priority": "high"}}),
            ("delete_filter", {"name": "hidden filter"}),
            change(find="API", list="Inbox"),
            ("add_todo", {"title": "New", "list": "Another"}),
            ("import_todos", {"text": "- [ ] Imported too", "list": "A third"}),
            ("save_list", {"list": "A copy", "copy_of": "Shop"}),
            ("save_list", {"list": "Shop", "folder": "Work"}),
            ("save_list", {"list": "Shop", "muted": True}),
            ("save_list", {"list": "Shop", "archived": True}),
            ("empty_trash", {"list_id": home.shop_id}),
            ("save_list", {"list": "Shop", "name": "Store"}),
        ],
        NONE: [
            ("share_list", {"list": "hidden list"}),
            ("join_list", {"link": home.link}),
            ("set_member", {"list": "hidden list", "member": "hidden friend", "role": "none"}),
            ("update_settings", {"display_name": "Eve"}),
            ("update_settings", {"timezone": "Asia/Tokyo"}),
            ("undo", {"change": home.settings}),
            ("save_list", {"list": "hidden list", "cancel_invitations": True}),
        ],
    }
    listed = [(kinds, *call) for kinds, group in by_kinds.items() for call in group]
    return [*listed, (FULL, "delete_list", {"list": "hidden list"})]


def by_mcp(holder, tool, arguments):
    result = attempt(holder, tool, **arguments)
    return not result.get("isError"), json.dumps(result)


def by_app(holder, tool, arguments):
    return by_mcp(holder, tool, arguments | {"app": True})


def by_api(holder, tool, arguments):
    response = holder.api(tool, **arguments)
    assert response.status_code in (200, 403, 422), response.text
    return response.is_success, response.text


def leaks(home, answer, arguments):
    """A refusal may repeat what was sent."""
    for sent in sorted(re.findall(r'"([^"]+)"', json.dumps(arguments)), key=len, reverse=True):
        answer = answer.replace(sent, "")
    return [secret for secret in home.secrets if secret in answer]


@pytest.mark.parametrize("route", [by_mcp, by_app, by_api])
@pytest.mark.parametrize("kind", EVERY)
def test_what_each_token_may_do(stack, new_user, kind, route):
    home = account(new_user)
    holder = stack.personal_token(home.user, **KINDS[kind])
    assert {tool for _, tool, _ in calls(home)} == TOOLS.keys()
    before = stored(stack, home)
    for kinds, tool, arguments in calls(home):
        if route is by_api and tool not in API_TOOLS:
            assert holder.api(tool, **arguments).status_code == 404
            continue
        worked, answer = route(holder, tool, arguments)
        assert worked == (kind in kinds), (tool, arguments, answer)
        after = stored(stack, home)
        assert (after != before) == (worked and TOOLS[tool].effect != "reads"), (tool, arguments, answer)
        assert kind in ALL_LISTS or leaks(home, answer, arguments) == [], (tool, arguments, answer)
        before = after


@pytest.mark.parametrize("kind", ["one_list", "inbox"])
def test_a_token_for_one_list_reads_nothing_else(stack, new_user, kind):
    home = account(new_user)
    holder = stack.personal_token(home.user, **KINDS[kind])
    reads = [(tool, arguments) for _, tool, arguments in calls(home) if TOOLS[tool].effect == "reads"]
    reads += [
        ("list_todos", {"ids": [home.other]}),
        ("list_todos", {"list_id": home.list_id}),
        ("list_todos", {"list": "hid"}),
    ]
    for tool, arguments in reads:
        for route in (by_mcp, by_app):
            assert leaks(home, answer := route(holder, tool, arguments)[1], arguments) == [], (tool, arguments, answer)
    assert leaks(home, json.dumps(holder.rpc("resources/read", {"uri": "duebook://agenda"})), {}) == []
    assert holder.call("get_report", **{"from": "-7d"}).data["spent"] == 0
    assert len(holder.call("list_changes").data["changes"]) >= 3


@pytest.mark.parametrize("kind", EVERY)
def test_what_each_token_may_do_by_caldav(stack, new_user, kind):
    home = account(new_user)
    everything = Client(stack, home.user).calendars()
    shop, other, phone = everything["Shop"], everything["hidden list"], Client(stack, home.user, **KINDS[kind])
    assert phone.calendars().keys() == (everything.keys() if kind in ALL_LISTS else {"Shop"})
    for kinds, method, path, body in [
        (EVERY, "GET", f"{shop}{home.todo}.ics", ""),
        (ALL_LISTS, "GET", f"{other}{home.other}.ics", ""),
        (WRITING, "PUT", f"{shop}a.ics", ics(vtodo("a", "SUMMARY:New"))),
        (WRITING, "DELETE", f"{shop}{home.todo}.ics", ""),
        (FULL, "PUT", f"{other}b.ics", ics(vtodo("b", "SUMMARY:New"))),
        (FULL, "DELETE", f"{other}{home.other}.ics", ""),
        (FULL, "MKCALENDAR", f"{shop.rstrip('/').rpartition('/')[0]}/new/", ""),
    ]:
        before, response = stored(stack, home), phone.send(method, path, body)
        assert response.is_success == (kind in kinds), (method, path, response.text)
        assert (stored(stack, home) != before) == (kind in kinds and method != "GET"), (method, path)
        assert kind in ALL_LISTS or leaks(home, response.text, {}) == [], (method, path)


@pytest.mark.parametrize("role", household.ROLES)
def test_a_token_has_no_more_than_its_users_role(stack, new_user, role):
    home = household.household(new_user)
    person = home.people[role]
    holder = stack.personal_token(person)
    for tool, arguments in test_roles.reads(home):
        assert ("secret" in holder.api(tool, **arguments).text) == (role in household.READERS), (tool, arguments)
    for allowed, tool, arguments in test_roles.writes(home, add(person, "Own")):
        before, response = household.stored(home), holder.api(tool, **arguments)
        is_sharing = tool in ("share_list", "set_member") or "cancel_invitations" in arguments
        assert (household.stored(home) != before) == (role in allowed and not is_sharing), (tool, response.text)
        if made := response.json().get("change"):
            holder.call("undo", change=made)


def test_its_list_is_the_default_and_a_bare_undo_reaches_only_its_own_changes(stack, new_user):
    home = account(new_user)
    holder, another = (stack.personal_token(home.user, only_list="Shop") for _ in range(2))
    assert "nothing of yours" in holder.refused("undo")
    mine = add(holder, "Mine")
    assert get(home.user, mine)["list"] == "Shop"
    add(another, "Theirs")
    edit(home.user, home.todo, title="Tables")
    home.user.call("share_list", list="hidden list")
    holder.call("undo")
    assert set(titles(holder)) == {"Tables", "Moved", "Theirs"}


def test_a_token_stores_no_zone_that_its_client_hints_at(stack, new_user):
    user = new_user()
    hint = {"openai/userLocation": {"timezone": "Asia/Tokyo"}}
    result = stack.personal_token(user).rpc(
        "tools/call", {"name": "add_todo", "arguments": {"title": "A"}, "_meta": hint}
    )
    assert not result.get("isError") and user.sql("select timezone from duebook.profiles") == [(None,)]


@pytest.mark.parametrize("kind", KINDS)
def test_a_token_opens_no_page_and_nothing_of_auth(stack, new_user, kind):
    user = new_user()
    user.call("save_list", list="Shop")
    token = stack.personal_token(user, **KINDS[kind]).token
    routes = [
        route for router in routers() for route in router.routes if not route.path.startswith(("/api", "/caldav"))
    ]
    requests = [(method, re.sub(r"\{.*?\}", "x", route.path)) for route in routes for method in route.methods]
    assert ("POST", "/account/tokens") in requests and ("POST", "/app/call") in requests
    with Visitor(stack) as visitor:
        csrf = visitor.csrf_token

        def answer(method, path, secret):
            cookies = f"duebook-csrf={csrf}; duebook-access={secret}"
            headers = {"Authorization": f"Bearer {secret}", "Cookie": cookies, "X-CSRF-Token": csrf}
            response = visitor.request(method, path, headers=headers, data={"csrf_token": csrf})
            return response.status_code, response.headers.get("location", "").partition("flash=")[0]

        for method, path in [*requests, ("GET", "/auth/v1/user")]:
            assert answer(method, path, token) == answer(method, path, "nothing"), (method, path)


def test_no_other_credential_opens_the_api_or_caldav(stack, new_user):
    user = new_user()
    assert user.api("list_todos").status_code == 401
    assert httpx.request("PROPFIND", f"{stack.url}/caldav/", auth=(user.email, user.token)).status_code == 401
    with Visitor(stack) as visitor:
        assert visitor.sign_in(user.email).post("/api/list_todos").status_code == 401
        bearer = {"Authorization": f"Bearer {visitor.tokens['access_token']}"}
    assert httpx.post(f"{stack.url}/api/list_todos", headers=bearer).status_code == 401
