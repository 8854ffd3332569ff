"""The five positive cases, as the calls that their prompts ask for. Which calls a model would choose is not tested."""

from datetime import date, datetime, timedelta

import pytest

from duebook.directory.listing import POSITIVE_CASES
from tests.directory.review_setup import fill


def titles(reply):
    return [task["title"] for task in reply.tasks]


def add_recycling(call):
    (task,) = call("add_todo", title="Take out the recycling", repeat="FREQ=WEEKLY;BYDAY=TU;BYHOUR=19").tasks
    due = datetime.fromisoformat(task["due"])
    assert (task["list"], due.strftime("%A %H:%M")) == ("Inbox", "Tuesday 19:00")
    assert task["repeat"].startswith("FREQ=WEEKLY")


def plan_the_week(call):
    agenda = call("get_agenda", days=7)
    lease = next(task for task in agenda.tasks if task["title"] == "Send the signed lease to the agency")
    assert lease["due"] < agenda.data["today"] and agenda.data["overdue"]
    assert "Dentist" in titles(agenda) and "change" not in agenda.data
    first = call("plan_day", todos=["lease"]).tasks[0]
    assert (first["id"], first["due"]) == (lease["id"], lease["due"])


def show_groceries(call):
    call("save_filter", name="Shopping", where={"list": "Groceries"})
    card = call("show_todos", filter="Shopping")
    assert {"Oat milk", "Lemons"} <= set(titles(card))
    assert card.meta["duebook"]["arguments"]["filter"] == "Shopping"


def water_the_plants(call):
    done, following = call("complete_todo", title="water plants", spent=10).tasks
    assert [(task["title"], task["completed"]) for task in (done, following)] == [
        ("Water the plants", True),
        ("Water the plants", False),
    ]
    days = (date.fromisoformat(following["due"]) - date.fromisoformat(done["due"])).days
    assert days > 0 and days % 7 == 0
    (row,) = call("get_report", **{"from": "today"}).data["rows"]
    assert (row["name"], row["completed"], row["spent"]) == ("Home", 1, 10)


def postpone_work_and_undo(call):
    moved = call("update_todos", changes=[{"where": {"list": "Work"}, "shift_days": 2}]).tasks
    restored = {task["id"]: task for task in call("undo").tasks}
    assert len(moved) == len(restored) == 2
    for task in moved:
        earlier = restored[task["id"]]
        assert datetime.fromisoformat(task["due"]) - datetime.fromisoformat(earlier["due"]) == timedelta(days=2)
        assert task.get("deadline") == earlier.get("deadline")


RUNS = [add_recycling, plan_the_week, show_groceries, water_the_plants, postpone_work_and_undo]
CASES = list(zip(POSITIVE_CASES, RUNS, strict=True))


def run_case(user, case, run):
    called = []

    def call(tool, **arguments):
        called.append(tool)
        return user.call(tool, **arguments)

    run(call)
    assert ", ".join(called) == case["tools_triggered"]


@pytest.mark.parametrize(("case", "run"), CASES, ids=[run.__name__ for run in RUNS])
def test_a_case_on_fresh_samples(new_user, case, run):
    fill(user := new_user("America/Los_Angeles"))
    run_case(user, case, run)


def test_all_cases_weeks_later_in_another_order(new_user, clock):
    fill(user := new_user())
    clock.advance(days=40)
    for case, run in reversed(CASES):
        run_case(user, case, run)
