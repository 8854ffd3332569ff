"""What travels each way, and that nothing is lost on the way round."""

from datetime import UTC, date, datetime, timedelta

import pytest

from tests.caldav.client import APPLE, Client, alarm, changed, ics, parsed, vtodo
from tests.support.calls import add, complete, edit, find, get, share, titles


def triggers(text):
    return [each["TRIGGER"].dt for each in parsed(text).walk("VALARM")]


def only(user, **conditions):
    (todo,) = find(user, **conditions)
    return todo


def test_a_todos_fields_reach_the_client_and_writing_them_back_changes_nothing(ann, phone, inbox):
    parent = add(ann, "Trip")
    fields = {"notes": "a, b;\nc\\ <&> 日本語" * 9, "priority": "high", "tags": ["x,y", "z"], "start": "2027-01-04"}
    todo = add(ann, "Pack", due="2027-01-09T09:30", remind=15, remind_at=["2027-01-08T20:00"], parent=parent, **fields)
    text = phone.get(path := f"{inbox}{todo}.ics")
    shown = parsed(text)
    assert (shown["SUMMARY"], shown["DESCRIPTION"], shown["PRIORITY"]) == ("Pack", fields["notes"], 1)
    assert (shown.categories, shown["RELATED-TO"]) == (["x,y", "z"], parent)
    assert (shown["DUE"].dt, shown["DTSTART"].dt.date()) == (datetime(2027, 1, 9, 8, 30, tzinfo=UTC), date(2027, 1, 4))
    assert triggers(text) == [timedelta(), timedelta(minutes=-15), datetime(2027, 1, 8, 19, tzinfo=UTC)]
    assert "METHOD" not in text and "TZID:Europe/Berlin" in text
    history = ann.call("list_changes").data
    phone.put(path, text)
    assert ann.call("list_changes").data == history and phone.get(path) == text


def test_a_clients_fields_reach_duebook_with_history_and_can_be_cleared(ann, phone, inbox):
    lines = ("SUMMARY:Pack", "DESCRIPTION:a\\nb", "PRIORITY:3", "CATEGORIES:x,y", "DTSTART:20270104T070000Z")
    path = phone.add(inbox, "a", *lines, "DUE;TZID=America/New_York:20270109T033000", alarm("TRIGGER;RELATED=END:-P1W"))
    todo = only(ann)
    assert (todo["notes"], todo["priority"], todo["tags"], todo["start"]) == ("a\nb", "high", ["x", "y"], "2027-01-04")
    assert todo["due"].startswith("2027-01-09T09:30") and todo["remind"] == 7 * 24 * 60
    shown = parsed(phone.get(path))
    assert (shown["PRIORITY"], shown["DTSTART"].dt) == (3, datetime(2027, 1, 4, 7, tzinfo=UTC))
    phone.edit(path, without=("DESCRIPTION", "PRIORITY", "CATEGORIES", "DTSTART", "DUE", "VALARM"))
    assert not {"notes", "priority", "tags", "start", "due", "remind"} & {
        name for name, value in only(ann).items() if value
    }
    assert [each["via"] for each in ann.call("list_changes").data["changes"][:2]] == ["Phone", "Phone"]
    ann.call("undo")
    assert only(ann) == todo


@pytest.mark.parametrize("how", ["edits", "rebuilds", "apple"])
def test_a_write_wipes_nothing_that_the_client_does_not_know(ann, phone, new_user, how):
    share(ann, "Home", new_user(name="Ben"))
    parent, blocker = add(ann, "House", list="Home", section="Jobs"), add(ann, "Keys", list="Home")
    fields = {"assignee": "Ben", "deadline": "2027-02-01", "blocked_by": [blocker], "minutes": 20, "remind": 10}
    todo = add(
        ann, "Bins", parent=parent, due="2027-01-09", start="2027-01-05", repeat="FREQ=WEEKLY", tags=["x"], **fields
    )
    before, path = get(ann, todo), f"{phone.calendars()['Home']}{todo}.ics"
    text, day = phone.get(path), "DUE;VALUE=DATE:20270109"
    bodies = {
        "edits": changed(text, "SUMMARY:Bins out"),
        "rebuilds": ics(vtodo(todo, "SUMMARY:Bins out", day)),
        "apple": ics(
            vtodo(todo, "SUMMARY:Bins out", day, "DTSTART;VALUE=DATE:20270109", "RRULE:FREQ=WEEKLY"), product=APPLE
        ),
    }
    phone.put(path, bodies[how])
    assert get(ann, todo) == before | {"title": "Bins out"}


