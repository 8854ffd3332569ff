"""A todo's fields, going in and coming out."""

import pytest

from tests.support.calls import add, edit, edit_refused, find, get, list_names, titles

EVERY_FIELD = {
    "title": "Renew the passport",
    "list": "Errands",
    "due": "2031-03-14T09:00",
    "deadline": "2031-03-20",
    "start": "2031-03-01",
    "priority": "high",
    "tags": ["town", "papers"],
    "notes": "Bring photos\nand the old one",
    "repeat": "FREQ=YEARLY;INTERVAL=10",
    "repeat_from": "completion",
    "remind": 30,
    "minutes": 45,
}


def test_a_bare_todo_has_four_fields(user):
    reply = user.call("add_todo", title="Buy milk")
    (todo,) = reply.tasks
    assert todo == {"id": todo["id"], "title": "Buy milk", "completed": False, "list": "Inbox"}
    assert len(todo["id"]) <= 10
    assert reply.data["total"] == 1
    assert find(user) == [todo]


def test_fields_come_out_as_they_went_in(user):
    (added,) = user.call("add_todo", **EVERY_FIELD, assignee="me").tasks
    assert added == {**EVERY_FIELD, "id": added["id"], "completed": False, "assignee": "Ana"}
    assert find(user) == [added]


def test_every_field_can_be_set_by_a_change(user):
    fields = dict(EVERY_FIELD)
    todo = add(user, "Old")
    (changed,) = edit(user, todo, add_tags=fields.pop("tags"), **fields).tasks
    assert changed == {**EVERY_FIELD, "id": todo, "completed": False} == get(user, todo)


def test_the_text_is_complete_without_the_data(user):
    todo = add(user, **EVERY_FIELD, assignee="me")
    text = user.call("list_todos").text
    (line,) = [line for line in text.splitlines() if todo in line]
    facts = ["Renew the passport", "Errands", "2031-03-14T09:00", "2031-03-20", "2031-03-01", "high", "town", "papers"]
    for fact in [*facts, "Bring photos", "and the old one", "every 10 years", "30", "45", "Ana"]:
        assert fact in line
    assert "2027-01-02" in text and "{" not in text


@pytest.mark.parametrize("field", [name for name in EVERY_FIELD if name not in ("title", "list")] + ["assignee"])
def test_clear_erases_that_field_only(user, field):
    todo = add(user, **EVERY_FIELD, assignee="me")
    gone = {field, "repeat_from"} if field == "repeat" else {field}
    expected = {name: value for name, value in get(user, todo).items() if name not in gone}
    assert edit(user, todo, clear=[field]).tasks == [expected] == find(user)


def test_what_cannot_be_cleared_or_is_also_set_is_refused(user):
    todo = add(user, "Milk", due="today")
    assert "due" in edit_refused(user, todo, clear=["title"])
    assert "due" in edit_refused(user, todo, clear=["due"], due="tomorrow")


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\x0b", "\x85", "\u2028"])
def test_titles_and_names_are_one_trimmed_line(user, line_break):
    text = f"  a{line_break}b "
    user.call("update_settings", display_name=text)
    (todo,) = user.call("add_todo", title=text, list=text, tags=[text], assignee="me").tasks
    assert [todo["title"], todo["list"], *todo["tags"], todo["assignee"]] == ["a b"] * 4


def test_lists_match_without_case_and_accents_and_a_new_one_is_announced(user):
    assert "New list" in user.call("add_todo", title="One", list="Café").text
    again = user.call("add_todo", title="Two", list="CAFE")
    assert again.tasks[0]["list"] == "Café" and "New list" not in again.text
    assert user.call("add_todo", title="Three", list="inbox").tasks[0]["list"] == "Inbox"
    assert list_names(user) == ["Inbox", "Café"]


def test_tags_match_like_list_names(user):
    todo = add(user, "Trip", tags=["Été", "ete", "sun"])
    assert titles(user, tags=["ETE"]) == ["Trip"]
    assert edit(user, todo, add_tags=["SUN", "sea"], remove_tags=["ÉTE"]).tasks[0]["tags"] == ["sun", "sea"]
    assert titles(user, tags=["ete"]) == []


@pytest.mark.parametrize("priority", [1, "1", 4, "urgent"])
def test_a_priority_is_one_of_three_words(user, priority):
    assert "high, medium, low" in user.refused("add_todo", title="Milk", priority=priority)


def test_long_notes_are_cut_unless_asked_for_by_id(user):
    notes = "0123456789" * 30
    (added,) = user.call("add_todo", title="Read", notes=notes).tasks
    assert (added["notes"], added["more_notes"]) == (notes[:200], True)
    assert find(user) == [added]
    whole = user.call("list_todos", ids=[added["id"]])
    assert whole.tasks[0]["notes"] == notes and notes in whole.text and "more_notes" not in whole.tasks[0]
    assert "more_notes" not in user.call("add_todo", title="Short", notes=notes[:200]).tasks[0]


def test_writing_the_cut_form_back_changes_nothing(user):
    notes = "word " * 100
    (added,) = user.call("add_todo", title="Read", notes=notes).tasks
    assert "change" not in edit(user, added["id"], notes=added["notes"]).data
    assert get(user, added["id"])["notes"] == notes


def test_append_notes_adds_a_line_each_time(user):
    todo = add(user, "Read")
    edit(user, todo, append_notes="again")
    assert edit(user, todo, append_notes="again").tasks[0]["notes"] == "again\nagain"


def test_completed_and_trashed_todos_say_so(user):
    todo = add(user, "Milk")
    (done,) = user.call("complete_todo", id=todo).tasks
    assert (done["completed"], done["completed_on"]) == (True, "2027-01-02")
    assert user.call("delete_todos", ids=[todo]).tasks == [{**done, "trashed": True}]


def test_the_default_display_name_is_not_from_the_email_address(new_user):
    user = new_user()
    name = user.call("add_todo", title="Milk", assignee="me").tasks[0]["assignee"]
    assert name.lower() not in user.email and user.email.split("@")[0] not in name
