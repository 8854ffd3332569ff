"""The calendar feed: what it holds, and who can read it."""

from datetime import UTC, date, datetime, timedelta

import httpx
import icalendar
import psycopg
import pytest

from tests.formats.helpers import BERLIN
from tests.support.calls import add, share


@pytest.fixture
def link_of(browser_of):
    return lambda user: browser_of(user).calendar_link()


@pytest.fixture(scope="module")
def http():
    with httpx.Client() as client:
        yield client


@pytest.fixture
def events(http):
    def fetch(link):
        response = http.get(link)
        assert (response.status_code, response.headers["content-type"]) == (200, "text/calendar; charset=utf-8")
        found = icalendar.Calendar.from_ical(response.content).walk("VEVENT")
        assert len({event["UID"] for event in found}) == len(found)
        assert all(event["DTSTAMP"] and not event.errors for event in found)
        return found

    return fetch


def summaries(found):
    return sorted(event["SUMMARY"] for event in found)


def alarms(event):
    return [alarm.TRIGGER for alarm in event.walk("VALARM")]


def test_reminders_sections_and_someday(new_user, link_of, events):
    user = new_user(BERLIN)
    todos = [
        {
            "title": "Fly",
            "due": "2027-01-05",
            "section": "Trips",
            "remind_at": ["2027-01-04T20:00"],
            "repeat": "FREQ=YEARLY",
        },
        {"title": "Undated", "remind_at": ["2027-01-06T09:00"]},
        {"title": "Idea", "start": "someday", "due": "2027-01-07", "deadline": "2027-06-01"},
        {"title": "Step", "parent": "Idea", "due": "2027-01-08"},
        {"title": "Dropped", "due": "2027-01-09"},
    ]
    user.call("add_todos", todos=todos)
    user.call("update_todos", changes=[{"find": "Dropped", "status": "cancelled"}])
    fly, reminder, deadline = found = events(link_of(user))
    assert [event["SUMMARY"] for event in found] == ["Fly", "Reminder: Undated", "Deadline: Idea"]
    assert (alarms(fly), fly["DESCRIPTION"]) == ([datetime(2027, 1, 4, 19, tzinfo=UTC)], "List: Inbox\nSection: Trips")
    assert (reminder.start, alarms(reminder)) == (datetime(2027, 1, 6, 8, tzinfo=UTC), [timedelta(0)])
    assert deadline.start == date(2027, 6, 1)


def test_days_times_deadlines_and_alarms(new_user, link_of, events):
    user = new_user(BERLIN)
    todos = [
        {"title": "Day", "due": "2027-01-05", "notes": "a;b,c\nEND:VEVENT"},
        {"title": "Time", "due": "2027-07-05T09:00", "minutes": 45},
        {"title": "Early", "due": "2027-01-06T09:00", "remind": 20},
        {"title": "Tax", "deadline": "2027-04-15"},
        {"title": "Undated"},
        {"title": "Done", "due": "today"},
        {"title": "Trashed", "due": "today"},
        {"title": "Archived", "due": "today", "list": "Old"},
    ]
    user.call("add_todos", todos=todos)
    user.call("complete_todo", title="Done")
    user.call("delete_todos", where={"query": "Trashed"})
    user.call("save_list", list="Old", archived=True)

    found = events(link_of(user))
    assert [event["SUMMARY"] for event in found] == ["Day", "Time", "Early", "Deadline: Tax"]
    day, time, early, tax = found
    assert (day.start, day.end, alarms(day)) == (date(2027, 1, 5), date(2027, 1, 6), [])
    assert day["DESCRIPTION"] == "a;b,c\nEND:VEVENT\n\nList: Inbox"
    assert (time.start, time.duration) == (datetime(2027, 7, 5, 7, tzinfo=UTC), timedelta(minutes=45))
    assert (alarms(time), alarms(early)) == ([timedelta(0)], [timedelta(minutes=-20)])
    assert tax.start == date(2027, 4, 15)


def test_repeats_lie_where_duebook_will_put_them(new_user, link_of, events):
    user = new_user("America/New_York")
    user.call("add_todo", title="Rent", due="2027-01-31T09:00", repeat="FREQ=MONTHLY;COUNT=3", remind=5)
    user.call("add_todo", title="Stretch", repeat="FREQ=DAILY")
    found = events(link_of(user))
    rent = [event for event in found if event["SUMMARY"] == "Rent"]
    assert [f"{event.start:%m-%d %H:%M}" for event in rent] == ["01-31 14:00", "02-28 14:00", "03-31 13:00"]
    assert all(alarms(event) == [timedelta(minutes=-5)] for event in rent)
    assert len(found) - len(rent) == 61


def test_several_hours_a_day_and_skipped_dates(new_user, link_of, events):
    user = new_user("UTC")
    add(user, "Pills", due="2027-01-04T08:00", repeat="FREQ=DAILY;BYHOUR=8,20", skip_dates=["2027-01-05/2027-06-30"])
    starts = [f"{event.start:%m-%d %H}" for event in events(link_of(user))]
    assert starts[:4] == ["01-04 08", "01-04 20", "07-01 08", "07-01 20"]


def test_alarms_go_only_to_those_who_are_reminded(new_user, link_of, events):
    ann, ben = new_user(BERLIN), new_user(BERLIN, "Ben")
    share(ann, "Home", ben)
    timed = {"list": "Home", "due": "2027-01-05T09:00"}
    add(ann, "Hers", remind_at=["2027-01-04T09:00"], **timed)
    add(ann, "His", assignee="Ben", **timed)
    add(ann, "Both", notify=["everyone"], **timed)
    add(ann, "Undated", list="Home", remind_at=["2027-01-04T09:00"])
    rings = [{event["SUMMARY"]: len(alarms(event)) for event in events(link_of(user))} for user in (ann, ben)]
    assert rings == [{"Hers": 2, "His": 0, "Both": 1, "Reminder: Undated": 1}, {"Hers": 0, "His": 1, "Both": 1}]


