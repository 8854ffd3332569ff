"""Repeats that are not ticked in time, holds, and reminders that count back from a day."""

import pytest

from tests.support.calls import add, edit, find, undo

DAILY = "FREQ=DAILY"


def rings(ringing, phone, *moments):
    """Those of these moments, like "03T08:00" in January, at which something rang."""
    rang = []
    for moment in moments:
        ringing.at(f"2027-01-{moment}")
        rang += [moment for _ in phone.take()]
    return rang


def press(phone, push, button="done"):
    phone.browser.post(push.path, params={"press": button}, headers={"Accept": "application/json"}).raise_for_status()


def dues(user):
    return [todo["due"][:16] for todo in find(user, status="open")]


def test_a_forgotten_tick_does_not_end_the_reminders(ringing, ann, phone):
    add(ann, "Pills", due="tomorrowT08:00", repeat=DAILY, remind=30)
    times = ["03T07:30", "03T08:00", "04T07:29", "04T07:30", "04T07:59", "04T08:00", "04T20:00"]
    assert rings(ringing, phone, *times) == ["03T07:30", "03T08:00", "04T07:30", "04T08:00"]
    add(ann, "Bins", due="tomorrowT07:30")
    ringing.at("2027-01-05T07:30")
    assert phone.titles() == ["2 reminders"]
    ringing.at("2027-01-05T08:00")
    assert [push.body for push in phone.take()] == ["Due again today at 08:00 · Still open from Sun 3 Jan at 08:00"]


@pytest.mark.parametrize(
    "fields, expected",
    [
        ({"repeat": "FREQ=DAILY;BYHOUR=13,20"}, ["02T13:00", "02T20:00", "03T13:00", "04T13:00"]),
        ({"repeat": "FREQ=DAILY;COUNT=2"}, ["02T13:00", "03T13:00"]),
        ({"repeat": "FREQ=DAILY;INTERVAL=2", "repeat_from": "completion"}, ["02T13:00", "04T13:00"]),
        ({"repeat": DAILY, "skip_dates": ["2027-01-03"]}, ["02T13:00", "04T13:00"]),
    ],
)
def test_it_rings_at_each_later_time_of_its_series(ringing, ann, phone, fields, expected):
    add(ann, "Pills", due="todayT13:00", **fields)
    assert rings(ringing, phone, "02T13:00", "02T20:00", "03T12:59", "03T13:00", "04T13:00") == expected


def test_times_before_a_moved_due_are_silent(ringing, ann, phone):
    edit(ann, add(ann, "Pills", due="todayT13:00", repeat=DAILY), shift_days=2)
    assert rings(ringing, phone, "02T13:00", "03T13:00", "04T13:00", "05T13:00") == ["04T13:00", "05T13:00"]


def test_it_stops_after_thirty_missed_times_and_says_so_and_a_tick_starts_it_again(ringing, ann):
    todo = add(ann, "Pills", due="todayT13:00", repeat=DAILY)
    ringing.at("13:00")
    for _ in range(32):
        ringing.after(days=1)
    assert ringing.mail.subjects(ann) == ["Reminder: Pills"] * 29 + ["Last reminder: Pills"]
    ann.call("complete_todo", id=todo)
    ringing.after(days=1)
    assert ringing.mail.subjects(ann) == ["Reminder: Pills"]


def test_after_downtime_only_the_latest_time_rings(ringing, ann, phone):
    add(ann, "Pills", due="todayT14:00", repeat="FREQ=DAILY;BYHOUR=8,14,20")
    ringing.at("2027-01-06T15:00")
    assert [push.body[:24] for push in phone.take()] == ["Due again today at 14:00"]


PAUSES = {
    "archive": lambda user, _: user.call("save_list", list="Work", archived=True),
    "trash": lambda user, todo: user.call("delete_todos", ids=[todo]),
    "hold": lambda user, todo: edit(user, todo, start="someday"),
    "tick": lambda user, todo: edit(user, todo, status="cancelled", clear=["repeat"]),
}


