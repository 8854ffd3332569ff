"""Who finished what, the time that is logged, timers, and reports."""

import psycopg
import pytest

from tests.db.helpers import rows_with
from tests.support.calls import add, complete, edit, edit_refused, get, note, share, summaries, titles, undo


def report(user, first="-1y", **arguments):
    rows = user.call("get_report", **{"from": first}, **arguments).data["rows"]
    return {row["name"]: (row["completed"], row["spent"]) for row in rows}


def timer(user):
    return user.call("get_agenda").data.get("timer")


def stop(user, action="stop", **fields):
    return user.call("update_todos", changes=[{"timer": action, **fields}])


def test_log_two_and_a_half_hours_yesterday_on_the_homepage(user):
    todo = add(user, "Homepage", repeat="FREQ=WEEKLY")
    logged = user.call(
        "update_todos", changes=[{"find": "homepage", "spent": 150, "on": "yesterday", "comment": "Hero"}]
    )
    assert logged.tasks[0]["spent"] == get(user, todo)["spent"] == 150 and "comments" not in get(user, todo)
    assert report(user, by="day") == {"2027-01-01": (0, 150)} and "logged time on" in summaries(user)[0]
    assert edit(user, todo, spent=-30).tasks[0]["spent"] == 120
    assert "between 0 and" in edit_refused(user, todo, spent=-121)
    assert "yet to come" in edit_refused(user, todo, spent=5, on="+1d")
    assert "not both" in user.refused("update_todos", changes=[{"where": {"query": "home"}, "spent": 5}])
    user.call("undo")
    undo(user, undo(user, logged))
    assert report(user, by="day") == {"2027-01-01": (0, 150)}

    following = complete(user, todo)
    assert "spent" not in get(user, add(user, "Copy", copy_of=todo)) and "spent" not in following
    edit(user, following["id"], spent=10)
    assert "was changed since, so it stays" in note(edit(user, todo, status="open"))
    assert "150 min of logged time" in note(user.call("delete_todos", ids=[todo])) and report(user) == {
        "Inbox": (0, 10)
    }


def test_emptying_the_trash_leaves_no_word_of_a_timed_and_planned_todo(stack, user):
    todo = add(user, "Quokka", due="today")
    user.call("plan_day", todos=[todo])
    undo(user, edit(user, todo, spent=5, comment="Quokka food"))
    edit(user, todo, spent=5, comment="Quokka bath", timer="start")
    user.call("save_filter", name="Steps", where={"parent": "Quokka"})
    user.call("delete_todos", ids=[todo])
    user.call("empty_trash", list_id=user.sql("select id from duebook.lists where inbox")[0][0])
    assert rows_with(stack, "Quokka") == [] and timer(user) is None and titles(user, filter="Steps") == []


def test_a_completion_that_is_sent_again_logs_its_time_once(user):
    todo = add(user, "Invoice")
    for arguments in ({"title": "invoice"}, {"title": "invoice"}, {"id": todo}):
        user.call("complete_todo", spent=20, **arguments)
    assert report(user) == {"Inbox": (1, 20)}


def test_start_a_timer_on_the_migration(user, other, clock):
    share(user, "Work", other)
    migration, review = add(user, "Migration", list="Work"), add(user, "Review", repeat="FREQ=DAILY")
    user.call("update_todos", changes=[{"find": "migration", "timer": "start"}])
    clock.advance(minutes=25)
    assert (timer(user)["title"], timer(user)["minutes"], timer(other)) == ("Migration", 25, None)
    assert "change" not in edit(user, migration, timer="start").data
    assert "another todo" in edit_refused(user, review, timer="stop")
    assert user.call("sync_todos", app=True).meta["duebook"]["timer"]["todo_id"] == migration

    assert "Logged 25 min" in note(edit(user, review, timer="start"))
    edit(user, review, list="Work")
    clock.advance(minutes=10)
    ticked = user.call("complete_todo", id=review)
    assert [todo.get("spent") for todo in ticked.tasks] == [10, None] and timer(user) is None
    undo(user, ticked)
    assert timer(user)["id"] == review and stop(user, spent=45, comment="Read").tasks[0]["spent"] == 45
    assert "change" not in stop(user).data and report(other) == {"Work": (0, 70)}


def test_a_forgotten_timer_is_never_logged_unasked(user, clock):
    todo = add(user, "Essay")
    edit(user, todo, timer="start")
    clock.advance(hours=13)
    assert "over 12 hours" in edit_refused(user, todo, timer="stop")
    assert "nothing was logged" in note(user.call("complete_todo", id=todo)) and timer(user) is None
    user.call("undo")
    stop(user, "discard")
    assert timer(user) is None and report(user) == {}


