"""The link and the code in an email, on the device that asked for it and on another."""

from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from duebook.web.sign_in_flow import is_address
from tests.support.auth_api import new_address, ok, query_of
from tests.web.journey import PASSWORD, Assistant, ask_for_account, choose_password, press, type_code
from tests.web.visitor import sign_in_resumes_at, text_of

FORMS = ["/sign-up", "/sign-in/link", "/forgot-password"]
NEXT = "/account?" + "from=a%20long%2Faddress&" * 100


def leads_to(response):
    return response.headers["location"].partition("?")[0]


@pytest.mark.parametrize("way_on", ["password", "new code"])
def test_a_newcomer_connects_on_a_desktop_confirms_on_a_phone_and_sees_the_todo(any_stack, new_page, way_on):
    desktop, phone = new_page(), new_page(viewport={"width": 360, "height": 640})
    assistant, email, mailbox = Assistant(any_stack.url, "Claude"), new_address(), any_stack.mailbox

    def person():
        ask_for_account(desktop, email)
        phone.goto(mailbox.link_for(email))
        expect(phone.get_by_text(email)).to_be_in_viewport()
        press(phone, "Sign in")
        choose_password(phone)
        expect(phone.get_by_text("If you started on another device")).to_be_visible()

        desktop.reload()
        expect(desktop.get_by_role("heading")).to_have_text("Check your email")
        assert not mailbox.unread(email)
        if way_on == "password":
            desktop.get_by_text("Opened the link on another device?").click()
            desktop.get_by_label("Password").fill(PASSWORD)
            press(desktop, "Sign in")
        else:
            with desktop.expect_navigation():
                press(desktop, "Send a new code")
            type_code(desktop, mailbox.next_for(email).code)
        expect(desktop.get_by_role("heading")).to_have_text("Connect Claude to Duebook?")
        expect(desktop.get_by_text(email).first).to_be_visible()
        press(desktop, "Allow")

    assistant.connect(desktop, person)
    assistant.call("add_todo", title="Water the ferns", due="today")
    desktop.goto(f"{any_stack.url}/app")
    phone.get_by_role("link", name="Open your todos").click()
    for device in (desktop, phone):
        expect(device.get_by_text("Water the ferns")).to_be_visible()


@pytest.mark.parametrize("form", FORMS)
def test_a_link_names_the_account_and_signs_in_only_the_browser_that_opens_it(
    any_stack, visitor, new_visitor, address, form
):
    waiting, phone = visitor.submit_and_follow(form, email=address, next="/account"), new_visitor()
    question = phone.get(any_stack.mailbox.link_for(address))
    assert f"signs this browser in as {address}" in text_of(question) and phone.get("/account").status_code == 303
    assert leads_to(phone.press(question)) == ("/new-password" if form == "/forgot-password" else "/signed-in")
    assert address in text_of(phone.get("/account"))
    assert "Check your email" in text_of(visitor.get(waiting.url)) and visitor.get("/account").status_code == 303


@pytest.mark.parametrize("form", FORMS)
def test_the_code_carries_on_where_the_person_was(any_stack, visitor, address, form):
    waiting = visitor.submit_and_follow(form, email=address.upper(), next=NEXT)
    code = any_stack.mailbox.next_for(address).code
    in_groups_and_full_width = f" {code[:4]} " + "".join(chr(ord(digit) + 0xFEE0) for digit in code[4:])
    location = visitor.press(waiting, code=in_groups_and_full_width).headers["location"]
    assert location == (f"/new-password?{urlencode({'next': NEXT})}" if form == "/forgot-password" else NEXT)


def test_a_link_in_the_same_browser_carries_on_too(visitor, address):
    for _ in range(3):
        sent = visitor.submit("/sign-in/link", email=new_address(), next=NEXT, timezone="America/Argentina/Salta")
    assert all(len(cookie.partition(";")[0]) < 4096 for cookie in sent.headers.get_list("set-cookie"))
    visitor.submit("/sign-in/link", email=address, next=NEXT)
    assert visitor.open_mail(address).headers["location"] == NEXT


def test_after_a_dead_link_a_second_reset_leads_on_once_the_password_is_saved(any_stack, visitor, address):
    visitor.submit("/forgot-password", email=address, next="/join/somewhere")
    dead = any_stack.mailbox.link_for(address)
    visitor.submit("/forgot-password", email=address, next="/join/somewhere")
    any_stack.mailbox.link_for(address)
    refused = visitor.press(visitor.get(dead))
    assert "expired or was already used" in text_of(visitor.get(refused.headers["location"]))

    visitor.submit("/forgot-password", email=address, next=sign_in_resumes_at(refused))
    form = visitor.get(visitor.open_mail(address).headers["location"])
    assert visitor.press(form, password="a brand new one").headers["location"] == "/join/somewhere"


