"""Repeats as days pass: late ticks, skips, pauses and several times a day. It is noon on Saturday 2027-01-02."""

import pytest

from duebook.domain.edits.draft import Draft
from tests.support import REPOSITORY
from tests.support.calls import add, complete, edit, edit_refused, find, get, share, undo

PILLS = "FREQ=DAILY;BYHOUR=8,14,20"


def ticks(user, todo, count):
    """The due after each tick."""
    return [
        (todo := complete(user, todo["id"] if isinstance(todo, dict) else todo)) and todo["due"] for _ in range(count)
    ]


def habit(user, clock, streak=3):
    """Daily, ticked on each of the days before today."""
    clock.advance(days=-streak)
    todo = add(user, "Run", due="today", repeat="FREQ=DAILY")
    for _ in range(streak):
        todo = complete(user, todo)["id"]
        clock.advance(days=1)
    return todo


def test_a_late_tick_of_the_rent_settles_one_month_and_says_what_is_owed(user):
    rent = add(user, "Rent", due="2026-11-01", repeat="FREQ=MONTHLY")
    assert get(user, rent)["missed"] == 2
    reply = user.call("complete_todo", id=rent)
    owed = reply.tasks[1]
    assert (owed["due"], owed["missed"]) == ("2026-12-01", 1) and "missed" not in reply.tasks[0]
    assert f"({owed['id']}) is still owed for 2026-12-01, and for 1 later date" in reply.data["note"]
    assert ticks(user, owed, 2) == ["2027-01-01", "2027-02-01"]


@pytest.mark.parametrize(
    ("rule", "if_missed", "due", "said"),
    [
        ("FREQ=WEEKLY", None, "2027-01-03", "passed over 8 missed dates"),
        ("FREQ=WEEKLY", "keep", "2026-11-08", "still owed for 2026-11-08"),
        ("FREQ=MONTHLY", "skip", "2027-02-01", "passed over 2 missed dates"),
    ],
)
def test_if_missed_chooses_what_a_late_tick_does(user, rule, if_missed, due, said):
    reply = user.call("complete_todo", id=add(user, "Late", due="2026-11-01", repeat=rule, if_missed=if_missed))
    assert (reply.tasks[1]["due"], reply.tasks[1].get("if_missed")) == (due, if_missed) and said in reply.text


def test_putting_off_the_rent_loses_no_month(user):
    rent = add(user, "Rent", due="2026-11-01", repeat="FREQ=MONTHLY")
    assert edit(user, rent, due="tomorrow").tasks[0]["missed"] == 2
    assert complete(user, rent)["due"] == "2026-12-01"


def test_a_retry_names_what_is_still_owed(user):
    add(user, "Rent", due="2026-11-01", repeat="FREQ=MONTHLY")
    december = user.call("complete_todo", title="rent").tasks[1]["id"]
    retry = user.call("complete_todo", title="rent")
    assert "change" not in retry.data and f"({december}) is still owed" in retry.text
    january = complete(user, december)["id"]
    assert f"({january}) is still owed" in user.call("complete_todo", title="rent").text


def test_ticking_last_nights_dose_keeps_tonights(user, clock):
    pill = add(user, "Pill", due="todayT22:00", repeat="FREQ=DAILY")
    clock.set("2027-01-03T00:10Z")
    assert complete(user, pill)["due"] == "2027-01-03T22:00"


@pytest.mark.parametrize(
    ("rule", "through", "due"),
    [
        ("FREQ=DAILY", "2026-12-31T08:00:00Z", "2027-01-01T08:00"),
        ("FREQ=DAILY", "2026-12-01T08:00:00Z", "2026-12-31T08:00"),
        ("FREQ=DAILY", "2027-01-03T08:00:00Z", "2027-01-04T08:00"),
        (PILLS, "2026-12-30T08:30:00Z", "2026-12-30T14:00"),
        ("FREQ=MONTHLY", "2027-01-30T08:00:00Z", "2027-01-30T08:00"),
    ],
)
def test_a_tick_settles_up_to_its_time_and_no_later(user, rule, through, due):
    todo = add(user, "Pill", due="2026-12-30T08:00", repeat=rule)
    assert edit(user, todo, status="completed", through=through).tasks[1]["due"] == due


