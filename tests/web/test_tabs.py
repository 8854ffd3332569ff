"""Signing in and out while other tabs of the same browser are open."""

import pytest
from playwright.sync_api import expect

from tests.support.auth_api import bearer, new_address
from tests.web.journey import PASSWORD, open_signed_in, press, sign_in
from tests.web.visitor import sign_in_resumes_at, text_of

LISTEN = "() => { window.heard = []; new BroadcastChannel('duebook').onmessage = ({ data }) => heard.push(data) }"


def sign_out(page, stack):
    page.goto(f"{stack.url}/account")
    press(page, "Sign out")


def sign_in_as_another(page, stack):
    open_signed_in(page, stack, new_address())


def delete_account(page, stack):
    page.goto(f"{stack.url}/account/delete")
    page.get_by_role("textbox").fill("delete")
    press(page, "Delete it")


@pytest.mark.parametrize("leave", [sign_out, sign_in_as_another, delete_account])
def test_leaving_an_account_clears_the_other_tabs_and_the_device(any_stack, page, leave):
    email = new_address()
    open_signed_in(page, any_stack, email)
    account, listener = page.context.new_page(), page.context.new_page()
    account.goto(f"{any_stack.url}/account")
    expect(account.get_by_text(email, exact=True)).to_be_visible()
    listener.goto(f"{any_stack.url}/terms")
    listener.evaluate(LISTEN)
    listener.evaluate("localStorage.kept = 'a todo'")

    leave(page, any_stack)
    expect(account.get_by_text(email)).to_have_count(0)
    listener.wait_for_function("() => heard.length && !localStorage.kept")
    assert listener.evaluate("heard") == ["signed-out"]
    # Both tabs go on to a page that clears the site's data. The browser must not be closed in the middle of that.
    for tab in (page, account):
        expect(tab.get_by_role("heading", level=1)).to_be_visible()
        tab.wait_for_load_state()


def test_a_form_that_waits_still_works_after_a_sign_in_in_another_tab(any_stack, page, address):
    page.goto(f"{any_stack.url}/sign-in?next=/account")
    open_signed_in(page.context.new_page(), any_stack, new_address())
    sign_in(page, address)
    expect(page.get_by_text(address, exact=True)).to_be_visible()


def test_signing_in_again_as_oneself_disturbs_no_tab(visitor, address):
    visitor.submit("/sign-in", email=address, password=PASSWORD)
    earlier = visitor.csrf_token
    again = visitor.submit("/sign-in", email=address, password=PASSWORD)
    assert again.headers["location"] == "/app" and "clear-site-data" not in again.headers
    assert visitor.submit("/account/profile", csrf_token=earlier, display_name="Ann").status_code == 303


def test_a_page_of_the_last_account_says_why_it_does_nothing_but_can_sign_out(member):
    stale = member.csrf_token
    member.sign_in(new_address())
    assert "signed in anew" in text_of(member.submit("/account/profile", csrf_token=stale, display_name="Ann"))
    assert member.post("/app/call", json={"name": "list_todos"}, headers={"X-CSRF-Token": stale}).status_code == 401
    assert member.get("/account").status_code == 200
    member.submit("/account/sign-out", csrf_token=stale)
    assert member.get("/account").status_code == 303


def test_a_session_that_is_left_or_replaced_ends_at_auth(auth, member):
    replaced = member.tokens
    left = member.sign_in(new_address()).tokens
    del member.cookies["duebook-access"]
    member.submit("/account/sign-out")
    assert [auth.get("/user", headers=bearer(each)).status_code for each in (replaced, left)] == [403, 403]


@pytest.mark.parametrize("path", ["/new-password", "/signed-in", "/account/delete", "/account/calendar/replace"])
def test_no_page_opens_for_a_session_that_was_ended_elsewhere(auth, member, path):
    auth.post("/logout", headers=bearer(member.tokens))
    assert sign_in_resumes_at(member.get(path)) == path