@pytest.mark.parametrize("second_form", FORMS)
def test_the_password_is_asked_for_after_confirmation_and_voids_a_strangers(
    any_stack, auth, visitor, new_visitor, second_form
):
    email = new_address()
    ok(auth.post("/signup", json={"email": email, "password": "a stranger's password"}))
    assert 'type="password"' not in visitor.get("/sign-up").text
    visitor.submit("/sign-up", email=email)
    for _ in range(2):
        any_stack.mailbox.next_for(email)
    waiting = visitor.submit_and_follow(second_form, email=email)
    form = visitor.get(visitor.press(waiting, code=any_stack.mailbox.next_for(email).code).headers["location"])
    assert new_visitor().submit("/sign-in", email=email, password="a stranger's password").status_code == 400
    assert visitor.press(form, password=PASSWORD).status_code == 303
    assert new_visitor().submit("/sign-in", email=email, password=PASSWORD).status_code == 303


def test_signing_up_again_signs_in_and_leaves_the_password_alone(visitor, new_visitor, address):
    visitor.submit("/sign-up", email=address)
    assert visitor.open_mail(address).headers["location"] == "/app"
    assert new_visitor().submit("/sign-in", email=address, password=PASSWORD).status_code == 303


def test_a_link_that_names_another_account_than_its_own_signs_nobody_in(any_stack, visitor):
    own, claimed = new_address(), new_address()
    link = "/auth/confirm?" + urlencode(query_of(any_stack.sign_in_link(own)) | {"email": claimed})
    refused = visitor.press(visitor.get(link))
    assert "another address" in text_of(visitor.get(refused.headers["location"]))
    assert visitor.get("/account").status_code == 303


def test_a_link_that_names_no_account_asks_which(any_stack, visitor, new_visitor, address):
    visitor.submit("/forgot-password", email=address)
    phone, secret = new_visitor(), query_of(any_stack.mailbox.link_for(address))["token_hash"]
    question = phone.get(f"/auth/confirm?type=recovery&token_hash={secret}")
    assert "valid email" in text_of(phone.press(question, email=""))
    assert leads_to(phone.press(question, email=address.upper())) == "/new-password"


def test_a_link_is_spent_by_its_button_not_by_opening_it(any_stack, new_visitor):
    link, scanner, owner = any_stack.sign_in_link(new_address()), new_visitor(), new_visitor()
    assert scanner.get(link).status_code == 200 and scanner.get("/account").status_code == 303
    assert owner.submit(link).headers["location"] == "/app"
    assert sign_in_resumes_at(scanner.submit(link))


def test_a_spent_link_offers_a_signed_in_browser_the_way_on(any_stack, visitor, new_visitor):
    link, way_on = any_stack.sign_in_link(new_address()), '<a href="/app">Carry on</a>'
    visitor.submit(link)
    assert way_on in visitor.get(visitor.submit(link).headers["location"]).text
    assert way_on not in new_visitor().get("/sign-in").text


def test_guessing_a_code_is_stopped_and_leaves_the_link_working(any_stack, visitor, new_visitor, address):
    waiting = visitor.submit_and_follow("/forgot-password", email=address)
    mail = any_stack.mailbox.next_for(address)
    assert "only digits" in text_of(visitor.press(waiting, code="a word"))
    guess = {"email": address, "form": "/forgot-password", "code": "000000"}
    guesses = [new_visitor().submit("/check-email", **guess) for _ in range(10)]
    assert all("That code is wrong" in text_of(each) for each in guesses)
    assert visitor.press(waiting, code=mail.code).status_code == 429
    assert leads_to(visitor.press(visitor.get(mail.link))) == "/new-password"


@pytest.mark.parametrize("form", [*FORMS, "/sign-in"])
def test_an_address_that_no_mail_server_takes_is_named_as_the_mistake(visitor, form):
    for email in ("a..b@example.com", ".a@example.com", "a.@example.com", "a@example..com", "a@-b.com", "a\0@b.c", "a"):
        response = visitor.submit(form, email=email, password=PASSWORD)
        assert response.status_code == 400 and "valid email" in text_of(response), email


@given(st.emails().filter(lambda email: len(email.partition("@")[0]) <= 64))
def test_every_ordinary_address_is_taken(email):
    assert is_address(email) or ".." in email or email.startswith(".") or ".@" in email


def test_going_back_to_the_first_password_warns_before_an_assistant_is_cut_off(visitor, assistant_of):
    visitor.submit("/sign-up", email=(email := new_address()), next="/account")
    first = visitor.get(visitor.open_mail(email).headers["location"])
    visitor.press(first, password=PASSWORD)
    assistant, warning = assistant_of(email), "your assistants will have to sign in again"
    assert warning in text_of(visitor.get(first.url, follow_redirects=True))

    asked = visitor.get(visitor.press(first, password="a brand new one").headers["location"])  # from a kept page
    assert (
        "Nothing was saved" in text_of(asked) and warning in text_of(asked) and 'href="/account">Not now' in asked.text
    )
    assert assistant.post("tools/list").status_code == 200
    assert visitor.press(asked, password="a brand new one").headers["location"] == "/account"


@pytest.mark.parametrize("form", FORMS)
def test_a_new_code_that_is_refused_leaves_the_field_for_the_last_one(any_stack, visitor, form):
    email = visitor.sign_in(new_address()).email
    for _ in range(6):
        waiting = visitor.submit_and_follow(form, email=email, resend="yes")
    assert "Too many attempts" in text_of(waiting) and "on their way" not in text_of(waiting)
    assert visitor.press(waiting, code=any_stack.mailbox.unread(email)[-1].code).status_code == 303