@pytest.mark.parametrize("keeps_stamp", [True, False])
def test_a_stale_write_does_not_undo_what_was_changed_meanwhile(ann, phone, inbox, keeps_stamp):
    todo = add(ann, "Call", notes="Old", tags=["a", "b"], due="2027-01-05")
    text = changed(phone.get(path := f"{inbox}{todo}.ics"), without=() if keeps_stamp else ["X-DUEBOOK-VERSION"])
    edit(
        ann,
        todo,
        title="Call Mum",
        add_tags=["c"],
        remove_tags=["a"],
        priority="low",
        clear=["notes"],
        status="completed",
    )
    phone.put(path, changed(text, "DUE;VALUE=DATE:20270107", "CATEGORIES:a,b,d"))
    now = get(ann, todo)
    assert (now["title"], now["tags"], now["priority"], now["due"]) == (
        "Call Mum",
        ["b", "c", "d"],
        "low",
        "2027-01-07",
    )
    assert now["completed"] and not now.get("notes")
    phone.put(path, text)  # it takes its own edit back, still without reading
    assert (get(ann, todo)["due"], get(ann, todo)["tags"]) == ("2027-01-05", ["b", "c"])


def test_a_stale_write_leaves_a_todo_where_someone_else_put_it(ann, phone, inbox):
    moved, trashed = add(ann, "Moved"), add(ann, "Trashed")
    texts = phone.query(inbox)
    edit(ann, moved, list="Work")
    edit(ann, trashed, status="trashed")
    for path, text in texts.items():
        phone.put(path, changed(text, "DESCRIPTION:Edited"))
    assert phone.query(inbox) == {}
    assert only(ann, list="Work")["notes"] == only(ann, status="trashed")["notes"] == "Edited"


def test_what_duebook_does_not_understand_comes_back(ann, phone, inbox):
    place = alarm("TRIGGER;VALUE=DATE-TIME:19760401T005545Z", "X-APPLE-PROXIMITY:ARRIVE")
    own = ["GEO:48.1;11.5", 'X-ODD;A="b:c":d\\,e', "STATUS:IN-PROCESS", "PERCENT-COMPLETE:40", "RRULE:FREQ=HOURLY"]
    path = phone.add(inbox, "a", "SUMMARY:Pill", "DUE:20270105T090000Z", *own, place)
    todo = only(ann)
    assert "cannot run this repeat rule: FREQ=HOURLY" in todo["notes"] and not todo.get("repeat")
    edit(ann, todo["id"], title="Pills")
    text = phone.get(path)
    assert all(f"\r\n{line}\r\n" in text for line in (*own, place))
    phone.edit(path, "RRULE:FREQ=DAILY", without=["GEO"])
    assert not only(ann).get("notes") and only(ann)["repeat"]
    assert "GEO" not in (text := phone.get(path)) and "HOURLY" not in text and place in text


def test_alarms_go_to_recipients_and_ours_never_become_reminders(stack, ann, phone, new_user):
    share(ann, "Home", ben := new_user("Europe/Berlin"))
    todo = add(ann, "Dentist", list="Home", due="2027-01-05T09:00", remind=30)
    before, path, bens = get(ann, todo), f"{phone.calendars()['Home']}{todo}.ics", Client(stack, ben)
    assert triggers(bens.get(path)) == []
    bens.edit(path, alarm("TRIGGER;RELATED=END:-PT5M"))
    assert triggers(bens.get(path)) == [timedelta(minutes=-5)]
    instants = [alarm(f"TRIGGER;VALUE=DATE-TIME:20270105T{time}Z") for time in ("073000", "080000")]
    phone.edit(path, *instants, without=["VALARM"])
    assert get(ann, todo) == before and triggers(phone.get(path)) == [timedelta(), timedelta(minutes=-30)]


