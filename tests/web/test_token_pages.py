"""Making, seeing and revoking personal tokens on /account."""

import re

import psycopg
from playwright.sync_api import expect

from tests.support.auth_api import new_address
from tests.web.journey import PASSWORD, open_signed_in, press
from tests.web.sharing import LIST
from tests.web.visitor import text_of

CHOICES = {"name": "Cron", "access": "write", "list_id": "all", "days": "never"}


def new_token(member, **choices):
    return re.search(r"duebook_pat_\w+", member.submit_and_follow("/account/tokens", **CHOICES | choices).text)[0]


def status_of(auth, stack, token, tool="list_todos", **arguments):
    return auth.post(
        f"{stack.url}/api/{tool}", json=arguments, headers={"Authorization": f"Bearer {token}"}
    ).status_code


def test_a_token_is_made_shown_once_used_and_revoked(any_stack, auth, page, assistant_of):
    open_signed_in(page, any_stack, email := new_address())
    assistant_of(email).call("save_list", list="Shop")
    page.goto(f"{any_stack.url}/account")
    page.get_by_role("link", name="Make a token").click()
    page.get_by_label("Name").fill("<b>Status bar</b>")
    page.get_by_label("It can").select_option(label="Only read todos")
    page.get_by_label("In", exact=True).select_option(label="Only Shop")
    page.get_by_label("It expires").select_option(label="In 30 days")
    press(page, "Make token")
    token = page.get_by_label("Token").input_value()
    assert token not in page.url and status_of(auth, any_stack, token) == 200
    assert status_of(auth, any_stack, token, "add_todo", title="A") == 403
    page.reload()
    expect(page.get_by_role("status")).to_contain_text("shown only once")
    expect(page.locator("#tokens li")).to_contain_text(
        re.compile(r"<b>Status bar</b>\s+Reads\s+only “Shop”\s+until .+Last used", re.S)
    )
    press(page, "Revoke")
    press(page, "Yes, revoke")
    expect(page.get_by_role("status")).to_contain_text("no longer works")
    assert status_of(auth, any_stack, token) == 401


def test_a_bad_choice_makes_no_token_and_keeps_the_name(member):
    for wrong in ({"access": ""}, {"days": "-1"}, {"list_id": ""}, {"list_id": "gone"}, {"list_id": "a\0"}):
        response = member.submit("/account/tokens", **CHOICES | wrong)
        assert response.status_code == 400 and 'value="Cron"' in response.text, wrong
    assert member.submit("/account/tokens", **CHOICES | {"name": "x" * 101}).status_code == 400
    assert "Revoke" not in text_of(member.get("/account"))


def test_the_page_says_why_a_token_no_longer_works_and_nobody_else_revokes_one(any_stack, member, owner, new_visitor):
    (list_id,) = (
        each["id"] for each in owner.call("list_lists", app=True).meta["duebook"]["lists"] if each["name"] == LIST
    )
    new_token(member, list_id=list_id)
    new_token(member, days="7")
    owner.call("delete_list", list=LIST)
    with psycopg.connect(any_stack.admin_url) as database:
        ended = """update duebook.personal_tokens set expires_at = now()
            where user_id = %s and expires_at is not null returning id"""
        (token_id,) = database.execute(ended, [owner.id]).fetchone()
    new_visitor().sign_in(new_address()).submit("/account/tokens/revoke", id=str(token_id))
    assert all(words in text_of(member.get("/account")) for words in ("Expired", "its list was deleted", "Never used"))


def test_signing_in_keeps_the_tokens_and_a_new_password_ends_them_after_a_warning(
    any_stack, auth, address, new_visitor
):
    member = new_visitor()
    assert member.submit("/sign-in", email=address, password=PASSWORD).status_code == 303
    token = new_token(member)
    assert new_visitor().submit("/sign-in", email=address, password=PASSWORD).status_code == 303
    member.submit("/account/sign-out")
    member.sign_in(address)
    assert member.submit("/first-password", password="another long password").headers["location"] == "/new-password"
    assert "ends your personal tokens, so whatever uses them will need new ones: “Cron”." in text_of(
        member.get("/new-password")
    )
    assert status_of(auth, any_stack, token) == 200
    assert member.submit("/new-password", password="another long password").status_code == 303
    assert status_of(auth, any_stack, token) == 401