def test_what_is_on_hold_rings_only_at_its_own_times(new_user, link_of, events):
    user = new_user("UTC")
    add(user, "Trip", start="2027-01-06")
    add(user, "Early", parent="Trip", due="2027-01-05T09:00", remind=5, remind_at=["2027-01-04T09:00"])
    add(user, "On the day", parent="Trip", due="2027-01-06T09:00", remind=24 * 60)
    add(user, "Later", parent="Trip", due="2027-01-07T09:00", remind=5)
    expected = [[datetime(2027, 1, 4, 9, tzinfo=UTC)], [timedelta(0)], [timedelta(minutes=-5)]]
    assert list(map(alarms, events(link_of(user)))) == expected


def test_uids_outlast_edits_and_the_etag_does_not(new_user, link_of, events, http, clock):
    user = new_user(BERLIN)
    (task,) = user.call("add_todo", title="Call", due="2027-01-05").tasks
    link = link_of(user)
    (before,), etag = events(link), http.get(link).headers["etag"]
    clock.advance(minutes=5)
    unchanged = http.get(link, headers={"If-None-Match": f'"other", {etag}'})
    assert (unchanged.status_code, unchanged.content, unchanged.headers["etag"]) == (304, b"", etag)
    assert http.head(link).headers["etag"] == etag

    user.call("update_todos", changes=[{"id": task["id"], "title": "Ring", "due": "2027-02-01"}])
    assert http.get(link, headers={"If-None-Match": etag}).status_code == 200
    (after,) = events(link)
    assert (after["UID"], after["SUMMARY"]) == (before["UID"], "Ring")


def test_a_link_can_be_replaced_and_turned_off(new_user, link_of, browser_of, http):
    user = new_user()
    old, new = link_of(user), link_of(user)
    assert (http.get(old).status_code, http.get(new).status_code) == (404, 200)
    assert browser_of(user).submit("/account/calendar/off").status_code == 303
    assert http.get(new).status_code == 404


def test_only_a_signed_in_form_of_ours_makes_a_link(new_user, link_of, browser_of, http, stack):
    user = new_user()
    link = link_of(user)
    assert browser_of(user).post("/account/calendar", data={"csrf_token": "wrong"}).status_code == 403
    as_assistant = http.post(f"{stack.url}/account/calendar", headers={"Authorization": f"Bearer {user.token}"})
    assert as_assistant.status_code == 303 and "/sign-in" in as_assistant.headers["location"]
    assert http.get(link).status_code == 200


def test_the_secret_is_neither_stored_nor_logged_nor_shown_again(new_user, link_of, browser_of, http, capfd):
    user = new_user()
    link = link_of(user)
    secret = link.rpartition("/")[2].removesuffix(".ics")
    assert http.get(link).status_code == 200
    ((stored,),) = user.sql("select feed_hash from duebook.profiles")
    assert len(stored) == 32 and secret.encode() not in stored
    assert http.get(link.replace(secret, stored.hex())).status_code == 404
    assert secret not in browser_of(user).get("/account").text
    assert secret not in str(user.call("add_todo", title="a", due="today", remind=5))
    assert not [
        line for line in "".join(capfd.readouterr()).splitlines() if secret in line and "HTTP Request" not in line
    ]


def test_feed_and_export_hold_exactly_the_lists_that_a_user_is_in_now(new_user, link_of, events, browser_of):
    owner, stranger = new_user(), new_user()
    owner.call("add_todos", todos=[{"title": "Ours", "list": "Club", "due": "+1d"}, {"title": "Mine", "due": "+1d"}])
    editor, viewer, removed = new_user(), new_user(), new_user(name="Leaver")
    for user, role in ((editor, "editor"), (viewer, "viewer"), (removed, "editor")):
        invitation = owner.call("share_list", list="Club", role=role).data["link"]
        user.call("join_list", link=invitation)
    expected = {owner: ["Mine", "Ours"], editor: ["Ours"], viewer: ["Ours"], removed: [], stranger: []}
    links = {user: link_of(user) for user in expected}
    assert summaries(events(links[removed])) == ["Ours"]
    owner.call("set_member", list="Club", member="Leaver", role="none")

    for user, titles in expected.items():
        assert summaries(events(links[user])) == titles
        export = browser_of(user).get("/account/export")
        assert sorted(todo["title"] for todo in export.json()["todos"]) == titles
        assert owner.id not in export.text and owner.email not in export.text


@pytest.mark.parametrize(
    "ending",
    [
        "update auth.users set banned_until = now() + interval '1 day' where id = %s",
        "update auth.users set deleted_at = now() where id = %s",
        "delete from auth.users where id = %s",
    ],
)
def test_a_banned_or_deleted_users_feed_ends_at_once(new_user, link_of, http, stack, ending):
    user = new_user()
    link = link_of(user)
    etag = http.get(link).headers["etag"]
    with psycopg.connect(stack.superuser_url) as connection:
        connection.execute(ending, [user.id])
    assert http.get(link, headers={"If-None-Match": etag}).status_code == 404


def test_a_user_cannot_run_the_feeds_function(new_user):
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        new_user().sql("select duebook.read_calendar_feed('{}')")
