"""What is done with a todo in the trash: one from before a member joined stays hidden, and nobody loses theirs."""

from tests.support.calls import add, edit, get, share, titles, undo
from tests.tools.test_privacy import all_rows


def test_restoring_it_to_a_private_list_tells_the_member_nothing(user, other):
    edit(user, gift := add(user, "secret", list="Home"), status="trashed")
    share(user, "Home", other)
    edit(user, gift, status="restored", list="Inbox")
    assert titles(user) == ["secret"] and "secret" not in all_rows(other)


def test_notes_that_are_erased_while_restoring_it_stay_hidden(user, other):
    edit(user, gift := add(user, "Gift", notes="secret", list="Home"), status="trashed")
    share(user, "Home", other)
    edit(user, gift, status="restored", clear=["notes"])
    assert titles(other) == ["Gift"] and "secret" not in all_rows(other)


def test_taking_back_a_comment_on_it_tells_the_member_nothing(user, other):
    commented = edit(user, gift := add(user, "secret", list="Home"), comment="secret comment")
    edit(user, gift, status="trashed")
    share(user, "Home", other)
    undo(user, commented)
    assert "secret" not in all_rows(other)


def test_undoing_its_move_into_the_list_tells_the_member_nothing(user, other):
    moved = edit(user, gift := add(user, "secret"), list="Home")
    edit(user, gift, status="trashed")
    share(user, "Home", other)
    undo(user, moved)
    assert get(user, gift)["list"] == "Inbox" and "secret" not in all_rows(other)


def test_an_author_keeps_a_todo_that_an_editor_restores_to_a_private_list(user, other):
    share(user, "Home", other)
    edit(other, trip := add(user, "Trip", list="Home"), status="trashed")
    edit(other, trip, status="restored", list="Inbox")
    assert titles(user, status="trashed") == ["Trip"]
