"""A call that does less, or other, than a person would assume says so."""

import pytest

from tests.support.calls import add, edit, edit_refused, get, pages, share, titles


@pytest.mark.parametrize("in_order", [list, lambda changes: changes[::-1]])
def test_a_change_that_names_a_todo_wins_over_a_filter(user, in_order):
    def change(*changes):
        user.call("update_todos", changes=in_order(list(changes)))

    milk, eggs = (add(user, title, due="today", tags=["shop"]) for title in ("Milk", "Eggs"))
    change(
        {"where": {"list": "Inbox"}, "shift_days": 2, "priority": "low", "minutes": 5, "remove_tags": ["shop"]},
        {"find": "milk", "due": "tomorrow", "priority": "high", "add_tags": ["shop"]},
    )
    assert [get(user, milk).get(name) for name in ("due", "priority", "minutes", "tags")] == [
        "2027-01-03",
        "high",
        5,
        ["shop"],
    ]
    assert [get(user, eggs).get(name) for name in ("due", "priority", "tags")] == ["2027-01-04", "low", None]
    change({"where": {"list": "Inbox"}, "status": "completed"}, {"find": "milk", "status": "open"})
    assert titles(user, status="open") == ["Milk"]
    edit(user, milk, status="completed")
    change({"find": "milk", "status": "open"}, {"where": {"status": "completed"}, "status": "trashed"})
    assert (titles(user, status="open"), titles(user, status="trashed")) == (["Milk"], ["Eggs"])


@pytest.mark.parametrize(
    ("old", "new"), [("Shopping", "Shopping list"), ("Family todos", "family"), ("购物", "购物清单")]
)
def test_a_new_list_names_the_one_that_it_resembles(user, other, old, new):
    share(other, old, user)
    assert f'beside "{old}"' in user.call("add_todo", title="Milk", list=new).data["note"]


def test_errors_name_the_rule_and_the_way(user):
    paint, primer = add(user, "Paint", list="House"), add(user, "Primer", list="Shop")
    refusal = edit_refused(user, paint, blocked_by=[primer])
    assert "only for todos of its own list" in refusal and "Move one of the two" in refusal
    for repeat in ("RRULE:FREQ=DAILY\nEXDATE:20270105", "FREQ=DAILY;EXDATE=20270105"):
        assert "skip_dates" in edit_refused(user, paint, repeat=repeat)


def test_candidates_can_be_told_apart(user, other):
    share(user, "Work", other)
    for assignee, due in (("Ben", "todayT14:00"), ("me", "todayT15:00")):
        add(user, "Peer review", list="Work", assignee=assignee, due=due)
    refusal = user.refused("complete_todo", title="Peer review")
    assert 'in "Work", assigned to "Ben", due 2027-01-02T14:00' in refusal and '"Ana", due 2027-01-02T15:00' in refusal


def test_find_reaches_a_todo_renamed_in_the_call_and_a_completed_one_to_cancel(user):
    todo = add(user, "Draft")
    user.call("update_todos", changes=[{"find": "draft", "title": "Essay"}, {"find": "essay", "status": "completed"}])
    user.call("update_todos", changes=[{"find": "essay", "status": "cancelled"}])
    assert get(user, todo)["cancelled"]


def test_shifting_moves_a_lone_deadline_and_names_subtasks_that_stay(user):
    tax = add(user, "Tax", deadline="2027-01-31")
    assert edit(user, tax, shift_days=7, shift_deadline=7).tasks[0]["deadline"] == "2027-02-07"
    trip = add(user, "Trip", due="2027-01-10")
    add(user, "Pack", parent=trip, due="2027-01-09")
    assert 'keep their own dates: "Pack"' in edit(user, trip, due="2027-01-20").data["note"]


def test_the_cursor_reaches_every_comment_whole(user):
    said = {
        add(user, "Many"): [f"{n} " + "word " * 60 for n in range(100)],
        add(user, "Long"): ["字" * 3000, "文" * 3000],
    }
    for todo, texts in said.items():
        user.call("update_todos", changes=[{"id": todo, "comment": text} for text in texts])
    read = {todo: [] for todo in said}
    for page in pages(user, ids=list(said)):
        for task in page.tasks:
            read[task["id"]][:0] = [comment["text"] for comment in task["comments"]]
    assert read == said
