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
    card.until(lambda: stored(user)["Milk"]["completed"])


KEYS = ["x", "Delete", "Control+z", "Alt+ArrowUp", "Alt+ArrowDown"]
BY_PARTNER = [{"status": "completed"}, {"status": "trashed"}, {"after": "top"}, {"list": "Inbox"}, {"section": "New"}]
STEP = st.tuples(st.sampled_from([*KEYS, *BY_PARTNER, "add", "cut", "reconnect"]), st.integers(0, 9))


@pytest.mark.slow
@settings(max_examples=5)
@given(st.lists(STEP, min_size=8, max_size=20))
def test_whatever_two_people_do_on_a_bad_line_the_screen_ends_as_the_server_does(fullscreen, new_user, steps):
    user, partner = new_user("UTC"), new_user("UTC")
    todos = [{"title": "Trip", "subtasks": ["Visa", "Map"]}, {"title": "Bins", "repeat": "FREQ=DAILY"}]
    todos += [{"title": f"Plain {number}", "section": "Later" if number > 3 else None} for number in range(12)]
    user.call("add_todos", todos=[todo | {"list": "Home"} for todo in todos])
    share(user, partner, "Home")
    widget = fullscreen(user, list="Home")
    rows = widget.ui.locator("main .body")

    def on_server():
        return partner.call("list_todos", list="Home", sort="plan", status="open").tasks

    for number, (step, place) in enumerate([*steps, ("reconnect", 0)]):
        if step in BY_PARTNER:
            open_todos = on_server()
            partner.call("update_todos", changes=[{"id": open_todos[place % len(open_todos)]["id"], **step}])
        elif step in KEYS:
            rows.nth(place % min(rows.count(), 5)).press(step)
        elif step == "add":
            widget.add(f"New {number}")
        else:
            widget.fail_with("Failed to fetch" if step == "cut" else None)

    read_screen = "rows => rows.filter(row => !row.parentNode.matches('.done')).map(row => row.dataset.id)"
    widget.until(lambda: not widget.banner.count() and rows.evaluate_all(read_screen) == [t["id"] for t in on_server()])
    widget.page.close()
