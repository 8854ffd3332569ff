"""The page at /app and its one endpoint."""

import json

import httpx
from playwright.sync_api import expect

from duebook.domain.limits import REQUEST_BYTES
from duebook.web.pages.web_app import PROTOCOL
from tests.widget.hosts import WebApp, stored

ADD = {"name": "add_todo", "arguments": {"title": "Milk"}}


def post(widget, body, **headers):
    token = widget.page.locator("body").get_attribute("data-csrf-token")
    data = body if isinstance(body, bytes) else json.dumps(body)
    return widget.page.request.post(
        f"{widget.url}/call", data=data, headers={"X-CSRF-Token": token, "X-App-Protocol": str(PROTOCOL)} | headers
    )


def test_it_needs_a_browser_session(stack, user):
    assert httpx.get(f"{stack.url}/app").headers["location"].startswith("/sign-in")
    bearer = {"Authorization": f"Bearer {user.token}"}
    assert httpx.post(f"{stack.url}/app/call", json=ADD, headers=bearer).status_code == 401


def test_a_call_needs_the_csrf_token(web_app, user):
    widget = web_app()
    assert post(widget, ADD, **{"X-CSRF-Token": "other"}).status == 403
    assert stored(user) == {}
    assert post(widget, ADD).json()["structuredContent"]["tasks"][0]["title"] == "Milk"


def test_bad_calls_get_a_plain_error(web_app):
    widget = web_app()
    for body in (b"{", b"\xff", b"[" * 100_000, [], {"name": "add_todo", "arguments": 3}, {"name": "no_such_tool"}):
        response = post(widget, body)
        assert (response.status, list(response.json())) == (400, ["error"])
    response = post(widget, b" " * (REQUEST_BYTES + 1))
    assert response.status == 413 and "2 MB" in response.json()["error"]


def test_calls_count_against_the_users_rate_limit(run_stack, open_widget):
    with run_stack(duebook_rate_limit="40/minute") as stack:
        user = stack.new_user()
        widget = open_widget(WebApp, stack, user)
        statuses = [post(widget, {"name": "list_todos"}).status for _ in range(40)]
        assert (statuses[0], statuses[-1]) == (200, 429)
        widget.add("Milk")
        expect(widget.banner).to_contain_text("1 change waiting")


def test_the_browsers_zone_is_only_a_hint(web_app, user, new_user):
    newcomer = new_user()
    widget = web_app(newcomer, timezone_id="Asia/Makassar")
    widget.add("Milk")
    expect(widget.toast).to_contain_text("Added")
    assert newcomer.call("list_todos").data["timezone"] == "Asia/Makassar"
    reply = post(widget, {"name": "list_todos", "timezone": "Europe/Oslo"}).json()
    assert reply["structuredContent"]["timezone"] == "Asia/Makassar"


def test_the_page_runs_only_its_own_scripts_and_cannot_be_framed(web_app):
    widget = web_app()
    policy = widget.page.request.get(widget.url).headers["content-security-policy"]
    assert all(rule in policy for rule in ("script-src 'self';", "connect-src 'self';", "frame-ancestors 'none'"))
    assert "unsafe" not in policy


def test_it_can_be_added_to_a_home_screen(web_app):
    widget = web_app()
    manifest = widget.page.context.new_cdp_session(widget.page).send("Page.getAppManifest")
    assert (manifest["errors"], json.loads(manifest["data"])["display"]) == ([], "standalone")
    for icon in manifest["manifest"]["icons"]:
        assert httpx.get(icon["url"]).headers["content-type"] == icon["type"]


def test_the_account_is_a_link_away(phone, stack):
    widget = phone()
    widget.show_lists()
    widget.page.get_by_role("link", name="Account").click()
    expect(widget.page).to_have_url(f"{stack.url}/account")