@pytest.mark.parametrize("pause", PAUSES)
def test_after_a_pause_it_rings_at_its_next_time_and_nothing_old_rings(ringing, ann, phone, pause):
    paused = PAUSES[pause](ann, add(ann, "Pills", list="Work", due="todayT13:00", repeat=DAILY))
    assert rings(ringing, phone, "02T13:00", "03T13:00", "03T15:00") == []
    undo(ann, paused)
    assert rings(ringing, phone, "03T15:01", "04T13:00") == ["04T13:00"]


def test_a_later_time_rings_once_whichever_way_one_travels(ringing, ann, phone):
    add(ann, "Pills", due="-1dT13:00", repeat=DAILY)
    assert rings(ringing, phone, "02T12:01", "02T13:00") == ["02T13:00"]
    ann.call("update_settings", timezone="America/New_York")
    assert rings(ringing, phone, "02T18:00", "03T13:00") == []
    ann.call("update_settings", timezone="Asia/Tokyo")
    assert rings(ringing, phone, "03T13:01", "03T18:00", "04T04:00") == ["03T13:01", "04T04:00"]


def test_a_time_still_to_come_rings_though_a_journey_east_puts_it_before_the_last_change(ringing, ann, phone):
    add(ann, "Pills", due="-1dT13:00", repeat=DAILY)
    assert rings(ringing, phone, "02T12:01") == []
    ann.call("update_settings", timezone="Asia/Tokyo")
    assert rings(ringing, phone, "02T12:02", "02T13:00", "03T04:00") == ["02T12:02", "03T04:00"]


def test_done_after_midnight_keeps_that_days_time(ringing, ann, phone):
    add(ann, "Pills", due="todayT22:00", repeat=DAILY)
    ringing.at("22:00")
    ringing.at("2027-01-03T00:10")
    press(phone, *phone.take())
    assert (dues(ann), rings(ringing, phone, "03T22:00")) == (["2027-01-03T22:00"], ["03T22:00"])


def test_done_settles_up_to_the_time_that_rang_and_each_reminder_keeps_working(ringing, ann, phone):
    add(ann, "Pills", due="todayT13:00", repeat=DAILY)
    for day in "2345":
        ringing.at(f"2027-01-0{day}T13:00")
    saturday, sunday, _, tuesday = phone.take()
    press(phone, sunday)
    press(phone, saturday)
    assert dues(ann) == ["2027-01-04T13:00"]
    press(phone, tuesday)
    assert dues(ann) == ["2027-01-06T13:00"]


def test_done_settles_the_oldest_date_once_where_missed_dates_are_kept(ringing, ann, phone):
    add(ann, "Rent", due="2026-11-03T09:00", repeat="FREQ=MONTHLY")
    ringing.at("2027-01-03T09:00")
    (push,) = phone.take()
    press(phone, push)
    press(phone, push)
    assert dues(ann) == ["2026-12-03T09:00"]


def test_only_the_latest_snooze_rings_and_none_once_the_due_has_moved(ringing, ann, phone):
    todo = add(ann, "Call Mum", due="todayT13:00")
    ringing.at("13:00")
    (push,) = phone.take()
    press(phone, push, "soon")
    press(phone, push, "tomorrow")
    assert rings(ringing, phone, "02T13:15", "03T09:00") == ["03T09:00"]
    press(phone, push, "snooze")
    edit(ann, todo, shift_days=3)
    assert rings(ringing, phone, "03T10:05", "05T13:00") == ["05T13:00"]


def test_a_snooze_wakes_only_who_set_it(ringing, ann, ben, phone):
    add(ann, "Bins", list="Home", due="todayT13:00", notify=["Ben"])
    ringing.at("13:00")
    press(phone, *phone.take(), "snooze")
    ringing.at("14:01")
    assert (phone.titles(), ringing.mail.subjects(ben)) == (["Bins"], ["Reminder: Bins"])


