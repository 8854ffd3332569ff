"""Cookies, forged requests, framing, redirects and error pages."""

import re
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote, urljoin, urlsplit

import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import AnyUrl

from duebook.web.pages.web_app import PROTOCOL
from duebook.web.rendering import safe_next_path
from tests.support.auth_api import new_address
from tests.web.visitor import Visitor, own_network, sign_in_resumes_at, text_of

PAGES = [
    "/",
    "/sign-in",
    "/sign-up",
    "/privacy",
    "/account",
    "/account/delete",
    "/account/tokens",
    "/app",
    "/join/unknown",
    "/nowhere",
]
FORMS = [
    *("/sign-in", "/sign-up", "/sign-in/link", "/sign-in/provider", "/forgot-password", "/new-password"),
    *("/first-password", "/check-email", "/account/calendar", "/account/calendar/off", "/account/caldav"),
    *("/account/role", "/account/cancel-invitation", "/account/tokens", "/account/tokens/revoke"),
    *("/auth/confirm?token_hash=x&type=email", "/oauth/consent?authorization_id=x", "/join/unknown"),
    *(f"/account/{name}" for name in ("profile", "disconnect", "invite", "leave", "remove", "sign-out", "delete")),
]
CALL = {"name": "list_todos", "arguments": {}}


