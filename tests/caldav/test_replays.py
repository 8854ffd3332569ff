"""Apple Reminders, Tasks.org, DAVx5 and Thunderbird, replayed from their source and from reports of faults."""

import re
from datetime import date

import pytest

from tests.caldav.client import APPLE, HOME, NAMESPACES, TASKS_ORG, alarm, changed, ics, parsed, vtodo
from tests.support.calls import add, complete, edit, find, get, titles

DONE = ("STATUS:COMPLETED", "COMPLETED:20270102T110000Z", "PERCENT-COMPLETE:100")
ONLY_TODOS = '<C:supported-calendar-component-set><C:comp name="VTODO"/></C:supported-calendar-component-set>'


def dues(user, status="open"):
    return sorted(todo["due"][:16] for todo in find(user, status=status) if todo.get("due"))


def discover(client, start, asked):
    """From a host's name to the calendars' properties."""
    moved = client.send("PROPFIND", start, depth="0")
    assert moved.status_code == 301
    root = moved.headers["location"]
    principal = client.propfind(root, "<current-user-principal/><principal-URL/>")[root]["current-user-principal"][
        0
    ].text
    assert "calendar-access" in client.send("OPTIONS", principal).headers["dav"]
    found = client.propfind(principal, "<C:calendar-home-set/><S:dropbox-home-URL/><C:schedule-inbox-URL/>")[principal]
    home = found["calendar-home-set"][0].text
    listed = client.propfind(home, f"<resourcetype/><displayname/><C:supported-calendar-component-set/>{asked}", 1)
    calendars = {path: each for path, each in listed.items() if len(each["resourcetype"]) == 2}
    assert all(each["supported-calendar-component-set"][0].get("name") == "VTODO" for each in calendars.values())
    return calendars


def apple_reminder(uid, title, day, *lines):
    when = f";TZID=Europe/Berlin:{day}T090000"
    ring = alarm(f"TRIGGER;VALUE=DATE-TIME:{day}T080000Z", "UID:AL-1", "X-WR-ALARMUID:AL-1")
    return ics(vtodo(uid, f"SUMMARY:{title}", f"DTSTART{when}", f"DUE{when}", *lines, ring), product=APPLE)


@pytest.mark.parametrize("copy_first", [False, True])
def test_apple_reminders(ann, phone, copy_first):
    asked = '<sync-token/><S:getctag/><S:pushkey/><owner/><bulk-requests xmlns="http://me.com/_namespace/"/>'
    ((inbox, found),) = discover(phone, "/.well-known/caldav", asked).items()
    body = (
        f"<C:mkcalendar {NAMESPACES}><set><prop><displayname>Home</displayname>{ONLY_TODOS}</prop></set></C:mkcalendar>"
    )
    home = f"{HOME}6F1C-77/"
    assert phone.send("MKCALENDAR", home, body).status_code == 201
    asked_for = add(ann, "From the chat")
    assert list(phone.sync(inbox, found["sync-token"].text)[0]) == [f"{inbox}{asked_for}.ics"]

    phone.put(f"{inbox}R1.ics", apple_reminder("R1", "Bin", "20270102", "RRULE:FREQ=WEEKLY"), if_none_match="*")
    etag = phone.send("GET", f"{inbox}R1.ics").headers["etag"]
    phone.put(f"{inbox}R1.ics", apple_reminder("R1", "Bins", "20270102", "RRULE:FREQ=WEEKLY"), if_match=etag)
    assert phone.send("MOVE", f"{inbox}R1.ics", destination=f"{phone.url}{home}R1.ics").status_code == 201
    (todo,) = find(ann, list="Home")
    assert todo["title"] == "Bins" and not {"start", "remind_at", "remind"} & set(todo)
    edit(ann, todo["id"], add_tags=["chore"])

    phone.get(f"{home}R1.ics")
    _, token = phone.sync(home)
    writes = [
        (f"{home}R1.ics", apple_reminder("R1", "Bins", "20270109", "RRULE:FREQ=WEEKLY")),
        (f"{home}R2.ics", apple_reminder("R2", "Bins", "20270102", *DONE)),
    ]
    for path, text in reversed(writes) if copy_first else writes:
        phone.put(path, text)
    assert (dues(ann), dues(ann, "completed")) == (["2027-01-09T09:00"], ["2027-01-02T09:00"])
    assert (
        {path for path, etag in phone.sync(home, token)[0].items() if etag}
        == set(phone.query(home))
        == set(dict(writes))
    )
    assert find(ann, list="Home")[0]["tags"] == ["chore"] and "BEGIN:VALARM" in phone.get(f"{home}R1.ics")


