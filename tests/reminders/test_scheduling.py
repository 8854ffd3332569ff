"""What rings follows the todos."""

import pytest

from tests.support import wait_until


def add(user, title="Call Mum", **fields):
    return user.call("add_todo", title=title, **fields).tasks[0]["id"]


def change(user, todo, **fields):
    return user.call("update_todos", changes=[{"id": todo, **fields}])


def test_a_todo_rings_before_when_due_and_at_each_remind_at_once(ringing, ann, phone):
    add(ann, due="todayT17:00", remind=30, remind_at=["todayT13:00", "todayT17:00", "todayT18:00"])
    rang = []
    for time in ("12:59", "13:00", "13:01", "16:29", "16:30", "16:59", "17:00", "17:01", "18:00", "23:00"):
        ringing.at(time)
        rang += [time for _ in phone.take()]
    assert rang == ["13:00", "16:30", "17:00", "18:00"]
    assert ringing.mail.take(ann) == []


def test_remind_at_needs_no_due_and_a_day_alone_rings_nothing(ringing, ann, phone):
    add(ann, "Undated", remind_at=["+20min"])
    add(ann, "Only a day", due="tomorrow")
    ringing.at("12:21")
    ringing.at("2027-01-03T09:00")
    assert phone.titles() == ["Undated"]


