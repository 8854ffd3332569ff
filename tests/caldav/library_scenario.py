"""A day with the Python `caldav` library, run in its own environment: library_scenario.py URL USER PASSWORD"""

import sys
from datetime import UTC, date, datetime

import caldav
from caldav.lib import error

url, user, password = sys.argv[1:]
principal = caldav.DAVClient(url=url, username=user, password=password).principal()


def titles(todos):
    return sorted(str(each.icalendar_component["SUMMARY"]) for each in todos)


def refuses(kind, action):
    try:
        action()
    except kind:
        return True
    return False


home = principal.make_calendar(name="Home", supported_calendar_component_set=["VTODO"])
scratch = principal.make_calendar(name="Scratch", supported_calendar_component_set=["VTODO"])
home.set_properties([caldav.elements.dav.DisplayName("House")])
scratch.delete()
assert {each.get_display_name() for each in principal.calendars()} - {"Inbox"} == {"House"}

due = datetime(2027, 1, 5, 9, 30, tzinfo=UTC)
home.save_todo(uid="pack", summary="Pack, then go; 行", description="a\nb", due=due, priority=3, categories=["x", "y"])
home.save_todo(uid="socks", summary="Socks", parent=["pack"], location="Attic")
home.save_todo(uid="old", summary="Old", due=date(2027, 3, 1))
pack = home.todo_by_uid("pack").icalendar_component
assert (pack["DESCRIPTION"], pack["DUE"].dt, pack["PRIORITY"], pack.categories) == ("a\nb", due, 3, ["x", "y"])
socks = home.todo_by_uid("socks").icalendar_component
assert (socks["RELATED-TO"], socks["LOCATION"]) == ("pack", "Attic")
january = {"start": datetime(2027, 1, 5, tzinfo=UTC), "end": datetime(2027, 1, 6, tzinfo=UTC)}
assert {"Pack, then go; 行", "Old"} & {*titles(home.search(todo=True, **january))} == {"Pack, then go; 行"}
assert titles(home.search(todo=True, category="x")) == ["Pack, then go; 行"]

copy = home.objects(load_objects=True, disable_fallback=True)
assert [list(each) for each in copy.sync()] == [[], []]
todo = home.todo_by_uid("pack")
todo.icalendar_component["SUMMARY"] = "Pack"
todo.save()
home.todo_by_uid("old").delete()
updated, deleted = copy.sync()
assert (titles(updated), len(deleted)) == (["Pack"], 1)
assert refuses(error.NotFoundError, lambda: home.todo_by_uid("old"))

home.todo_by_uid("socks").complete()
assert (titles(home.todos()), titles(home.todos(include_completed=True))) == (["Pack"], ["Pack", "Socks"])
home.todo_by_uid("socks").uncomplete()
assert titles(home.todos()) == ["Pack", "Socks"]

day = datetime(2027, 1, 2, 18, tzinfo=UTC)
home.save_todo(uid="bins", summary="Bins", dtstart=day, due=day, rrule={"FREQ": "WEEKLY"})
home.todo_by_uid("bins").complete(day, handle_rrule=True, rrule_mode="safe")
bins = [each.icalendar_component for each in home.todos(include_completed=True)]
found = sorted((each["DUE"].dt.day, str(each["STATUS"])) for each in bins if each["SUMMARY"] == "Bins")
assert found == [(2, "COMPLETED"), (9, "NEEDS-ACTION")], found