@pytest.mark.parametrize(
    ("fields", "due"),
    [
        ({"due": "yesterday", "repeat": "FREQ=DAILY"}, "2027-01-02"),
        ({"due": "-9dT08:00", "repeat": "FREQ=DAILY"}, "2027-01-02T08:00"),
        ({"due": "yesterday", "repeat": "FREQ=DAILY", "repeat_from": "completion"}, "2027-01-02"),
        ({"due": "2027-01-20", "repeat": "FREQ=WEEKLY", "repeat_from": "completion"}, "2027-01-27"),
        ({"due": "2026-11-01", "repeat": "FREQ=MONTHLY"}, "2026-12-01"),
    ],
)
def test_skipping_goes_to_the_first_date_from_today_on_or_the_next_that_is_owed(user, fields, due):
    assert edit(user, add(user, "Again", **fields), status="skipped").tasks[0]["due"] == due


def test_a_streak_stands_through_a_skip_and_ends_with_a_missed_day(user, clock):
    todo = habit(user, clock)
    assert edit(user, todo, status="skipped").tasks[0]["streak"] == 3
    clock.advance(days=1)
    assert get(user, todo)["streak"] == 3
    clock.advance(days=1)
    assert "streak" not in get(user, todo)
    assert user.call("complete_todo", id=todo, on="yesterday").tasks[1]["streak"] == 4


@pytest.mark.parametrize("repeat_from", ["due", "completion"])
def test_a_tick_for_yesterday_never_takes_tomorrows(user, repeat_from):
    tomorrows = complete(user, add(user, "Run", due="yesterday", repeat="FREQ=DAILY", repeat_from=repeat_from))
    assert "earlier occurrence" in user.refused("complete_todo", title="run", on="yesterday")
    assert find(user, status="open") == [tomorrows]


def test_each_hour_is_an_occurrence(user):
    todo = get(user, add(user, "Pills", repeat=f"{PILLS};COUNT=4"))
    assert todo["due"] == "2027-01-02T14:00" and "at 08:00, 14:00, 20:00" in user.call("list_todos").text
    assert ticks(user, todo, 4) == ["2027-01-02T20:00", "2027-01-03T08:00", "2027-01-03T14:00", None]


def test_a_late_tick_of_several_hours_goes_to_the_next_and_counts_the_rest(user):
    todo = add(user, "Pills", due="yesterdayT08:00", repeat=PILLS)
    assert get(user, todo)["missed"] == 2
    reply = user.call("complete_todo", id=todo)
    assert reply.tasks[1]["due"] == "2027-01-02T14:00" and "3 missed dates" in reply.text
    moved = edit(user, reply.tasks[1]["id"], due="todayT15:00", series=True).tasks[0]
    assert moved["repeat"] == "FREQ=DAILY;BYHOUR=8,15,20;BYMINUTE=0"


def test_skip_dates_are_left_out_replaced_and_undone(user):
    todo = add(user, "Swim", due="2027-01-06", repeat="FREQ=WEEKLY", skip_dates=["2027-01-10/2027-01-22", "+32d"])
    assert get(user, todo)["skip_dates"] == ["2027-01-10/2027-01-22", "2027-02-03"]
    assert user.call("get_agenda", days=41).data["repeats"][0]["dates"] == ["2027-01-27", "2027-02-10"]
    before, replaced = get(user, todo), edit(user, todo, skip_dates=["2027-01-06"])
    assert (replaced.tasks[0]["due"], replaced.tasks[0]["skip_dates"]) == ("2027-01-13", ["2027-01-06"])
    assert "now due on 2027-01-13" in replaced.text and undo(user, replaced).tasks == [before]
    assert ticks(user, todo, 2) == ["2027-01-27", "2027-02-10"]


