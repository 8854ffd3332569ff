"""A list's own order."""

from tests.support.calls import add, add_many, edit, titles


def test_a_new_todo_goes_last_though_others_were_placed_from_app(user):
    add_many(user, [{"title": title} for title in "abc"])
    edit(user, "a", after="c"), edit(user, "c", after="top")
    add(user, "d")
    assert titles(user, sort="plan") == [
        todo["title"] for todo in user.call("show_todos", list="Inbox", sort="plan").tasks
    ]
    assert titles(user, sort="plan") == ["c", "b", "a", "d"]