def test_a_zone_that_one_user_defines_is_nobody_elses(stack, new_user):
    for offset, shown in (("+0300", "T06:00"), ("-0500", "T14:00")):
        client = Client(stack, user := new_user("UTC"))
        zone = f"BEGIN:STANDARD\nDTSTART:19700101T000000\nTZOFFSETFROM:{offset}\nTZOFFSETTO:{offset}\nEND:STANDARD"
        body = ics(f"BEGIN:VTIMEZONE\nTZID:Home\n{zone}\nEND:VTIMEZONE", vtodo("a", "DUE;TZID=Home:20270105T090000"))
        client.put(f"{client.calendars()['Inbox']}a.ics", body)
        assert shown in only(user)["due"]


def test_a_subtask_may_come_before_its_parent_and_makes_no_phantom(ann, phone, inbox):
    child = phone.add(inbox, "child", "SUMMARY:Socks", "RELATED-TO:a/b\\,c d")
    assert titles(ann) == ["Socks"] and parsed(phone.get(child))["RELATED-TO"] == "a/b,c d"
    parent = phone.put(f"{inbox}a%2Fb%20c.ics", ics(vtodo("a/b\\,c d", "SUMMARY:Pack")))
    assert parsed(phone.query(inbox)[parent])["UID"] == "a/b,c d"
    assert titles(ann, parent="Pack") == ["Socks"]
    phone.edit(parent, "RELATED-TO:child")  # a cycle
    phone.edit(child, without=["RELATED-TO"])
    assert titles(ann, parent="Pack") == [] and "RELATED-TO" not in phone.get(child)


def test_the_order_travels_both_ways(ann, phone, inbox):
    ids = [add(ann, title) for title in "ABC"]

    def orders():
        return {
            str(todo["SUMMARY"]): int(todo["X-APPLE-SORT-ORDER"]) for todo in map(parsed, phone.query(inbox).values())
        }

    phone.edit(f"{inbox}{ids[2]}.ics", f"X-APPLE-SORT-ORDER:{orders()['A'] + 1}")
    assert titles(ann, list="Inbox", sort="plan") == list("ACB")
    edit(ann, ids[1], after="top")
    assert sorted("ABC", key=orders().get) == list("BAC")


@pytest.mark.parametrize("child_first", [False, True])
@pytest.mark.parametrize("how", ["delete first", "put first", "move"])
def test_a_move_keeps_the_todo_and_its_subtask(ann, phone, inbox, how, child_first):
    ann.call("save_list", name="Work")
    parent = add(ann, "Plan", deadline="2027-02-01")
    child, work = add(ann, "Step", parent=parent), phone.calendars()["Work"]
    texts = phone.query(inbox)
    for path, text in reversed(texts.items()) if child_first else texts.items():
        target = path.replace(inbox, work)
        if how == "move":
            phone.send("MOVE", path, destination=phone.url + target)
            continue
        if how == "delete first":
            phone.send("DELETE", path)
        phone.put(target, text, if_none_match="*")
        assert phone.send("DELETE", path).status_code == 404
    assert [each["id"] for each in find(ann, status="all", list="Work", sort="plan")] == [parent, child]
    assert titles(ann, parent=parent) == ["Step"] and get(ann, parent)["deadline"] == "2027-02-01"
    assert titles(ann, status="trashed") == [] and phone.query(inbox) == {}


