"""Invitations, members and their roles, on the account page."""

import re

import pytest
from playwright.sync_api import expect

from duebook.domain.workspace import member_handle
from tests.support.auth_api import new_address
from tests.web.journey import create_account, open_signed_in, press
from tests.web.sharing import LIST, invitation, members
from tests.web.visitor import sign_in_resumes_at, text_of


@pytest.fixture
def guest(new_visitor):
    return new_visitor().sign_in(new_address())


def field(page, name):
    """Its first value on the page."""
    return re.search(rf'name="{name}"(?: value|>\s*<option value)="([^"]+)"', page.text)[1]


def ids_on(account):
    return {name: field(account, name) for name in ("list_id", "member_id")}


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
    assert second.submit(link, display_name="Bob").status_code == second.submit(link).status_code == 303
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
    form = {"list_id": field(page, "list_id"), "member_id": member_handle(owner.id), "role": "viewer"}
    for action in ("invite", "remove", "role", "cancel-invitation"):
        assert "Only the owner" in text_of(guest.submit(f"/account/{action}", **form))
    assert guest.submit("/account/leave", **form).status_code == 303
    assert len(members(owner)) == 1


def test_removing_twice_does_not_hit_a_namesake(member, owner, new_visitor):
    for _ in range(2):
        new_visitor().sign_in(new_address()).submit(invitation(owner), display_name="Sam")
    first_sam = ids_on(member.get("/account"))
    assert member.submit("/account/remove", **first_sam).status_code == 303
    assert "no longer in the list" in text_of(member.submit("/account/remove", **first_sam)) and "Sam" in members(owner)


def test_whoever_opened_two_links_and_was_removed_cannot_come_back(member, owner, guest, new_visitor):
    used, kept, anothers = invitation(owner), invitation(owner), invitation(owner)
    guest.get(kept)
    guest.submit(used, display_name="Gus")
    member.submit("/account/remove", **ids_on(member.get("/account")))
    assert [guest.submit(link).status_code for link in (used, kept)] == [400, 400]
    assert new_visitor().sign_in(new_address()).submit(anothers, display_name="Cy").status_code == 400
    assert members(owner) == {"<b>Ann</b>": "owner"}


def test_roles_are_changed_links_cancelled_and_a_removal_ends_the_rest(any_stack, page, owner, guest):
    guest.submit(invitation(owner), display_name="Gus")
    to_cancel, for_an_editor = invitation(owner, "viewer"), invitation(owner)
    open_signed_in(page, any_stack, owner.email)
    page.goto(f"{any_stack.url}/account")
    press(page, "Make viewer")
    expect(page.get_by_role("button", name="Make editor")).to_be_visible()
    assert members(owner)["Gus"] == "viewer" and guest.get(for_an_editor).status_code == 400

    never_opened = invitation(owner)
    page.reload()
    links = page.get_by_role("listitem").filter(has_text="Unused link").filter(has_text="until")
    expect(links).to_have_count(2)
    links.filter(has_text="Can view").get_by_role("button", name="Cancel link").click()
    expect(links).to_contain_text(["Can edit"])
    expect(page.get_by_role("status")).to_contain_text("no longer works")
    assert guest.get(to_cancel).status_code == 400

    press(page, "Remove")
    expect(page.get_by_text("unused links end too")).to_be_visible()
    press(page, "Yes, remove")
    expect(page.get_by_role("status")).to_contain_text("no longer have access")
    assert guest.submit(never_opened).status_code == 400


def test_cancelling_a_link_that_was_just_used_does_not_claim_to_have_stopped_it(member, owner, guest):
    link = invitation(owner)
    form = {name: field(member.get("/account"), name) for name in ("list_id", "link_id")}
    guest.submit(link, display_name="Gus")
    page = text_of(member.submit_and_follow("/account/cancel-invitation", **form))
    assert "already used" in page and "Gus" in page


def test_no_link_demotes_and_one_that_promotes_asks(owner, guest):
    guest.submit(invitation(owner, "viewer"), display_name="Gus")
    for_viewers, for_editors = invitation(owner, "viewer"), invitation(owner)
    assert "Accept" in text_of(guest.get(for_editors)) and members(owner)["Gus"] == "viewer"
    guest.submit(for_editors)
    assert "Accept" not in text_of(guest.get(for_viewers))
    assert "You can see and change" in text_of(guest.submit_and_follow(for_viewers))
    assert members(owner)["Gus"] == "editor"


def test_the_page_asks_for_a_name_before_it_invites_and_the_tool_does_not(member, guest, assistant_of):
    assistant = assistant_of(member.email)
    from_the_tool = guest.get(invitation(assistant))
    assert "You are invited" in text_of(from_the_tool) and not re.search(r"Member \d", from_the_tool.text)

    question = member.submit_and_follow(
        "/account/invite", list_id=field(member.get("/account"), "list_id"), role="viewer"
    )
    assert "First, your name" in text_of(question) and "Choose another" in text_of(
        member.press(question, display_name="me")
    )
    assert member.get("/account").text.count("Cancel link") == 1
    shown = member.get(member.press(question, display_name="Ann").headers["location"])
    link = re.search(r'value="(http[^"]+/join/\w+)"', shown.text)[1]
    assert "Ann invites you to see the todos" in text_of(guest.get(link))


def test_a_new_link_survives_a_reload_until_it_is_used(member, owner, guest):
    shown = member.submit_and_follow("/account/invite", list_id=field(member.get("/account"), "list_id"), role="editor")
    assert member.get(shown.url).text == shown.text and member.get("/account").text.count("Cancel link") == 1
    guest.submit(re.search(r'value="(http[^"]+/join/\w+)"', shown.text)[1], display_name="Gus")
    assert "already used" in text_of(member.get(shown.url, follow_redirects=True))


def test_an_open_page_acts_on_its_list_whatever_it_is_called_by_then(member, owner, guest, assistant_of):
    list_id = field(member.get("/account"), "list_id")
    owner.call("save_list", list=LIST, name="Renamed")
    owner.call("add_todo", title="A secret", list=LIST)
    shown = member.submit_and_follow("/account/invite", list_id=list_id, role="viewer")
    guest.submit(re.search(r'value="(http[^"]+/join/\w+)"', shown.text)[1], display_name="Gus")
    assert [todo["title"] for todo in assistant_of(guest.email).call("list_todos").tasks] == ["Buy milk"]

    owner.call("delete_list", list="Renamed")
    assert "That list was not found" in text_of(member.submit("/account/invite", list_id=list_id, role="viewer"))
