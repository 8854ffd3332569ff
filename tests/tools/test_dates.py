"""Days, times, zones and what is overdue."""

import pytest

from tests.support.calls import (
    add,
    add_many,
    complete,
    edit,
    edit_refused,
    get,
    titles,
    undo,
)


def hinted(user, zone, tool, **arguments):
    params = {"name": tool, "arguments": arguments, "_meta": {"openai/userLocation": {"timezone": zone}}}
    return user.rpc("tools/call", params)["structuredContent"]


def test_accepted_forms(new_user):
    forms = {
        "2031-03-14": "2031-03-14",
        "2031-03-14T09:00": "2031-03-14T09:00",
        "2031-03-14T09:00:30": "2031-03-14T09:00",
        "today": "2027-01-02",
        "Tomorrow": "2027-01-03",
        "+3d": "2027-01-05",
        "-1d": "2027-01-01",
        "+2w": "2027-01-16",
        "tomorrowT09:00": "2027-01-03T09:00",
        "+3dT18:30": "2027-01-05T18:30",
        "2031-07-14T23:30Z": "2031-07-15T01:30",
        "2031-01-14T09:00-05:00": "2031-01-14T15:00",
    }
    reply = new_user(timezone="Europe/Berlin").call("add_todos", todos=[{"title": due, "due": due} for due in forms])
    assert {todo["title"]: todo["due"] for todo in reply.tasks} == forms


@pytest.mark.parametrize("field", ["due", "deadline", "start"])
def test_anything_else_is_refused_with_the_accepted_forms(user, field):
    for text in ["next Friday", "03/04/2031", "2031-02-30", "2031-03-14T25:00", "3d", 20310314, True]:
        error = user.refused("add_todo", title="Milk", **{field: text})
        assert field in error and "2031-03-14" in error and "+3d" in error
    assert titles(user) == []


def test_today_is_the_users_own(new_user, clock):
    clock.set("2027-01-02T02:00Z")
    user = new_user(timezone="America/Toronto")
    user.call("add_todos", todos=[{"title": "A", "due": "2027-01-01"}, {"title": "B", "due": "2027-01-02"}])
    agenda = user.call("get_agenda", days=1)
    assert (agenda.data["today"], agenda.data["timezone"]) == ("2027-01-01", "America/Toronto")
    assert ([todo["title"] for todo in agenda.tasks], agenda.data["overdue"]) == (["A"], 0)
    assert titles(user, overdue=True) == [] and titles(user, due_to="today") == ["A"]
    (todo,) = user.call("add_todo", title="C", deadline="today", start="tomorrow").tasks
    assert (todo["deadline"], todo["start"]) == ("2027-01-01", "2027-01-02")
    assert user.call("complete_todo", title="A").tasks[0]["completed_on"] == "2027-01-01"
    assert titles(user, completed_from="2027-01-01", completed_to="2027-01-01") == ["A"]


def test_a_day_stays_and_a_time_is_an_instant(new_user):
    user = new_user(timezone="Asia/Makassar")
    day, timed = add(user, "Day", due="2027-01-03"), add(user, "Timed", due="2027-01-03T09:00")
    for zone, reading in [("America/Los_Angeles", "2027-01-02T17:00"), ("Pacific/Kiritimati", "2027-01-03T15:00")]:
        user.call("update_settings", timezone=zone)
        assert (get(user, day)["due"], get(user, timed)["due"]) == ("2027-01-03", reading)
        assert "Timed" in titles(user, due_from=reading[:10], due_to=reading[:10])


def test_a_zone_must_be_an_iana_name(user):
    assert "America/Toronto" in user.refused("update_settings", timezone="Toronto time")
    assert user.call("list_todos").data["timezone"] == "UTC"


def test_without_a_zone_the_model_is_told_to_ask(new_user, user):
    reply = new_user().call("get_agenda")
    assert reply.data["timezone"] == "UTC" and "update_settings" in reply.text
    assert "update_settings" not in user.call("get_agenda").text


def test_the_first_hint_is_used_at_once_and_stored(new_user):
    user = new_user()
    assert hinted(user, "Nowhere/Land", "list_todos")["timezone"] == "UTC"
    assert hinted(user, "Pacific/Auckland", "add_todo", title="A", due="today")["tasks"][0]["due"] == "2027-01-03"
    assert hinted(user, "Europe/Paris", "list_todos")["timezone"] == "Pacific/Auckland"
    assert user.call("undo").tasks[0]["trashed"]
    assert user.call("list_todos").data["timezone"] == "Pacific/Auckland"


@pytest.mark.parametrize("by_hint", [False, True])
def test_times_entered_without_a_zone_keep_their_clock_reading(new_user, by_hint):
    user = new_user()
    local = add(user, "Local", due="2027-03-13T09:00", repeat="FREQ=DAILY")
    exact = add(user, "Exact", due="2027-03-13T09:00Z")
    if by_hint:
        hinted(user, "America/New_York", "save_list", list="Any write")
    else:
        user.call("update_settings", timezone="America/New_York")
    assert (get(user, local)["due"], get(user, exact)["due"]) == ("2027-03-13T09:00", "2027-03-13T04:00")
    following = complete(user, local)
    assert following["due"] == "2027-03-14T09:00"
    assert user.sql("select due_at::text from duebook.todos where id = %s", [following["id"]]) == [
        ("2027-03-14 13:00:00+00",)
    ]