def test_todos_of_one_name_can_meet_in_a_list(ann, phone, inbox):
    ann.call("save_list", name="Work")
    for calendar, uid in ((inbox, "first"), (phone.calendars()["Work"], "second")):
        phone.put(f"{calendar}1.ics", ics(vtodo(uid, f"SUMMARY:{uid}")))
    edit(ann, only(ann, list="Work")["id"], list="Inbox")
    assert len(phone.query(inbox)) == 2
    phone.delete(f"{inbox}1.ics")
    phone.put(f"{inbox}1.ics", ics(vtodo("third", "SUMMARY:third")))
    edit(ann, only(ann, status="trashed")["id"], status="restored")
    assert len(phone.query(inbox)) == 3


def test_clearing_completed_todos_keeps_logged_time(ann, phone, inbox):
    plain, timed = add(ann, "Plain"), add(ann, "Timed")
    edit(ann, add(ann, "Step", parent=timed), spent=45)
    for todo in (plain, timed):
        complete(ann, todo)
    _, token = phone.sync(inbox)
    for todo in (plain, timed):
        phone.delete(f"{inbox}{todo}.ics")
    assert list(phone.sync(inbox, token)[0].values()) == [None] * 3 and phone.query(inbox) == {}
    assert titles(ann, status="trashed") == ["Plain"] and only(ann, query="Step", status="completed")["spent"] == 45
    edit(ann, timed, status="open")
    assert len(phone.query(inbox)) == 2


@pytest.mark.parametrize("start", ["2027-03-01", "someday"])
@pytest.mark.parametrize("held", ["Lesson", "Course", "the list"])
def test_what_is_on_hold_rings_only_at_its_fixed_times(ann, phone, held, start):
    add(ann, "Course", list="Italian", subtasks=["Term"])
    todo = add(ann, "Lesson", parent="Term", due="2027-01-05T09:00", remind=30, remind_at=["2027-01-04T10:00"])
    calendar = phone.calendars()["Italian"]
    path, fixed = f"{calendar}{todo}.ics", datetime(2027, 1, 4, 9, tzinfo=UTC)

    def after(**hold):
        _, token = phone.sync(calendar)
        ann.call("save_list", list="Italian", **hold) if held == "the list" else edit(ann, held, **hold)
        assert phone.ask_for_changes(calendar, token).status_code == 403 or path in phone.sync(calendar, token)[0]
        return triggers(phone.get(path))

    assert after(start=start) == [fixed]
    phone.edit(path, "PRIORITY:1")
    assert after(clear=["start"]) == [timedelta(), timedelta(minutes=-30), fixed]


@pytest.mark.parametrize(("ticked_at", "spent"), [("123000", 30), ("000000", 360)])
def test_a_tick_that_comes_late_stops_the_timer_when_it_was_made(ann, phone, inbox, clock, ticked_at, spent):
    edit(ann, todo := add(ann, "Homepage"), timer="start")
    clock.advance(hours=6)
    phone.edit(f"{inbox}{todo}.ics", "STATUS:COMPLETED", f"COMPLETED:20270102T{ticked_at}Z")
    assert get(ann, todo)["spent"] == spent


def test_a_todo_that_was_saved_from_a_client_imports_without_its_stamp(ann, phone, inbox, new_user):
    text = phone.get(f"{inbox}{add(ann, 'Tent')}.ics")
    assert "notes" not in new_user().call("import_todos", text=text).tasks[0]


def test_a_todo_that_comes_back_from_a_trash_hidden_from_a_member_hides_none_of_theirs(stack, ann, new_user):
    share(ann, "Home", ben := new_user())
    bens = Client(stack, ben)
    home = bens.calendars()["Home"]
    path = bens.add(home, "a", "SUMMARY:Old")
    ben.call("set_member", list="Home", member="me", role="none")
    edit(ann, "Old", status="trashed")
    share(ann, "Home", ben)
    bens.add(home, "a", "SUMMARY:New")
    edit(ann, "Old", status="restored")
    shown = {each: parsed(text)["SUMMARY"] for each, text in bens.query(home).items()}
    assert shown.pop(path) == "New" and list(shown.values()) == ["Old"]
