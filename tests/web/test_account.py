"""The account page and invitations."""

import psycopg
from playwright.sync_api import expect

from tests.support.auth_api import new_address, ok
from tests.web.journey import open_signed_in, press, type_code
from tests.web.sharing import invitation, members
from tests.web.visitor import text_of


def test_name_and_zone_are_saved(any_stack, page, owner):
    open_signed_in(page, any_stack, owner.email)
    page.goto(f"{any_stack.url}/account")
    page.get_by_label("Display name").fill("Zoë")
    page.get_by_label("Time zone").select_option("America/New York")
    press(page, "Save")
    expect(page.get_by_role("status")).to_have_text("Saved.")
    assert members(owner) == {"Zoë": "owner"}
    assert owner.call("list_todos").data["timezone"] == "America/New_York"


def test_a_password_is_set_without_typing_the_address(any_stack, page):
    email = new_address()
    open_signed_in(page, any_stack, email)
    page.goto(f"{any_stack.url}/account")
    press(page, "Email me a link")
    type_code(page, any_stack.mailbox.next_for(email).code)
    page.get_by_label("New password").fill("a brand new one")
    press(page, "Save password")
    expect(page).to_have_url(f"{any_stack.url}/account")


def test_a_refused_setting_keeps_what_was_typed_and_stores_nothing(member, owner):
    response = member.submit("/account/profile", display_name="Zoë", timezone="Mars/Olympus")
    assert response.status_code == 400 and "time zone" in text_of(response) and 'value="Zoë"' in response.text
    assert members(owner) == {"<b>Ann</b>": "owner"}


def test_an_assistant_is_listed_by_name_and_disconnected_by_its_button(any_stack, auth, member, page):
    auth.connect(ok(auth.register(client_name="<i>Claude</i>")), member.tokens)
    open_signed_in(page, any_stack, member.email)
    page.goto(f"{any_stack.url}/account")
    expect(page.locator("#assistants")).to_contain_text("<i>Claude</i>")
    press(page, "Disconnect")
    expect(page.locator("#assistants")).to_contain_text("None yet")


def test_deleting_needs_the_word_then_removes_the_user_and_hands_on_shared_lists(
    any_stack, member, owner, new_visitor, assistant_of
):
    heir = new_visitor().sign_in(new_address())
    heir.submit(invitation(owner), display_name="Bob")
    assert member.submit("/account/delete", confirmation="yes").status_code == 400
    owner.call("add_todo", title=f"Private to {owner.id}")

    assert "have been deleted" in text_of(
        member.get(member.submit("/account/delete", confirmation=" Delete").headers["location"])
    )
    assert members(assistant_of(heir.email)) == {"Bob": "owner"}
    with psycopg.connect(any_stack.admin_url) as database:
        assert not database.execute("select from auth.users where id = %s", [owner.id]).rowcount
        assert not database.execute("select from duebook.todos where title = %s", [f"Private to {owner.id}"]).rowcount


def test_the_calendar_import_and_export_controls_lead_somewhere(any_stack, page, owner):
    open_signed_in(page, any_stack, owner.email)
    page.goto(account := f"{any_stack.url}/account")
    with page.expect_download() as download:
        press(page, "Download")
    assert "Buy milk" in download.value.path().read_text()
    page.get_by_role("link", name="Import a file").click()
    expect(page.locator("input[type=file]")).to_be_attached()

    page.goto(account)
    with page.expect_navigation():
        press(page, "Get calendar link")
    page.goto(account)
    press(page, "Turn off")
    press(page, "Yes, turn off")
    expect(page.get_by_role("button", name="Get calendar link")).to_be_visible()