def test_no_page_can_be_framed_cached_or_scripted_from_elsewhere(member):
    for path in PAGES:
        headers = member.get(path).headers
        policy = headers["content-security-policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy, path
        assert (headers["x-frame-options"], headers["cache-control"]) == ("DENY", "no-store"), path
        assert headers["referrer-policy"] == "no-referrer", path


def test_every_form_needs_this_browsers_token_and_our_own_page(member, new_visitor):
    for path in FORMS:
        fields = {"confirmation": "delete"}
        for forged in (
            member.post(path, data=fields),
            member.post(path, data=fields | {"csrf_token": new_visitor().csrf_token}),
            member.post(path, data=fields | {"csrf_token": "é"}),
            member.post(path, data=fields | {"csrf_token": member.csrf_token}, headers={"Sec-Fetch-Site": "same-site"}),
        ):
            assert forged.status_code == 403, path
    assert member.get("/account").status_code == 200


def test_an_empty_token_does_not_match_a_missing_cookie(visitor):
    assert visitor.post("/sign-in", data={"csrf_token": ""}).status_code == 403


def test_a_page_opened_as_one_user_cannot_act_as_the_next(member):
    stale = member.csrf_token
    assert member.sign_in(new_address()).submit("/account/delete", csrf_token=stale).status_code == 403


def test_the_apps_calls_need_the_header_and_answer_in_json(member, visitor):
    headers = {"X-App-Protocol": str(PROTOCOL)}
    assert member.post("/app/call", json=CALL, headers=headers).status_code == 403
    headers["X-CSRF-Token"] = member.csrf_token
    assert member.post("/app/call", json=CALL, headers=headers).status_code == 200
    signed_out = visitor.post("/app/call", json=CALL, headers={"X-CSRF-Token": visitor.csrf_token})
    assert signed_out.status_code == 401 and signed_out.json()["error"]


def test_a_form_body_is_bounded_even_without_a_length(visitor):
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    assert visitor.post("/sign-in", content=iter([b"a=" + b"b" * 9_000 + b"&"] * 3), headers=headers).status_code == 413
    assert visitor.post("/sign-in", files={"email": b"a file"}).status_code == 400


@pytest.mark.parametrize("wanted", ["https://evil.example", "//evil.example", "/\\evil.example", "/\t/evil.example"])
def test_signing_in_never_leads_off_the_site(any_stack, visitor, wanted):
    assert visitor.submit(any_stack.sign_in_link(new_address()), next=wanted).headers["location"] == "/app"


@given(st.lists(st.sampled_from([*"/\\.\t\n\r :@?#%", "%2f", "evil.example", "https:"])).map("".join) | st.text())
def test_whatever_next_holds_a_browser_stays_on_our_host(wanted):
    path = safe_next_path(wanted)
    assert urlsplit(urljoin("https://todo.example/sign-in", path)).netloc == "todo.example"
    assert AnyUrl(f"https://todo.example{path}").host == "todo.example" and not re.search(r"^.[/\\]|\s", path)


def test_cookies_are_hidden_from_scripts_and_other_sites(any_stack, visitor):
    cookies = visitor.submit(any_stack.sign_in_link(new_address())).headers.get_list("set-cookie")
    assert len(cookies) == 4 and all("SameSite=lax" in cookie for cookie in cookies)
    assert [cookie.partition("=")[0] for cookie in cookies if "HttpOnly" not in cookie] == ["duebook-account"]


def test_on_https_cookies_are_secure_and_bound_to_the_host(run_stack):
    with run_stack(public_url="https://todo.example") as stack, Visitor(stack) as visitor:
        token = visitor.get("/").cookies["__Host-duebook-csrf"]
        link = stack.sign_in_link(new_address()).removeprefix("https://todo.example")
        response = visitor.post(link, data={"csrf_token": token}, headers={"Cookie": f"__Host-duebook-csrf={token}"})
    cookies = response.headers.get_list("set-cookie")
    assert len(cookies) == 4 and all(cookie.startswith("__Host-") and "Secure" in cookie for cookie in cookies)


def test_parallel_requests_all_survive_a_refresh(any_stack, member, new_visitor):
    del member.cookies["duebook-access"]
    tabs = [new_visitor() for _ in range(6)]
    for tab in tabs:
        tab.cookies.update(member.cookies)
    with ThreadPoolExecutor(len(tabs)) as threads:
        assert set(threads.map(lambda tab: tab.get("/account").status_code, tabs)) == {200}
    for tab in tabs:  # whichever response a browser saw last, its cookies go on working
        del tab.cookies["duebook-access"]
        assert tab.get("/account").status_code == 200


@pytest.mark.parametrize("path", ["/account", "/account/export?format=json", "/join/unknown"])
def test_a_refresh_reaches_a_page_a_download_and_an_error(member, path):
    spent = member.cookies["duebook-refresh"]
    del member.cookies["duebook-access"]
    member.get(path)
    assert member.cookies["duebook-access"] and member.cookies["duebook-refresh"] != spent


@pytest.mark.parametrize("junk", ["x", "abcdefghijkl", '"\\000"', "a.b.c"])
def test_junk_in_the_cookies_means_signed_out(visitor, junk):
    cookies = "; ".join(
        f"duebook-{name}={junk}" for name in ("access", "refresh", "sign-in", "notice", "flash", "csrf")
    )
    assert sign_in_resumes_at(visitor.get("/account", headers={"Cookie": cookies})) == "/account"
    assert sign_in_resumes_at(visitor.get("/check-email?flash=x", headers={"Cookie": cookies})) == "/app"
    assert sign_in_resumes_at(visitor.get("/auth/callback?code=x", headers={"Cookie": cookies})) == "/app"


def test_a_form_sent_after_the_session_ended_comes_back_to_its_page(visitor):
    assert sign_in_resumes_at(visitor.submit("/account/profile")) == "/account"


def test_errors_are_pages_for_people_and_json_for_programs(visitor):
    assert "There is no such page" in text_of(visitor.get("/nowhere"))
    assert visitor.get("/nowhere", headers={"Accept": "application/json"}).json()["error"]
    assert visitor.get("/auth/confirm?type=nonsense").status_code == httpx.codes.BAD_REQUEST


ODD_TEXT = st.sampled_from(["", "\0", "a\0b@example.com", "ann@example.com", "Inbox", "x" * 900, "\r\n", "💥" * 9])
FIELDS = (
    "code",
    "form",
    "email",
    "password",
    "next",
    "timezone",
    "provider",
    "display_name",
    "client_id",
    "list_id",
    "link_id",
    "role",
    "member_id",
)


def test_no_odd_form_or_link_is_a_server_error(member):
    @given(st.fixed_dictionaries(dict.fromkeys(FIELDS, ODD_TEXT | st.text())), ODD_TEXT)
    @settings(max_examples=15)
    def answered(fields, secret):
        member.headers.update(own_network())
        paths = [path for path in FORMS if path != "/account/sign-out"]
        for path in [*paths, f"/auth/confirm?type=email&email=a@example.com&token_hash={quote(secret)}"]:
            assert member.submit(path, **fields).status_code < 500, path
        for path in ("/auth/callback?code=", "/join/", "/sign-in?next="):
            assert member.get(path + quote(secret)).status_code < 500, path

    answered()


def test_the_account_cookie_follows_the_session_and_a_page_repeats_the_order_to_clear_storage(member):
    account = member.cookies["duebook-account"]
    del member.cookies["duebook-account"]  # as in a browser that signed in before there was one
    assert f'data-account="{account}"' in member.get("/app").text and member.cookies["duebook-account"] == account
    assert member.submit_and_follow("/account/sign-out").headers["clear-site-data"] == '"storage"'
    assert "duebook-account" not in member.cookies and "clear-site-data" not in member.get("/").headers
