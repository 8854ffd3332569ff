"""Turns, `notify` and snoozes in a list that Ana owns, Ben and Chloe edit, and Vic views."""

from types import SimpleNamespace

import pytest

from tests.support.calls import (
    add,
    complete,
    edit,
    edit_refused,
    get,
    share,
    summaries,
    undo,
)

WEEKLY = {"list": "Home", "due": "todayT18:00", "repeat": "FREQ=WEEKLY"}


@pytest.fixture
def home(user, other, new_user):
    chloe, vic = new_user(timezone="UTC", name="Chloe"), new_user(timezone="UTC", name="Vic")
    for guest, role in ((other, "editor"), (chloe, "editor"), (vic, "viewer")):
        share(user, "Home", guest, role)
    return SimpleNamespace(ana=user, ben=other, chloe=chloe, vic=vic)


def test_covering_a_turn_does_not_change_whose_is_next(home):
    todo = add(home.ana, "Bins", rotate=["me", "Ben", "Chloe"], **WEEKLY)
    edit(home.chloe, todo, assignee="me")
    assert complete(home.chloe, todo)["assignee"] == "Ben"


def test_a_viewer_is_passed_over_and_cannot_be_assigned(home):
    reply = home.ana.call("add_todo", title="Bins", rotate=["Vic", "Ben", "me"], **WEEKLY)
    second = complete(home.ana, reply.tasks[0]["id"])
    third = complete(home.ana, second["id"])
    assert [todo["assignee"] for todo in (reply.tasks[0], second, third)] == ["Ben", "Ana", "Ben"]
    assert "passed over" in reply.text and "cannot be assigned" in edit_refused(home.ana, third["id"], assignee="Vic")
    assert "cannot be assigned" in edit_refused(home.ana, third["id"], rotate=["Vic"])


def test_moving_to_a_list_that_the_assignee_only_views_unassigns(home):
    share(home.ana, "Shed", home.vic)
    assert "assignee" not in edit(home.ana, add(home.ana, "Saw", list="Shed", assignee="Vic"), list="Home").tasks[0]


def test_a_skipped_date_is_nobodys_turn(home):
    todo = add(home.ana, "Bins", rotate=["me", "Ben"], **WEEKLY)
    assert edit(home.ana, todo, skip_dates=["today"]).tasks[0]["assignee"] == "Ana"


@pytest.mark.parametrize(("given", "shown"), [(["me", "vic"], ["Ana", "Vic"]), (["Everyone", "Ben"], ["everyone"])])
def test_notify_carries_over_and_is_cleared_and_undone(home, given, shown):
    following = complete(home.ben, add(home.ana, "Bins", notify=given, **WEEKLY))
    cleared = edit(home.ben, following["id"], clear=["notify"])
    assert (
        "notify" not in cleared.tasks[0] and undo(home.ben, cleared).tasks[0]["notify"] == following["notify"] == shown
    )
    assert "not a member" in edit_refused(home.ana, following["id"], notify=["Zoe"])


def test_moving_to_another_list_drops_who_is_no_member_there(home):
    reply = edit(home.ana, add(home.ana, "Bins", notify=["me", "Ben"], **WEEKLY), list="Inbox")
    assert reply.tasks[0]["notify"] == ["Ana"] and "no longer reminded" in reply.text


@pytest.mark.parametrize(
    ("who", "notify", "change", "left"),
    [
        ("ben", ["Ben", "Vic"], {"leave_notify": True}, ["Vic"]),
        ("vic", ["Ben", "Vic"], {"leave_notify": True}, ["Ben"]),
        ("vic", ["Ben", "Vic"], {"notify": ["Ben"]}, ["Ben"]),
        ("vic", ["Vic"], {"clear": ["notify"]}, None),
        ("vic", ["everyone"], {"leave_notify": True}, ["Ana", "Ben", "Chloe"]),
    ],
)
def test_any_member_can_take_themselves_out(home, who, notify, change, left):
    todo = add(home.ana, "Bins", notify=notify, **WEEKLY)
    reply = edit(getattr(home, who), todo, **change)
    assert reply.tasks[0].get("notify") == get(home.ana, todo).get("notify") == left and reply.data["total"] == 1


@pytest.mark.parametrize(
    "change",
    [{"clear": ["notify"]}, {"notify": ["Chloe"]}, {"leave_notify": True, "title": "Mine"}, {"clear": ["due"]}],
)
def test_a_viewer_changes_nothing_else(home, change):
    before = get(home.ana, todo := add(home.ana, "Bins", notify=["Ben", "Vic"], **WEEKLY))
    assert "view" in edit_refused(home.vic, todo, **change) and get(home.ana, todo) == before


def test_a_stranger_cannot_use_the_viewers_function(home, new_user):
    todo = add(home.ana, "Bins", notify=["everyone"], **WEEKLY)
    ((list_id,),) = home.ana.sql("select list_id from duebook.todos where id = %s", [todo])
    request = f'{{"list_ids": ["{list_id}"], "todos": [{{"id": "{todo}", "leaves": true}}]}}'
    new_user().sql("select duebook.set_viewer_reminders(%s)", [request])
    assert get(home.ana, todo)["notify"] == ["everyone"]


def test_a_snooze_is_personal_replaces_the_last_and_ends_when_the_due_moves(home):
    def snoozes():
        return [get(each, todo).get("snoozed_until") for each in (home.ana, home.ben, home.vic)]

    todo = add(home.ana, "Bins", notify=["everyone"], **WEEKLY)
    history = summaries(home.ana)
    for who, until in ((home.ana, "todayT18:10"), (home.vic, "todayT19:00"), (home.ana, "tomorrowT09:00")):
        assert "remind_at" not in edit(who, todo, snooze=until).tasks[0]
    assert snoozes() == ["2027-01-03T09:00", None, "2027-01-02T19:00"] and summaries(home.ana) == history
    edit(home.vic, todo, clear=["snooze"])
    assert snoozes() == ["2027-01-03T09:00", None, None]
    edit(home.ben, todo, shift_days=3)
    assert snoozes() == [None] * 3


def test_a_rotation_goes_on_from_the_given_assignee(user, other):
    share(user, "Home", other)
    bins = add(user, "Bins", list="Home", repeat="FREQ=WEEKLY", rotate=["me", "Ben"], assignee="Ben")
    assert get(user, bins)["assignee"] == "Ben" and complete(user, bins)["assignee"] == "Ana"


def test_a_copy_in_another_list_keeps_nothing_of_those_who_are_not_in_it(user, other):
    share(user, "Home", other)
    bins = add(user, "Bins", list="Home", repeat="FREQ=WEEKLY", rotate=["Ben", "me"])
    edit(other, bins, comment="Glass too")
    copy = add(user, "Office bins", copy_of=bins, list="Work")
    assert not get(user, copy).keys() & {"assignee", "comments"}
    share(user, "Work", other)
    assert "Ben" not in get(user, copy).get("rotate", ())


def test_a_rotation_that_a_move_shrinks_is_announced(home):
    todo = add(home.ana, "Bins", rotate=["me", "Ben"], **WEEKLY)
    assert "no longer take turns" in edit(home.ana, todo, list="Private").text
