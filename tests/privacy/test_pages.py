"""The edges of sharing, on the account pages."""

import httpx
import pytest

from duebook.domain.file_formats import EXPORT_FILE_TYPES
from tests.support.calls import add, edit, invite, members_of, share, titles
from tests.web.test_sharing_pages import ids_on
from tests.web.visitor import text_of


def downloads(browser):
    """The export in each format, and the calendar feed."""
    exports = [browser.get("/account/export", params={"format": name}) for name in EXPORT_FILE_TYPES]
    return [each.raise_for_status().text for each in (*exports, browser.get(browser.calendar_link()))]


def test_whoever_joins_by_the_page_downloads_nothing_from_before(user, other, browser_of):
    edit(user, add(user, "Party", list="Home", due="tomorrow", notes="secret note"), clear=["notes"])
    edit(user, add(user, "secret gift", list="Home", due="tomorrow"), comment="secret comment", status="trashed")
    (ben := browser_of(other)).submit_and_follow(invite(user, "Home"))
    assert all("Party" in text and "secret" not in text for text in downloads(ben))
    assert "secret comment" in browser_of(user).get("/account/export").text


def test_a_deleted_list_leaves_a_members_downloads_for_good(user, other, browser_of):
    share(user, "Home", other)
    bins, ben = add(user, "Bins", list="Home", due="tomorrow"), browser_of(other)
    feed, link = ben.calendar_link(), invite(user, "Home")
    assert "Bins" in httpx.get(feed).text
    user.call("delete_list", list="Home")
    assert "Bins" not in ben.get("/account/export").text

    edit(user, bins, status="restored")
    assert "Bins" not in httpx.get(feed).raise_for_status().text and not any("Bins" in text for text in downloads(ben))
    assert ben.submit(link).status_code == 400


def test_a_removal_ends_downloads_and_links_and_cannot_be_undone(user, other, browser_of):
    share(user, "Home", other)
    ana, ben, second = browser_of(user), browser_of(other), invite(user, "Home")
    add(user, "Bins", list="Home", due="tomorrow")
    assert "unused links have ended" in text_of(ana.submit_and_follow("/account/remove", **ids_on(ana.get("/account"))))
    assert ben.submit(second).status_code == 400 and not any("Bins" in text for text in downloads(ben))
    assert "undo cannot revert that" in user.refused("undo") and titles(user) == ["Bins"]


def test_whoever_leaves_and_joins_again_sees_no_trash_from_between(user, other, browser_of):
    share(user, "Home", other)
    ben = browser_of(other)
    ben.submit_and_follow("/account/leave", list_id=ids_on(browser_of(user).get("/account"))["list_id"])
    edit(user, add(user, "secret", list="Home"), status="trashed")
    ben.submit_and_follow(invite(user, "Home"))
    export = ben.get("/account/export").text
    assert "Home" in export and "secret" not in export


@pytest.mark.parametrize("sure", ["", "yes"])
def test_the_form_that_undoes_an_import_reaches_none_from_before_joining(user, other, browser_of, sure):
    imported = user.call("import_todos", text="- [ ] secret\n- [ ] Party\n", list="Home")
    user.call("delete_todos", ids=["secret"])
    share(user, "Home", other)
    page = browser_of(other).submit("/account/import/undo", change=imported.data["change"], sure=sure)
    assert "was not found" in text_of(page) and "secret" not in page.text and titles(user) == ["Party"]


def test_undoing_an_import_from_before_sharing_tells_the_new_member_nothing_of_its_trash(user, other, browser_of):
    imported = user.call("import_todos", text="- [ ] secret\n- [ ] Party\n", list="Home")
    user.call("delete_todos", ids=["secret"])
    share(user, "Home", other)
    browser_of(user).submit_and_follow("/account/import/undo", change=imported.data["change"], sure="yes")
    assert titles(other, status="trashed") == ["Party"] and "secret" not in other.call("list_changes").text


def test_an_export_holds_the_copy_of_a_todo_that_was_moved_away(user, other, browser_of):
    share(user, "Home", other)
    edit(user, trip := add(user, "Trip", list="Home"), comment="Window seat")
    edit(other, trip, list="Inbox", comment="secret")
    export = browser_of(user).get("/account/export").text
    assert "Trip" in export and "Window seat" in export and "secret" not in export


def test_a_name_given_on_joining_cannot_pose(user, new_user, browser_of):
    guest, link = browser_of(new_user()), invite(user, "Home")
    assert "Choose another display name" in text_of(guest.submit(link, display_name="Ana (the user)"))
    guest.submit_and_follow(link, display_name="Ana")
    assert [member["name"] for member in members_of(user, "Home")] == ["Ana", "Ana (2)"]
    assert "Ana (2)" in text_of(browser_of(user).get("/account"))