def test_a_skipped_date_is_neither_missed_nor_owed(user):
    rent = add(user, "Rent", due="2026-11-01", repeat="FREQ=MONTHLY", skip_dates=["2026-12-01"])
    assert (get(user, rent)["missed"], complete(user, rent)["due"]) == (1, "2027-01-01")


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"skip_dates": ["today"]}, "needs a `repeat`"),
        ({"if_missed": "keep"}, "needs a `repeat`"),
        ({"repeat": "FREQ=DAILY", "skip_dates": ["+3d/+1d"]}, "ends before it begins"),
        ({"repeat": "FREQ=DAILY", "skip_dates": [f"+{days}d" for days in range(101)]}, "100"),
        ({"repeat": "FREQ=DAILY;COUNT=2", "skip_dates": ["today/+5d"]}, "no later date"),
        ({"repeat": "FREQ=DAILY", "repeat_from": "completion", "if_missed": "keep"}, "Leave out `if_missed`"),
        ({"repeat": PILLS, "repeat_from": "completion"}, "one time of day"),
    ],
)
def test_what_cannot_work_is_refused(user, fields, said):
    assert said in user.refused("add_todo", title="Again", **fields)
    assert said in edit_refused(user, add(user, "Plain"), **fields)


PAUSES = {
    "someday": ({"find": "Bins", "start": "someday"}, {"find": "Bins", "clear": ["start"]}),
    "parent": ({"find": "House", "start": "someday"}, {"find": "House", "clear": ["start"]}),
    "start": ({"find": "Bins", "start": "2027-01-30"}, {"find": "Bins", "priority": "low"}),
    "trash": ({"find": "Bins", "status": "trashed"}, {"find": "Bins", "status": "restored"}),
    "archive": ({"archived": True}, {"archived": False}),
}


@pytest.mark.parametrize("pause", PAUSES)
def test_dates_during_a_pause_are_neither_owed_nor_missed(user, clock, pause):
    def send(change):
        return (
            user.call("update_todos", changes=[change])
            if "find" in change
            else user.call("save_list", list="Home", **change)
        )

    house = add(user, "House", list="Home")
    bins = add(user, "Bins", parent=house, due="2026-12-21", repeat="FREQ=WEEKLY", if_missed="keep")
    send(PAUSES[pause][0])
    clock.set("2027-01-30T12:00Z")
    send(PAUSES[pause][1])
    clock.set("2027-02-02T12:00Z")
    assert get(user, bins)["missed"] == 2
    assert ticks(user, bins, 3) == ["2026-12-28", "2027-02-01", "2027-02-08"]
    assert all("start" not in todo for todo in find(user, status="open"))


MOVES_DURING_A_PAUSE = {
    "tick": {"status": "completed"},
    "skip": {"status": "skipped"},
    "skipped day": {"skip_dates": ["2027-01-02"]},
    "moved series": {"due": "2027-01-09", "series": True},
    "new rule": {"due": "2027-01-09", "repeat": "FREQ=WEEKLY;BYDAY=SA"},
}


@pytest.mark.parametrize("until", ["2027-01-07", "2027-01-09"])
@pytest.mark.parametrize("move", MOVES_DURING_A_PAUSE)
def test_a_pause_ends_once_though_the_series_moves_past_its_end(user, clock, move, until):
    todo = add(user, "Gym", due="today", repeat="FREQ=WEEKLY")
    edit(user, todo, start=until)
    edit(user, todo, **MOVES_DURING_A_PAUSE[move])
    (paused,) = find(user, status="open")
    assert (paused["due"], paused["start"]) == ("2027-01-09", until)
    clock.set("2027-01-09T12:00Z")
    following = complete(user, paused["id"])
    assert (following["due"], following.get("start")) == ("2027-01-16", None)


def test_a_subtasks_pause_does_not_move_with_its_parent(user, clock):
    week = add(user, "Week", due="today", repeat="FREQ=WEEKLY")
    edit(user, add(user, "Gym", parent=week, due="today", repeat="FREQ=WEEKLY"), start="2027-01-07")
    for start in ("2027-01-07", None):
        week = complete(user, week)["id"]
        assert [todo.get("start") for todo in find(user, status="open") if todo["title"] == "Gym"] == [start]
        clock.advance(days=7)


@pytest.mark.parametrize("fields", [{}, {"repeat": "FREQ=DAILY"}])
def test_a_copy_of_a_paused_repeat_is_paused_once(user, clock, fields):
    todo = add(user, "Gym", due="today", repeat="FREQ=WEEKLY")
    edit(user, todo, start="2027-01-07")
    copy = add(user, "Swim", copy_of=complete(user, todo)["id"], **fields)
    clock.set("2027-01-09T12:00Z")
    assert "start" not in complete(user, copy)