def test_a_timer_ends_sensibly_when_another_member_closes_its_todo_or_its_list_is_left(user, other, clock):
    share(other, "Team", user)
    first, second = add(other, "First", list="Team"), add(other, "Second", list="Team")
    edit(user, first, timer="start")
    clock.advance(minutes=15)
    other.call("delete_todos", ids=[first])
    clock.advance(days=2)
    assert (timer(user)["running"], stop(user).tasks[0]["spent"]) == (False, 15)

    edit(user, second, timer="start")
    user.call("set_member", list="Team", member="me", role="none")
    assert timer(user) is None and "its todo is gone" in note(edit(user, add(user, "Own"), timer="start"))


def test_hours_for_each_client_last_month(user, clock):
    acme, globex = add(user, "Site", list="Acme", tags=["web", "rush"]), add(user, "Logo", list="Globex")
    edit(user, acme, spent=90, on="2026-12-01")
    edit(user, acme, spent=600)
    user.call("complete_todo", id=globex, on="2026-12-31", spent=30)
    edit(user, add(user, "Dropped", list="Acme"), status="cancelled")
    user.call("save_list", list="Globex", archived=True, folder="Past")
    clock.advance(days=60)
    december = user.call("get_report", **{"from": "2026-12-01"}, to="2026-12-31").data
    assert december == {
        "rows": [{"name": "Acme", "completed": 0, "spent": 90}, {"name": "Globex", "completed": 1, "spent": 30}],
        "completed": 1,
        "spent": 120,
    }
    assert report(user, by="tag") == {"(no tag)": (1, 30), "rush": (0, 690), "web": (0, 690)}
    assert report(user, folder="past") == {"Globex": (1, 30)} and report(user, list="acme") == {"Acme": (0, 690)}
    assert "no list" in user.refused("get_report", **{"from": "today"}, list="Initech")
    assert "ends before" in user.refused("get_report", **{"from": "today"}, to="-1d")


def test_a_report_counts_days_in_the_readers_zone(new_user):
    user = new_user(timezone="Pacific/Kiritimati")
    user.call("complete_todo", id=add(user, "Early"), spent=5)
    assert report(user, "today", by="day") == {"2027-01-03": (1, 5)} and report(user, to="yesterday") == {}


def test_how_much_did_each_of_us_finish_this_week(stack, user, other):
    share(user, "Home", other)
    bins, own = add(user, "Bins", list="Home", assignee="me", subtasks=["Glass"]), add(user, "Own")
    done = other.call("complete_todo", id=bins, spent=10)
    assert done.tasks[0]["completed_by"] == "Ben" and "completed_by" not in user.call("complete_todo", id=own).tasks[0]
    assert report(user, "monday", by="member") == {"Ana": (1, 0), "Ben": (2, 10)}
    assert report(user, mine=True) == {"Inbox": (1, 0)}
    assert (sorted(titles(user, completed_by="ben")), titles(user, completed_by="me")) == (["Bins", "Glass"], ["Own"])
    undo(user, reopened := edit(user, bins, status="open"))
    assert "completed_by" not in reopened.tasks[0]

    other.call("set_member", list="Home", member="me", role="none")
    assert get(user, bins)["completed_by"] == "Ben" and len(titles(user, completed_by="Ben")) == 2
    with psycopg.connect(stack.superuser_url) as database:
        database.execute("delete from auth.users where id = %s", [other.id])
    assert get(user, bins)["completed_by"] == "A former member" and report(user, by="member")["(unknown)"] == (2, 10)


@pytest.mark.parametrize("by", ["another member", "the same", "a token for one list"])
@pytest.mark.parametrize("way", ["undo", "reopen"])
@pytest.mark.parametrize("timed", ["Bins", "Glass"])
def test_taking_a_tick_back_leaves_an_occurrence_that_is_being_timed(stack, user, other, clock, by, way, timed):
    share(user, "Home", other)
    ticker = {"another member": other, "the same": user}.get(by) or stack.personal_token(user, only_list="Home")
    bins = add(user, "Bins", list="Home", repeat="FREQ=DAILY", subtasks=["Glass"])
    ticked = ticker.call("complete_todo", id=bins)
    user.call("update_todos", changes=[{"find": timed, "timer": "start"}])
    clock.advance(minutes=20)
    assert "so it stays" in note(undo(ticker, ticked) if way == "undo" else edit(ticker, bins, status="open"))
    clock.advance(minutes=5)
    assert timer(user)["title"] == timed and stop(user).tasks[0]["spent"] == 25