def test_a_change_from_before_the_first_hint_can_be_undone(new_user):
    user = new_user()
    todo = add(user, "Call", due="2027-01-05T09:00")
    moved, repeated = edit(user, todo, due="2027-01-06T10:00"), edit(user, todo, repeat="FREQ=DAILY")
    hinted(user, "Asia/Tokyo", "list_todos")
    assert "repeat" not in undo(user, repeated).tasks[0]
    assert undo(user, moved).tasks[0]["due"] == "2027-01-05T09:00"


def test_overdue_means_open_started_and_passed(user):
    late = [
        {"title": "day", "due": "-1d"},
        {"title": "time", "due": "todayT11:00"},
        {"title": "deadline", "due": "+5d", "deadline": "-1d"},
        {"title": "started", "due": "-1d", "start": "today"},
    ]
    in_time = [
        {"title": "today", "due": "today", "deadline": "today"},
        {"title": "later today", "due": "todayT13:00"},
        {"title": "deferred", "due": "-1d", "start": "tomorrow"},
        {"title": "done", "due": "-1d"},
        {"title": "undated"},
    ]
    user.call("add_todos", todos=late + in_time)
    user.call("complete_todo", title="done")
    assert set(titles(user, overdue=True, status="all")) == {todo["title"] for todo in late}
    assert user.call("get_agenda").data["overdue"] == user.call("list_todos").text.count("overdue") == len(late)


def test_start_hides_a_todo_from_the_agenda_only(user, clock):
    add(user, "Plant beans", due="tomorrow", start="2027-04-01")
    clock.set("2027-03-31T12:00Z")
    assert user.call("get_agenda").tasks == [] == titles(user, overdue=True)
    assert titles(user) == titles(user, query="beans") == ["Plant beans"]
    clock.advance(days=1)
    assert user.call("get_agenda").data["total"] == 1


def test_a_day_keeps_the_time_until_it_is_cleared(new_user):
    user = new_user(timezone="America/New_York")
    todo = add(user, "Call", due="2027-01-05T21:00")
    assert edit(user, todo, due="2027-07-01").tasks[0]["due"] == "2027-07-01T21:00"
    assert edit(user, todo, clear=["time"]).tasks[0]["due"] == "2027-07-01"
    edit(user, todo, due="2027-07-01T21:00")
    assert edit(user, todo, due="2027-08-01", clear=["time"]).tasks[0]["due"] == "2027-08-01"


def test_shift_moves_due_and_start_but_never_the_deadline(new_user):
    user = new_user(timezone="America/New_York")
    todo = add(user, "File", due="2027-03-12T09:00", start="2027-03-10", deadline="2027-03-13")
    edit(user, todo, shift_days=4)
    (moved,) = edit(user, todo, shift_days=-1).tasks
    assert (moved["due"], moved["start"], moved["deadline"]) == ("2027-03-15T09:00", "2027-03-13", "2027-03-13")
    assert edit(user, todo, due="2027-05-01").tasks[0]["deadline"] == "2027-03-13"


def test_a_shift_that_cannot_be_made_is_refused(user):
    assert "due" in edit_refused(user, add(user, "Undated"), shift_days=1)
    assert "2999-12-31" in edit_refused(user, add(user, "Far", due="2999-12-31"), shift_days=1)


def test_three_m_is_refused_with_both_meanings_and_a_weekday_is_never_today(user):
    assert all(form in user.refused("add_todo", title="A", due="+3m") for form in ("+3mo", "+3min"))
    assert get(user, add(user, "A", due="saturday", deadline="+1y")).items() >= {
        ("due", "2027-01-09"),
        ("deadline", "2028-01-02"),
    }


def test_a_passed_deadline_is_overdue_whatever_the_start(user):
    add_many(user, [{"title": start, "deadline": "-1d", "start": start} for start in ("+5d", "someday")])
    add(user, "Hidden", due="-1d", start="+5d")
    agenda = user.call("get_agenda")
    assert titles(user, overdue=True) == [todo["title"] for todo in agenda.tasks] == ["+5d", "someday"]
    assert agenda.data["overdue"] == agenda.text.count(" overdue,") == 2


@pytest.mark.parametrize(
    ("due", "stored"),
    [
        ("+20min", "2027-01-02T12:20"),
        ("+13h", "2027-01-03T01:00"),
        ("fridayT15:00", "2027-01-08T15:00"),
        ("+3mo", "2027-04-02"),
    ],
)
def test_the_newer_forms_of_a_date(user, due, stored):
    assert get(user, add(user, "A", due=due))["due"] == stored and titles(user, due_to="+1y") == ["A"]
