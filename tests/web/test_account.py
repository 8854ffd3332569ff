"""The account page and invitations."""

import re

import psycopg
import pytest
from playwright.sync_api import expect

from tests.support.auth_api import new_address, ok
from tests.tools.helpers import members_of
from tests.web.journey import create_account, open_signed_in, press, type_code
from tests.web.visitor import sign_in_resumes_at, text_of

LIST = '<img src=x> "Family"  & co'


@pytest.fixture
def assistant_of(any_stack, assistant_with):
    return lambda email: assistant_with(any_stack.token(email))


@pytest.fixture
def owner(member, assistant_of):
    """The assistant of `member`, who has one todo in LIST."""
    assistant = assistant_of(member.email)
    assistant.call("update_settings", display_name="<b>Ann</b>")
    assistant.call("add_todo", title="Buy milk", list=LIST)
    return assistant


def invitation(owner, role="editor"):
    return owner.call("share_list", list=LIST, role=role).data["link"]


def members(owner):
    listed = members_of(owner, LIST)
    return {member["name"]: member["role"] for member in listed}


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


def test_a_newcomer_signs_up_joins_and_is_removed(any_stack, new_page, owner, assistant_of):
    host, guest, email = new_page(), new_page(), new_address()
    open_signed_in(host, any_stack, owner.email)
    host.goto(f"{any_stack.url}/account")
    host.get_by_label("They can").select_option("viewer")
    press(host, "Make invitation link")
    link = host.get_by_label("Invitation link").input_value()

    referers = []
    guest.on("request", lambda request: referers.append(request.headers.get("referer")))
    guest.goto(link)
    create_account(guest, email, mailbox=any_stack.mailbox)
    expect(guest.get_by_role("heading")).to_have_text(f"Join “{LIST}”?")
    expect(guest.get_by_text("<b>Ann</b>")).to_be_visible()
    guest.get_by_label("Your name").fill("Bob")
    press(guest, "Accept")
    expect(guest.get_by_role("heading")).to_have_text(f"You are in “{LIST}”")
    assert members(owner) == {"<b>Ann</b>": "owner", "Bob": "viewer"} and not any(referers)

    host.goto(f"{any_stack.url}/account")
    press(host, "Remove")
    press(host, "Yes, remove")
    expect(host.get_by_role("status")).to_contain_text("no longer have access")
    assert assistant_of(email).call("list_todos").tasks == []


def test_opening_an_invitation_changes_nothing_and_accepting_spends_it(owner, new_visitor):
    link, first, second = invitation(owner), new_visitor().sign_in(new_address()), new_visitor().sign_in(new_address())
    assert first.get(link).status_code == second.get(link).status_code == 200
    assert first.submit(link, display_name="me").status_code == 400
    assert len(members(owner)) == 1
    assert second.submit(link, display_name="Bob").status_code == second.submit(link).status_code == 200
    for too_late in (first.get(link), first.submit(link)):
        assert too_late.status_code == 400 and "Family" not in too_late.text
    assert members(owner) == {"<b>Ann</b>": "owner", "Bob": "editor"}


def test_an_invitation_is_never_put_in_an_email(any_stack, owner, visitor):
    link, email = invitation(owner), new_address()
    path = sign_in_resumes_at(visitor.get(link))
    visitor.submit("/sign-in/link", email=email, next=path)
    emailed = any_stack.mailbox.link_for(email)
    assert link.rpartition("/")[2] not in emailed
    password_page = visitor.get(visitor.press(visitor.get(emailed)).headers["location"])
    assert visitor.press(password_page, password="a first password").headers["location"] == path


def test_the_owner_is_told_to_pass_the_link_on_and_can_switch_account(member, owner):
    link = invitation(owner)
    assert "your own list" in text_of(member.get(link))
    assert link.endswith(sign_in_resumes_at(member.submit(link, action="switch")))


def test_a_member_can_leave_but_not_invite_or_remove(owner, new_visitor):
    guest = new_visitor().sign_in(new_address())
    guest.submit(invitation(owner), display_name="Bob")
    page = guest.get("/account")
    assert LIST.replace("  ", " ") in text_of(page) and owner.email not in page.text and "<img src=x" not in page.text
    assert guest.submit("/account/invite", list=LIST, role="editor").status_code == 400
    assert guest.submit("/account/remove", list=LIST, member_id=owner.id).status_code == 400
    assert guest.submit("/account/leave", list=LIST).status_code == 303
    assert len(members(owner)) == 1


def test_removing_twice_does_not_hit_a_namesake(member, owner, new_visitor):
    for _ in range(2):
        new_visitor().sign_in(new_address()).submit(invitation(owner), display_name="Sam")
    first_sam = re.search(r'name="member_id" value="([^"]+)"', member.get("/account").text)[1]
    statuses = [member.submit("/account/remove", list=LIST, member_id=first_sam).status_code for _ in range(2)]
    assert statuses == [303, 400] and "Sam" in members(owner)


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