def test_what_is_on_hold_is_silent_but_for_remind_at(ringing, ann, phone):
    parent = add(ann, "Move house")
    add(ann, "Pack", parent=parent, due="todayT13:00", remind_at=["todayT14:00"])
    edit(ann, parent, start="tomorrow")
    add(ann, "Starts on its day", due="tomorrowT01:00", start="tomorrow", remind=120)
    assert rings(ringing, phone, "02T13:00", "02T14:00", "02T23:00", "03T01:00") == ["02T14:00", "03T01:00"]


def test_remind_on_a_day_counts_back_from_each_recipients_midnight_and_repeats(ringing, ann, ben, phone):
    ben.call("update_settings", timezone="America/New_York")
    add(ann, "Bins", list="Home", due="tomorrow", remind=240, repeat="FREQ=WEEKLY", notify=["everyone"])
    heard = []
    for moment in ("02T19:59", "02T20:00", "03T00:00", "03T01:00", "03T12:00", "09T20:00", "10T01:00"):
        ringing.at(f"2027-01-{moment}")
        heard += [f"Ann {moment}" for _ in phone.take()] + [f"Ben {moment}" for _ in ringing.mail.take(ben)]
    assert heard == ["Ann 02T20:00", "Ben 03T01:00", "Ann 09T20:00", "Ben 10T01:00"]


def test_remind_on_a_day_follows_a_change_of_zone_and_rings_once(ringing, ann, phone):
    add(ann, "Bins", due="+2d", remind=240)
    ringing.at("2027-01-03T10:00")
    ann.call("update_settings", timezone="Asia/Tokyo")
    assert rings(ringing, phone, "03T10:59", "03T11:00") == ["03T11:00"]
    ann.call("update_settings", timezone="UTC")
    assert rings(ringing, phone, "03T20:00") == []


def test_done_after_midnight_keeps_the_streak(ringing, ann, phone):
    add(ann, "Pills", due="todayT22:00", repeat=DAILY)
    for rings_at, pressed_at in [("02T22:00", "03T00:10"), ("03T22:00", "03T22:05")]:
        ringing.at(f"2027-01-{rings_at}")
        (push,) = phone.take()
        ringing.at(f"2027-01-{pressed_at}")
        press(phone, push)
    assert [todo["streak"] for todo in find(ann, status="open")] == [2]


def test_done_settles_the_time_that_rang_after_a_journey_west(ringing, ann, phone):
    add(ann, "Pills", due="todayT22:00", repeat=DAILY)
    ringing.at("2027-01-02T22:00")
    ringing.at("2027-01-03T22:00")
    again = phone.take()[-1]
    ann.call("update_settings", timezone="America/New_York")
    press(phone, again)
    assert dues(ann) == ["2027-01-04T22:00"]


def test_a_snooze_outlasts_a_change_of_zone(ringing, ann, phone):
    pills = add(ann, "Pills", due="todayT13:00", repeat="FREQ=WEEKLY")
    assert rings(ringing, phone, "02T13:00") == ["02T13:00"]
    edit(ann, pills, snooze="tomorrowT09:00")
    ann.call("update_settings", timezone="Asia/Tokyo")
    assert rings(ringing, phone, "03T08:59", "03T09:00") == ["03T09:00"]


def test_a_time_still_to_come_is_not_missed_in_another_zone(ringing, ann, ben):
    ben.call("update_settings", timezone="Asia/Tokyo")
    add(ann, "Feed the cat", list="Home", due="todayT20:00", repeat=DAILY)
    ringing.at("2027-01-03T17:37")
    assert [todo.get("missed") for todo in find(ben)] == [None]
    ringing.at("2027-01-04T17:37")
    assert [todo.get("missed") for todo in find(ben)] == [1]