def test_undoing_a_deletion_excuses_its_days_too_and_keeps_the_streak(user, clock):
    todo = habit(user, clock)
    deleted = edit(user, todo, status="trashed")
    clock.advance(days=5)
    (back,) = undo(user, deleted).tasks
    assert (back.get("missed"), back["streak"], complete(user, todo)["streak"]) == (None, 3, 4)


def test_a_tick_in_an_archived_list_does_not_end_the_series(user):
    todo = add(user, "Bins", list="Home", due="today", repeat="FREQ=WEEKLY")
    user.call("save_list", list="Home", archived=True)
    assert complete(user, todo)["due"] == "2027-01-09"


def test_a_range_of_dues_gives_the_repeats_that_recur_in_it(user):
    bins = add(user, "Bins", due="2027-01-04", repeat="FREQ=WEEKLY", tags=["home"])
    add(user, "Rent", due="2027-01-05", repeat="FREQ=MONTHLY")
    week = {"due_from": "2027-01-18", "due_to": "2027-01-24"}
    reply = user.call("list_todos", **week)
    assert (reply.tasks, reply.data["repeats"]) == ([], [{"id": bins, "title": "Bins", "dates": ["2027-01-18"]}])
    assert f"{bins} Bins: 2027-01-18" in reply.text
    assert user.call("list_todos", **week, without_tags=["home"]).data["repeats"] == []
    assert "repeats" not in user.call("list_todos", **week, status="completed").data


def test_a_where_names_the_repeats_and_deadlines_that_it_leaves_alone(user, other):
    share(user, "Home", other)
    bens = {"list": "Home", "assignee": "Ben"}
    bins, tax = (
        add(user, "Bins", due="2027-01-04", repeat="FREQ=WEEKLY", **bens),
        add(user, "Tax", deadline="2027-01-20", **bens),
    )
    add(user, "Vet", due="2027-01-19", **bens)
    where = {"due_from": "2027-01-18", "due_to": "2027-01-24", "assignee": "Ben"}
    reply = user.call("update_todos", changes=[{"where": where, "assignee": "me"}])
    assert (
        [todo["title"] for todo in reply.tasks] == ["Vet"] and bins in reply.data["note"] and tax in reply.data["note"]
    )


def test_a_tick_of_a_blocked_repeat_loads_no_earlier_occurrence(user, clock, monkeypatch):
    todo = add(user, "Water", due="today", repeat="FREQ=DAILY", blocked_by=[add(user, "Buy a can")])
    sizes, make = [], Draft.__init__
    monkeypatch.setattr(Draft, "__init__", lambda self, *given: make(self, *given) or sizes.append(len(self.todos)))
    for _ in range(6):
        todo = complete(user, todo)["id"]
        clock.advance(days=1)
    assert sizes == [2] * 6 and get(user, todo)["blocked_by"]


def test_the_upgrade_excuses_past_dates_and_those_of_a_pause_that_goes_on(user, clock):
    monthly = {"due": "2026-11-01", "repeat": "FREQ=MONTHLY"}
    rent, held = add(user, "Rent", **monthly), add(user, "Fee", parent=add(user, "Club", start="someday"), **monthly)
    user.sql("update duebook.todos set excused = '{}'")
    (migration,) = REPOSITORY.glob("migrations/*_excuse_past_dates.sql")
    user.sql(migration.read_text().replace("current_date", "date '2027-01-02'"))
    assert "missed" not in get(user, rent)
    clock.set("2027-02-10T12:00Z")
    edit(user, "Club", clear=["start"])
    assert [complete(user, todo)["due"] for todo in (rent, held)] == ["2027-02-01", "2027-03-01"]


@pytest.mark.parametrize("held", ["todo", "list"])
def test_a_hold_excuses_an_occurrence_that_was_brought_forward_into_it(user, clock, held):
    todo = complete(user, add(user, "Timesheet", list="Work", due="today", repeat="FREQ=WEEKLY"))["id"]
    edit(user, todo, due="+2d")
    if held == "todo":
        edit(user, todo, start="+3d")
    else:
        user.call("save_list", list="Work", start="+3d")
    clock.advance(days=3)
    assert complete(user, todo)["streak"] == 2
