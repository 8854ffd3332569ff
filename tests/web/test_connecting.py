"""Connecting an assistant, as a person does it."""

import pytest
from playwright.sync_api import expect

from tests.support.auth_api import claims_of, new_address, ok, query_of
from tests.support.oauth_client import OAuthClient
from tests.web.journey import Assistant, connect_and_use, create_account, open_signed_in, press, sign_in
from tests.web.mocks import serving


def authorize_url(stack, redirect_uri, **metadata):
    return OAuthClient(stack, redirect_uri=redirect_uri).register(**metadata).authorize_url()


@pytest.fixture
def callback():
    with serving(lambda request: (200, "arrived", {})) as url:
        yield f"{url}/callback"


def test_the_official_client_signs_up_then_signs_in_and_keeps_its_todos(any_stack, browser):
    email = new_address()
    assert connect_and_use(any_stack.url, browser, email, mailbox=any_stack.mailbox) == ["Errand 1"]
    assert connect_and_use(any_stack.url, browser, email, sign_up=False) == ["Errand 1", "Errand 2"]


def test_two_people_each_see_only_their_own_todos(any_stack, new_page):
    people = {}
    for title in ("Ann's secret", "Bob's secret"):
        page, assistant = new_page(), Assistant(any_stack.url)

        def person(page=page):
            create_account(page, new_address(), mailbox=any_stack.mailbox)
            press(page, "Allow")

        assistant.connect(page, person)
        assistant.call("add_todo", title=title)
        people[title] = page, assistant

    for title, (page, assistant) in people.items():
        (other,) = people.keys() - {title}
        assert assistant.titles() == [title]
        text = assistant.call("show_todos").content[0].text
        assert title in text and other not in text
        page.goto(f"{any_stack.url}/app")
        expect(page.get_by_text(title)).to_be_visible()
        expect(page.get_by_text(other)).to_have_count(0)


def test_denying_tells_the_client_and_grants_nothing(any_stack, page, callback):
    open_signed_in(page, any_stack, new_address())
    page.goto(authorize_url(any_stack, callback, client_name="Nosy"))
    press(page, "Deny")
    page.wait_for_url(f"{callback}?*")
    answer = query_of(page.url)
    assert (answer["error"], answer["state"], answer.get("code")) == ("access_denied", "s t&ate", None)
    page.goto(f"{any_stack.url}/account")
    assert "Nosy" not in page.content()


def test_the_answer_reaches_an_https_client(any_stack, page):
    open_signed_in(page, any_stack, new_address())
    page.goto(authorize_url(any_stack, "https://assistant.example/callback"))
    expect(page.get_by_text("assistant.example")).to_be_visible()
    # Playwright's own routing does not see redirects. This holds the request before it leaves the browser.
    devtools, held = page.context.new_cdp_session(page), []

    def answer(paused):
        held.append(paused["request"])
        devtools.send("Fetch.fulfillRequest", {"requestId": paused["requestId"], "responseCode": 200, "body": "b2s="})

    devtools.on("Fetch.requestPaused", answer)
    devtools.send("Fetch.enable", {"patterns": [{"urlPattern": "https://*"}]})
    press(page, "Allow")
    page.wait_for_url("https://assistant.example/callback?*")
    assert query_of(held[0]["url"])["code"] and "Referer" not in held[0]["headers"]


@pytest.mark.parametrize("uri", ["cursor://anysphere.cursor-mcp/oauth/callback", "vscode://vscode.mcp/callback"])
def test_the_answer_reaches_an_app(any_stack, page, uri):
    client = OAuthClient(any_stack, redirect_uri=uri).register()
    open_signed_in(page, any_stack, new_address())
    page.goto(client.authorize_url())
    expect(page.get_by_text(uri.split("/callback")[0].removesuffix("/oauth"))).to_be_visible()
    with page.expect_request(lambda request: request.url.startswith(uri)) as opened:
        press(page, "Allow")
    assert ok(client.exchange(query_of(opened.value.url)["code"]))["access_token"]


def test_a_returning_user_is_asked_again_and_reaches_a_client_that_redirects_on(any_stack, new_page, callback):
    email = new_address()
    with serving(lambda request: (302, "", {"Location": callback})) as relay:
        url, first, second = authorize_url(any_stack, f"{relay}/callback"), new_page(), new_page()
        first.goto(url)
        create_account(first, email, mailbox=any_stack.mailbox)
        press(first, "Allow")
        first.wait_for_url(callback)
        second.goto(url)
        sign_in(second, email)
        press(second, "Allow")
        second.wait_for_url(callback)


def test_on_a_phone_the_account_is_in_sight_and_switching_it_connects_the_other(any_stack, new_page):
    erin, frank = f"a-rather-long-name-{new_address()}", new_address()
    page, assistant = new_page(viewport={"width": 320, "height": 480}), Assistant(any_stack.url)
    open_signed_in(page, any_stack, erin)

    def as_frank():
        expect(page.get_by_text(f"Continue as {erin}?")).to_be_in_viewport(ratio=1)
        expect(page.get_by_role("button", name="Use another account")).to_be_in_viewport(ratio=1)
        press(page, "Use another account")
        create_account(page, frank, mailbox=any_stack.mailbox)
        expect(page.get_by_text(f"Continue as {frank}?")).to_be_visible()
        press(page, "Allow")

    assistant.connect(page, lambda: press(page, "Allow"))
    assistant = Assistant(any_stack.url)
    assistant.connect(page, as_frank)
    assert claims_of({"access_token": assistant.token})["email"] == frank


def test_a_client_cannot_dress_up_its_name_or_its_address(any_stack, page):
    name = "<img src=x><b>ChatGPT</b>"
    open_signed_in(page, any_stack, new_address())
    page.goto(authorize_url(any_stack, "https://chаtgpt.example/cb", client_name=name))
    expect(page.get_by_role("heading")).to_have_text(f"Connect {name} to Duebook?")
    expect(page.locator(".notice strong")).to_have_text("xn--chtgpt-4nf.example")