def test_tasks_org(ann, phone):
    ((inbox, found),) = discover(phone, "/.well-known/caldav", "<S:getctag/><current-user-privilege-set/>").items()
    kind = "<resourcetype><collection/><C:calendar/></resourcetype>"
    body = f"<mkcol {NAMESPACES}><set><prop>{kind}<displayname>Home</displayname>{ONLY_TODOS}</prop></set></mkcol>"
    home = f"{HOME}4471/"
    assert phone.send("MKCOL", home, body).status_code == 201
    lines = (
        "SUMMARY:Water",
        "DUE;TZID=Europe/Berlin:20270102T180001",
        "RRULE:FREQ=DAILY;INTERVAL=2;COUNT=3",
        "PRIORITY:9",
    )
    path = phone.add(inbox, "901", *lines, "X-APPLE-SORT-ORDER:820000000", alarm("TRIGGER;RELATED=END:PT0S"))
    assert phone.propfind(inbox, "<S:getctag/>")[inbox]["getctag"].text != found["getctag"].text
    text = changed(phone.get(path), "SUMMARY:Water plants")
    phone.delete(path)
    path = phone.put(f"{home}901.ics", text)
    step = phone.add(home, "902", "SUMMARY:Fill can", "RELATED-TO:901")
    phone.edit(step, *DONE)

    texts = phone.query(home)
    for day, left in (("04", 2), ("06", 1)):  # twice before it reads again, unticking the subtask as it does
        due = [f"{name};TZID=Europe/Berlin:202701{day}T180001" for name in ("DUE", "DTSTART")]
        phone.put(path, changed(texts[path], *due, f"RRULE:FREQ=DAILY;COUNT={left};INTERVAL=2"))
        phone.put(step, changed(texts[step], "STATUS:NEEDS-ACTION", without=("COMPLETED", "PERCENT-COMPLETE")))
    assert (dues(ann), dues(ann, "completed")) == (["2027-01-06T18:00"], ["2027-01-02T18:00", "2027-01-04T18:00"])
    shown = {path: parsed(text) for path, text in phone.query(home).items()}
    assert {path for path, todo in shown.items() if todo["STATUS"] == "NEEDS-ACTION"} == {path, step}
    assert (shown[step]["RELATED-TO"], shown[path]["RRULE"]["COUNT"], len(shown)) == ("901", [1], 6)
    assert len(shown[path].walk("VALARM")) == 1 and titles(ann, status="trashed") == []


def test_davx5_with_jtx_board(ann, phone):
    ((inbox, _),) = discover(phone, "/", "<supported-report-set/><A:calendar-color/>").items()
    home = f"{HOME}c0ffee/"
    assert phone.send("MKCALENDAR", home).status_code == 201
    master = ("SUMMARY:Stretch", "DTSTART;VALUE=DATE:20270101", "DUE;VALUE=DATE:20270101", "RRULE:FREQ=DAILY")
    path = phone.put(f"{inbox}j.ics", ics(vtodo("j", *master)), if_none_match="*")
    etag = phone.propfind(inbox, "<getetag/>", 1)[path]["getetag"].text
    text = phone.multiget(inbox, [path])[path]["calendar-data"].text
    phone.put(path, changed(text, "DESCRIPTION:Slowly"), if_match=etag)
    assert phone.send("PUT", path, text, if_match=etag).status_code == 412
    phone.put(f"{home}j.ics", text := phone.get(path), if_none_match="*")
    assert phone.send("DELETE", path).status_code == 404
    instances = [vtodo("j", "SUMMARY:Stretch", f"RECURRENCE-ID;VALUE=DATE:2027010{day}", *DONE) for day in (2, 1)]
    for _ in range(2):
        phone.put(f"{home}j.ics", text.replace("END:VCALENDAR", "\r\n".join([*instances, "END:VCALENDAR"])))
    assert (dues(ann), dues(ann, "completed")) == (["2027-01-03"], ["2027-01-01", "2027-01-02"])
    assert {todo["notes"] for todo in find(ann, status="all")} == {"Slowly"}


def test_a_later_occurrence_that_thunderbird_changes_becomes_a_todo(ann, phone, inbox):
    todo = add(ann, "Run", due="2027-01-02", repeat="FREQ=WEEKLY")
    text = changed(phone.get(path := f"{inbox}{todo}.ics"), "EXDATE;VALUE=DATE:20270116")
    instance = vtodo(todo, "SUMMARY:Race", "RECURRENCE-ID;VALUE=DATE:20270109", "DUE;VALUE=DATE:20270110")
    for _ in range(2):
        phone.put(path, text.replace("END:VCALENDAR", f"{instance}\nEND:VCALENDAR"))
    assert titles(ann) == ["Run", "Race"] and complete(ann, todo)["due"] == "2027-01-23"