ENDINGS = {
    "completing": lambda user, todo: user.call("complete_todo", id=todo),
    "cancelling": lambda user, todo: change(user, todo, status="cancelled"),
    "deleting": lambda user, todo: user.call("delete_todos", ids=[todo]),
    "dropping the time": lambda user, todo: change(user, todo, clear=["time"]),
    "moving": lambda user, todo: change(user, todo, shift_days=3),
    "archiving": lambda user, _: user.call("save_list", list="Work", archived=True),
    "deleting the list": lambda user, _: user.call("delete_list", list="Work"),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_it_is_silenced_and_undo_brings_it_back(ringing, ann, phone, ending):
    todo = add(ann, list="Work", due="todayT17:00", remind=120)
    made = ENDINGS[ending](ann, todo).data["change"]
    ringing.at("15:01")
    ann.call("undo", change=made)
    ringing.settle()
    assert phone.take() == []
    ringing.at("17:00")
    assert phone.titles() == ["Call Mum"]


def test_undoing_an_add_leaves_nothing_waiting(ringing, ann):
    todo = add(ann, due="2031-01-01T09:00")
    ann.call("undo")
    assert ringing.sql("select from duebook.reminders where todo_id = %s", [todo]).rowcount == 0


def test_a_moved_todo_rings_at_its_new_time_even_after_it_has_rung(ringing, ann, phone):
    todo = add(ann, due="todayT13:00")
    ringing.at("13:00")
    change(ann, todo, due="todayT14:00")
    change(ann, todo, due="todayT15:00")
    ringing.at("14:30")
    assert len(phone.take()) == 1
    ringing.at("15:00")
    assert len(phone.take()) == 1


def test_a_replica_whose_clock_lags_cannot_make_it_ring_again(ringing, ann, phone):
    todo = add(ann, due="todayT13:00")
    ringing.at("13:00")
    ringing.at("12:59")
    ann.call("complete_todo", id=todo)
    ann.call("undo")
    ringing.at("13:01")
    assert len(phone.take()) == 1


@pytest.mark.parametrize("status", ["completed", "skipped"])
def test_the_next_occurrence_rings_without_this_ones_remind_at(ringing, ann, phone, status):
    todo = add(ann, "Pills", due="todayT13:00", repeat="FREQ=DAILY", remind_at=["todayT20:00"])
    ringing.at("13:00")
    change(ann, todo, status=status)
    ringing.at("2027-01-03T12:59")
    assert phone.titles() == ["Pills"]
    ringing.at("2027-01-03T13:00")
    ringing.at("2027-01-03T21:00")
    assert phone.titles() == ["Pills"]


def test_a_repeat_rings_for_who_began_it_whoever_ticks_it(ringing, ann, ben, phone):
    ben.call("complete_todo", id=add(ann, "Bins", list="Home", due="todayT13:00", repeat="FREQ=DAILY"))
    ringing.at("2027-01-03T13:00")
    assert (phone.titles(), ringing.mail.take(ben)) == (["Bins"], [])


def test_it_rings_for_the_assignee_and_again_for_its_author_when_they_leave(ringing, ann, ben, phone):
    todo = add(ann, list="Home", due="todayT17:00", remind=120)
    ben.call("update_todos", changes=[{"id": todo, "assignee": "me"}])
    ringing.at("15:00")
    assert (phone.take(), ringing.mail.subjects(ben)) == ([], ["Reminder: Call Mum"])
    ben.call("set_member", list="Home", member="me", role="none")
    ringing.at("17:00")
    assert (phone.titles(), ringing.mail.take(ben)) == (["Call Mum"], [])


def test_nothing_rings_for_someone_who_has_left_or_is_banned(ringing, ann, ben, phone):
    add(ben, list="Home", due="todayT13:00")
    add(ann, due="todayT13:00")
    ann.call("set_member", list="Home", member="Ben", role="none")
    ringing.ban(ann)
    ringing.at("13:00")
    ringing.at("13:05")
    assert phone.take() + ringing.mail.take(ann) + ringing.mail.take(ben) == []


def test_it_falls_to_the_owner_when_its_author_is_not_in_the_list(ringing, ann, ben, phone):
    add(ben, "Left behind", list="Home", due="todayT13:00")
    change(ann, add(ben, "Moved", list="Home", due="todayT14:00"), list="Inbox")
    ben.call("set_member", list="Home", member="me", role="none")
    ringing.at("13:00")
    ringing.at("14:00")
    assert (phone.titles(), ringing.mail.take(ben)) == (["Left behind", "Moved"], [])


def test_a_deleted_account_leaves_no_trace_and_what_it_set_for_others_rings(ringing, ann, ben, phone):
    add(ben, list="Home", due="todayT17:00", assignee="Ann")
    add(ben, "His own", due="todayT17:00")
    ringing.phone(ben)
    ringing.settle()
    phone.take()
    ringing.sql("delete from auth.users where id = %s", [ben.id])
    for table in (
        "reminders",
        "computed_reminders",
        "assignments",
        "notifications",
        "daily_summaries",
        "devices",
        "deliveries",
        "rate_limits",
        "reminder_links",
    ):
        assert ringing.sql(f"select from duebook.{table} t where strpos(t::text, %s) > 0", [ben.id]).rowcount == 0
    ringing.at("17:00")
    assert phone.titles() == ["Call Mum"]


def test_after_downtime_it_rings_late_once_up_to_a_day(ringing, ann, phone):
    add(ann, "Too old", due="todayT13:00")
    add(ann, "Missed thrice", due="todayT17:00", remind=30, remind_at=["todayT18:00"])
    ringing.at("2027-01-03T13:01")
    (push,) = phone.take()
    assert (push.title, push.body) == ("Missed thrice", "Due yesterday at 17:00")
    assert 4.9 < int(push.headers["TTL"]) / 3600 < 5


def test_a_time_entered_in_the_past_or_imported_rings_nothing_old(ringing, ann, phone):
    add(ann, due="todayT11:00", remind_at=["todayT11:30"])
    text = "title,due\nOld,2027-01-02T11:00\nNew,2027-01-02T15:00\nDay,2027-01-03\n"
    assert "1 of them will ring" in ann.call("import_todos", text=text).data["note"]
    ringing.settle()
    assert phone.take() == []
    ringing.at("15:00")
    assert phone.titles() == ["New"]


def test_many_at_one_moment_are_one_message(ringing, ann, phone):
    ann.call("add_todos", todos=[{"title": f"Step {number}", "due": "todayT13:00"} for number in range(150)])
    ringing.at("13:00")
    (push,) = phone.take()
    assert (push.title, push.actions) == ("150 reminders", [])
    assert push.body.splitlines() == [*(f"Step {number}" for number in range(6)), "and 144 more"]
    assert phone.browser.get(push.path).text.count(">Done<") == 20


def test_a_repeat_keeps_its_clock_time_in_a_new_zone_and_a_single_time_its_instant(ringing, ann, phone):
    add(ann, "Pills", due="todayT14:00", repeat="FREQ=DAILY")
    add(ann, "Flight", due="todayT14:00")
    ann.call("update_settings", timezone="America/New_York")
    ringing.at("18:59")
    assert phone.titles() == ["Flight"]
    ringing.at("19:00")
    assert phone.titles() == ["Pills"]


def test_a_moment_that_a_new_zone_puts_in_the_past_rings_now_and_not_again_on_undo(ringing, ann, phone):
    add(ann, "Pills", due="todayT14:00", repeat="FREQ=DAILY")
    ann.call("update_settings", timezone="Asia/Tokyo")
    assert wait_until(phone.titles) == ["Pills"]
    ann.call("undo")
    ringing.at("14:00")
    assert phone.take() == []


def test_a_moment_that_has_rung_does_not_ring_again_further_west(ringing, ann, phone):
    add(ann, "Pills", due="todayT14:00", remind=60, repeat="FREQ=DAILY")
    ringing.at("13:00")
    ann.call("update_settings", timezone="America/New_York")
    ringing.at("18:59")
    assert len(phone.take()) == 1
    ringing.at("19:00")
    assert len(phone.take()) == 1


def test_times_from_before_a_first_zone_ring_by_its_clocks(ringing):
    user = ringing.user(timezone=None)
    add(user, "Seemed past", due="todayT11:00")
    add(user, "Undated", remind_at=["todayT13:00"])
    user.call("update_settings", timezone="America/New_York")
    ringing.at("15:59")
    assert ringing.mail.take(user) == []
    ringing.at("16:00")
    ringing.at("17:59")
    assert ringing.mail.subjects(user) == ["Reminder: Seemed past"]
    ringing.at("18:00")
    assert ringing.mail.subjects(user) == ["Reminder: Undated"]
