"""What assistants send first, knowing only the tool list, must work or say how to mend it."""

import pytest

from tests.support.calls import add


@pytest.fixture
def ann(new_user):
    return new_user(timezone="Asia/Shanghai", name="Ann")


def test_find_changes_the_one_todo_that_is_meant(ann):
    add(ann, "Milk"), add(ann, "Oat milk"), add(ann, "Eggs")
    changes = [{"find": "milk", "title": "Whole milk"}, {"find": "eggs", "status": "completed"}]
    assert ann.call("update_todos", changes=changes).data["total"] == 2
    shown = {task["title"]: task["completed"] for task in ann.call("list_todos").tasks}
    assert shown == {"Whole milk": False, "Oat milk": False, "Eggs": True}


def test_find_refuses_several_matches_and_changes_nothing(ann):
    whole, oat, _ = add(ann, "Whole milk"), add(ann, "Oat milk"), add(ann, "Eggs")
    changes = [{"find": "eggs", "priority": "high"}, {"find": "milk", "priority": "high"}]
    error = ann.refused("update_todos", changes=changes)
    assert "changes[1]" in error and whole in error and oat in error
    assert ann.call("list_todos", priority="high").tasks == []


def test_a_miss_in_chinese_offers_the_near_title(ann):
    book, _ = add(ann, "还图书馆的书"), add(ann, "交电费")
    assert book in ann.refused("complete_todo", title="还书")
    assert book in ann.refused("update_todos", changes=[{"find": "还书", "due": "today"}])


def test_a_where_that_matches_nothing_is_named(ann):
    add(ann, "交电费")
    changes = [{"where": {"query": query}, "status": "completed"} for query in ("电费", "还书")]
    assert "changes[1] matched no todo" in ann.call("update_todos", changes=changes).text


def test_a_parent_may_be_named_by_its_title(ann):
    kitchen = add(ann, "Pack the kitchen")
    assert ann.call("add_todo", title="Wrap glasses", parent="Pack kitchen").tasks[0]["parent"] == kitchen
    trip, flights = ann.call("add_todos", todos=[{"title": "Trip"}, {"title": "Flights", "parent": "Trip"}]).tasks
    assert flights["parent"] == trip["id"]
    assert "not found" in ann.refused("add_todo", title="x", parent="Paint the shed")


@pytest.mark.parametrize("due", ["fridayT3pm", "next monday", "+3m", "08:00"])
def test_a_refused_date_comes_with_todays(ann, due):
    assert "Today is Sat 2027-01-02, 20:00 Asia/Shanghai" in ann.refused("add_todo", title="x", due=due)


def test_a_weekday_repeat_with_a_time_starts_on_a_weekday(ann):
    pill = ann.call("add_todo", title="吃药", repeat="FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR;BYHOUR=9")
    assert pill.tasks[0]["due"] == "2027-01-04T09:00"
