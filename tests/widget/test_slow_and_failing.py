"""What shows while the server is slow, out of order or out of reach."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

from tests.widget.hosts import change, share, stored


def test_actions_show_before_the_server_has_them(fullscreen, user):
    user.call("add_todo", title="Milk")
    widget = fullscreen()
    widget.hold("request", "update_todos")
    widget.box("Milk").click()
    widget.add("Bread")
    expect(widget.titles).to_have_text(["Milk", "Bread"])
    expect(widget.toast).to_contain_text("Saving…")
    expect(widget.box("Milk")).to_be_checked()
    assert {title: todo["completed"] for title, todo in stored(user).items()} == {"Milk": False}
    widget.release()
    widget.until(
        lambda: {title: todo["completed"] for title, todo in stored(user).items()} == {"Milk": True, "Bread": False}
    )


def test_undo_works_before_the_write_is_answered(fullscreen, user):
    user.call("add_todo", title="Milk")
    widget = fullscreen()
    widget.hold("reply", "update_todos")
    widget.box("Milk").click()
    widget.undo()
    expect(widget.box("Milk")).not_to_be_checked()
    widget.release()
    widget.until(lambda: widget.sent("undo") and not stored(user)["Milk"]["completed"])


@pytest.mark.parametrize("read", ["show_todos", "sync_todos"])
def test_a_read_that_a_write_overtook_is_not_believed(chat, user, read):
    user.call("add_todo", title="Milk")
    card = chat()
    result = card.result()
    change(user, "Milk", priority="high")
    card.hold("reply", read)
    card.show(result)
    # The widget also reads when it gains the focus, so no count of its reads can be waited for: only what shows.
    card.stop_holding()
    card.box("Milk").click()
    expect(card.toast).to_contain_text("Completed")
    card.hold("request", "sync_todos")
    card.page.evaluate("host.held.splice(0).forEach(go => go())")
    card.add("Bread")
    expect(card.toast).to_contain_text("Added")
    expect(card.titles).to_have_text(["Milk", "Bread"])
    expect(card.box("Milk")).to_be_checked()


def test_a_late_reply_does_not_replace_the_view_opened_since(fullscreen, user):
    user.call("add_todos", todos=[{"title": "Milk", "list": "Groceries"}, {"title": "Gone"}])
    user.call("complete_todo", title="Gone")
    widget = fullscreen()
    widget.hold("reply", "show_todos")
    widget.button("Completed").click()
    widget.stop_holding()
    widget.go("Groceries")
    widget.release()
    widget.button("Select").click()
    assert widget.titles.all_text_contents() == ["Milk"]


def test_a_refused_tick_is_put_back(chat, user, ben):
    ben.call("add_todo", title="Milk", list="Shop")
    share(ben, user, "Shop")
    card = chat()
    card.hold("request", "sync_todos")
    card.show()
    card.until(lambda: card.page.evaluate("host.held.length"))
    ben.call("set_member", list="Shop", member="Ana", role="none")
    card.box("Milk").click()
    expect(card.refusals).to_contain_text("no longer shared")
    expect(card.box("Milk")).not_to_be_checked()
    card.release()
    expect(card.titles).to_have_count(0)


@pytest.mark.parametrize(("failure", "words"), [("Failed to fetch", "Keep this open"), ("HTTP 401", "signed out")])
def test_a_lost_connection_is_named_and_what_waited_is_then_sent(chat, user, failure, words):
    user.call("add_todo", title="Milk")
    card = chat().show()
    card.fail_with(failure)
    card.box("Milk").click()
    expect(card.banner).to_contain_text(words)
    expect(card.toast).to_contain_text("Not sent yet")
    user.call("add_todo", title="Bread")
    card.fail_with(None)
    card.button("Try again").click()
    expect(card.titles).to_have_text(["Milk", "Bread"])
    expect(card.banner).to_have_count(0)
    assert stored(user)["Milk"]["completed"]


@settings(max_examples=5)
@given(
    st.lists(
        st.tuples(st.sampled_from(["x", "Delete", "Control+z", "add"]), st.integers(0, 9)), min_size=4, max_size=12
    )
)
def test_whatever_is_done_while_the_server_waits_the_screen_ends_as_the_server_does(fullscreen, new_user, steps):
    user = new_user("UTC")
    todos = [{"title": "Trip", "subtasks": ["Visa", "Map"]}, {"title": "Bins", "repeat": "FREQ=DAILY"}]
    user.call("add_todos", todos=[*todos, *({"title": f"Plain {number}"} for number in range(12))])
    widget = fullscreen(user)
    widget.hold("reply", "add_todos")
    widget.add("First")
    widget.stop_holding()
    rows = widget.ui.locator("main .body")
    for number, (key, place) in enumerate(steps):
        if key == "add":
            widget.add(f"New {number}")
        else:
            rows.nth(place % rows.count()).press(key)
    widget.release()

    read_screen = "rows => rows.map(row => [row.dataset.id, row.parentNode.matches('.done')])"
    widget.until(
        lambda: (
            dict(rows.evaluate_all(read_screen))
            == {todo["id"]: todo["completed"] for todo in user.call("list_todos").tasks}
        )
    )
    widget.page.close()