@pytest.mark.parametrize("tick", [DONE, ("DUE;VALUE=DATE:20270109",)])
@pytest.mark.parametrize("assistant_first", [False, True])
def test_a_series_keeps_its_address_and_advances_once(ann, phone, inbox, tick, assistant_first):
    todo = add(ann, "Bins", due="2027-01-02", repeat="FREQ=WEEKLY", section="Chores")
    text = changed(phone.get(path := f"{inbox}{todo}.ics"), *tick)
    if assistant_first:
        complete(ann, todo)
    for _ in range(2):
        phone.put(path, text)
    assert (dues(ann), dues(ann, "completed")) == (["2027-01-09"], ["2027-01-02"]) and find(ann)[0][
        "section"
    ] == "Chores"
    shown = {each: parsed(text) for each, text in phone.query(inbox).items()}
    series, (closed,) = shown.pop(path), shown.values()
    assert (series["UID"], series["DUE"].dt, series["STATUS"]) == (todo, date(2027, 1, 9), "NEEDS-ACTION")
    assert closed["UID"] != todo and "RRULE" not in closed

    _, token = phone.sync(inbox)
    ann.call("undo")
    assert {each: bool(etag) for each, etag in phone.sync(inbox, token)[0].items()} == {
        path: True,
        next(iter(shown)): False,
    }
    assert parsed(phone.get(path))["DUE"].dt == date(2027, 1, 2)


def test_any_other_move_of_the_due_is_a_reschedule(ann, phone, inbox):
    todo = add(ann, "Bins", due="2027-01-02", repeat="FREQ=WEEKLY")
    phone.edit(f"{inbox}{todo}.ics", "DUE;VALUE=DATE:20270104", "DTSTART;VALUE=DATE:20270104")
    assert get(ann, todo)["due"] == "2027-01-04" and dues(ann, "completed") == []


def test_a_tick_that_is_taken_back_or_cleared_away_before_the_next_read_leaves_the_series(ann, phone, inbox):
    todo = add(ann, "Bins", due="2027-01-02", repeat="FREQ=WEEKLY")
    text = phone.get(path := f"{inbox}{todo}.ics")
    phone.put(path, changed(text, *DONE))
    phone.put(path, text)
    assert dues(ann, "all") == ["2027-01-02"]
    phone.put(path, changed(text, *DONE))
    phone.delete(path)
    assert dues(ann) == ["2027-01-09"] and path in phone.query(inbox)


@pytest.mark.parametrize("tick", [DONE, ("DUE;VALUE=DATE:20270109", "DTSTART;VALUE=DATE:20270109")])
def test_a_late_tick_of_an_occurrence_that_was_skipped_leaves_the_later_ones(ann, phone, inbox, tick):
    todo = add(ann, "Bins", due="2027-01-02", repeat="FREQ=WEEKLY")
    text = phone.get(path := f"{inbox}{todo}.ics")
    for _ in range(2):
        edit(ann, todo, status="skipped")
    for _ in range(2):
        phone.put(path, changed(text, *tick, "SUMMARY:All bins"))
    assert (dues(ann, "all"), titles(ann)) == (["2027-01-16"], ["All bins"])
    phone.edit(path, *DONE)
    assert dues(ann) == ["2027-01-23"]


def from_tasks_org(text, *lines):
    return re.sub("PRODID:.*", f"PRODID:{TASKS_ORG}", changed(text, *lines))


@pytest.mark.parametrize("zones", [["America/New_York"], ["Asia/Tokyo", "Europe/London"]])
@pytest.mark.parametrize("write", [changed, from_tasks_org])
def test_ticks_by_moving_the_due_outlast_a_change_of_zone(ann, phone, inbox, zones, write):
    todo = add(ann, "Bins", due="2027-01-02T09:00", repeat="FREQ=WEEKLY")
    text = phone.get(path := f"{inbox}{todo}.ics")
    for zone in zones:
        ann.call("update_settings", timezone=zone)
    for day in ("09", "16"):
        phone.put(path, write(text, *(f"{name};TZID=Europe/Berlin:202701{day}T090000" for name in ("DUE", "DTSTART"))))
    assert (dues(ann), dues(ann, "completed")) == (["2027-01-16T09:00"], ["2027-01-02T09:00", "2027-01-09T09:00"])