def test_ticking_a_former_members_repeat_does_not_take_over_its_reminders(ringing, ann, ben, phone):
    cy = ringing.user("Cy")
    ringing.share(ann, cy)
    cat = add(cy, "Feed the cat", list="Home", due="todayT13:00", repeat=DAILY)
    cy.call("set_member", list="Home", member="me", role="none")
    edit(ben, cat, status="completed")
    assert rings(ringing, phone, "03T13:00") == ["03T13:00"]


def test_a_turn_that_comes_because_a_member_leaves_is_told(ringing, ann, ben, phone):
    add(ann, "Bins", list="Home", due="tomorrow", repeat="FREQ=WEEKLY", rotate=["Ben", "Ann"])
    ben.call("set_member", list="Home", member="me", role="none")
    ringing.after(minutes=10)
    assert [(push.title, push.body) for push in phone.take()] == [("Bins", "It is your turn · Due tomorrow · Home")]


def plants(ann):
    return add(ann, "Plants", list="Home", due="todayT13:00", repeat=f"{DAILY};INTERVAL=3", repeat_from="completion")


@pytest.mark.parametrize(
    "tapped, sent, due",
    [
        ("03T17:52", "04T00:52", "06T13:00"),
        ("03T17:52", "05T01:00", "06T13:00"),
        ("04T00:52", "04T15:00", "07T13:00"),
    ],
)
def test_an_interval_counts_from_the_tap_however_late_it_is_sent(ringing, ann, ben, tapped, sent, due):
    ben.call("update_settings", timezone="America/New_York")
    tick = {"id": plants(ann), "status": "completed", "through": f"2027-01-{tapped}:00Z"}
    ringing.at(f"2027-01-{sent}")
    ben.call("update_todos", changes=[tick], app={"day": "2027-01-03", "key": "tap"})
    assert dues(ann) == [f"2027-01-{due}"]


@pytest.mark.parametrize("zone, told", [("America/New_York", "05T01:00"), ("Asia/Tokyo", "03T22:00")])
def test_an_interval_counts_from_a_named_day_at_whatever_hour_it_is_told(ringing, ann, ben, zone, told):
    ben.call("update_settings", timezone=zone)
    todo = plants(ann)
    ringing.at(f"2027-01-{told}")
    edit(ben, todo, status="completed", on="yesterday")
    assert dues(ann) == ["2027-01-06T13:00"]


def test_an_interval_counts_from_the_press_of_done_and_not_from_the_reminder(ringing, ann, ben, phone):
    plants(ann)
    ringing.at("13:00")
    (push,) = phone.take()
    ringing.at("2027-01-04T09:00")
    press(phone, push)
    assert dues(ann) == ["2027-01-07T13:00"]


def test_a_left_out_day_is_skipped_though_the_time_falls_on_the_next_day_for_whoever_sets_it(ann, ben):
    ben.call("update_settings", timezone="Asia/Tokyo")
    swim = add(ann, "Swim", list="Home", due="2027-01-06T16:00", repeat="FREQ=WEEKLY")
    edit(ben, swim, skip_dates=["2027-01-06"])
    assert dues(ann) == ["2027-01-13T16:00"]


def test_a_time_within_a_hold_stays_silent_when_it_is_looked_at_after_the_hold(ringing, ann, phone):
    add(ann, "Floss", list="Bath", due="todayT22:00", repeat=DAILY)
    ann.call("save_list", list="Bath", start="tomorrow")
    assert rings(ringing, phone, "03T00:30", "03T22:00") == ["03T22:00"]


def test_an_interval_that_ends_on_a_left_out_day_rings_again_after_the_gap(ringing, ann, ben, phone):
    edit(ann, plants(ann), skip_dates=["2027-01-05/2027-01-06"])
    assert rings(ringing, phone, "02T13:00", "05T13:00", "07T13:00") == ["02T13:00", "07T13:00"]
