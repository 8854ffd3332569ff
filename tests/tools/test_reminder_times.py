"""`remind_at`: times to ring that belong to one occurrence."""

from tests.support.calls import add, complete, edit, get


def test_five_times_to_ring_are_the_most_and_a_snooze_is_none_of_them(user):
    times = [f"tomorrowT0{hour}:00" for hour in range(1, 7)]
    assert "5" in user.refused("add_todo", title="Call", remind_at=times)
    todo = add(user, "Call", remind_at=times[:5])
    assert len(edit(user, todo, snooze="+20min").tasks[0]["remind_at"]) == 5


def test_a_time_to_ring_on_a_repeat_says_that_it_rings_once_and_what_would_repeat(user):
    yearly = {"due": "2027-03-14", "repeat": "FREQ=YEARLY", "remind_at": ["2027-02-28T09:00"]}
    assert "for this occurrence only" in user.call("add_todo", title="Insurance", **yearly).data["note"]
    later = add(user, "Tax", remind_at=["2027-02-28T09:00"])
    assert "`remind`" in edit(user, later, repeat="FREQ=YEARLY").data["note"]


def test_times_to_ring_belong_to_one_occurrence_and_keep_their_clock_until_there_is_a_zone(new_user):
    user = new_user()
    todo = add(user, "Call", remind_at=["tomorrowT17:00", "todayT18:00"], repeat="FREQ=WEEKLY")
    user.call("update_settings", timezone="Asia/Tokyo")
    assert get(user, todo)["remind_at"] == ["2027-01-02T18:00", "2027-01-03T17:00"]
    assert "remind_at" not in complete(user, todo)
    assert "time of day" in user.refused("add_todo", title="A", remind_at=["tomorrow"])