def test_a_completed_instance_outlasts_a_change_of_zone(ann, phone, inbox):
    todo = add(ann, "Bins", due="2027-01-02T09:00", repeat="FREQ=WEEKLY")
    text = phone.get(path := f"{inbox}{todo}.ics")
    ann.call("update_settings", timezone="America/New_York")
    instance = vtodo(todo, "SUMMARY:Bins", "RECURRENCE-ID;TZID=Europe/Berlin:20270102T090000", *DONE)
    phone.put(path, text.replace("END:VCALENDAR", f"{instance}\r\nEND:VCALENDAR"))
    assert (dues(ann), dues(ann, "completed")) == (["2027-01-09T09:00"], ["2027-01-02T09:00"])


@pytest.mark.parametrize(
    ("rule", "due", "sent_rule", "moved_to", "ticked"),
    [
        ("MONTHLY", "2026-12-01", "MONTHLY", "2027-02-01", ["2026-12-01", "2027-01-01"]),
        ("MONTHLY", "2026-11-02", "MONTHLY", "2027-01-02", ["2026-11-02", "2026-12-02"]),
        ("DAILY", "2026-12-31", "DAILY", "2027-01-03", ["2026-12-31", "2027-01-01", "2027-01-02"]),
        ("WEEKLY;COUNT=5", "2027-01-02", "WEEKLY;COUNT=3", "2027-01-16", ["2027-01-02", "2027-01-09"]),
        ("MONTHLY;COUNT=5", "2026-12-01", "MONTHLY;COUNT=5", "2027-02-01", []),  # it did not count down
        ("MONTHLY", "2026-12-01", "MONTHLY", "2027-02-03", []),  # no date of the series
        ("WEEKLY", "2027-01-02", "WEEKLY", "2027-01-16", []),  # put off past a date that is yet to come
        ("DAILY", "2026-12-30", "DAILY", "2027-01-02", []),  # overdue, and moved to today
    ],
)
def test_tasks_org_ticks_several_times_in_one_move(ann, phone, inbox, rule, due, sent_rule, moved_to, ticked):
    todo = add(ann, "Rent", due=due, repeat=f"FREQ={rule}")
    lines = (f"{name};VALUE=DATE:{moved_to.replace('-', '')}" for name in ("DUE", "DTSTART"))
    text = from_tasks_org(phone.get(path := f"{inbox}{todo}.ics"), *lines, f"RRULE:FREQ={sent_rule}")
    for _ in range(2):
        phone.put(path, text)
    assert (dues(ann), dues(ann, "completed")) == ([moved_to], ticked)
    assert parsed(phone.get(path))["DUE"].dt.isoformat() == moved_to and len(phone.query(inbox)) == len(ticked) + 1
    ann.call("undo")
    assert dues(ann, "all") == [due]


def test_of_two_ticks_in_one_move_the_second_counts_if_the_first_was_made_here_too(ann, phone, inbox):
    todo = add(ann, "Rent", due="2026-12-01", repeat="FREQ=MONTHLY")
    text = phone.get(path := f"{inbox}{todo}.ics")
    complete(ann, todo)
    phone.put(path, from_tasks_org(text, "DUE;VALUE=DATE:20270201", "DTSTART;VALUE=DATE:20270201"))
    assert (dues(ann), dues(ann, "completed")) == (["2027-02-01"], ["2026-12-01", "2027-01-01"])


def test_another_apps_move_past_several_dates_is_a_reschedule(ann, phone, inbox):
    todo = add(ann, "Rent", due="2026-12-01", repeat="FREQ=MONTHLY")
    phone.edit(f"{inbox}{todo}.ics", "DUE;VALUE=DATE:20270201", "DTSTART;VALUE=DATE:20270201")
    assert dues(ann, "all") == ["2027-02-01"]


def test_apples_completed_copies_turn_a_move_past_several_dates_into_ticks(ann, phone, inbox):
    for day in ("20270102", "20270302"):
        phone.put(f"{inbox}R1.ics", apple_reminder("R1", "Rent", day, "RRULE:FREQ=MONTHLY"))
    for uid, day in (("R2", "20270102"), ("R3", "20270202")):
        phone.put(f"{inbox}{uid}.ics", apple_reminder(uid, "Rent", day, *DONE))
        assert dues(ann) == ["2027-03-02T09:00"]
    assert dues(ann, "completed") == ["2027-01-02T09:00", "2027-02-02T09:00"]
    assert set(phone.query(inbox)) == {f"{inbox}R{n}.ics" for n in (1, 2, 3)}
    assert complete(ann, find(ann)[0]["id"])["due"] == "2027-04-02T09:00"
