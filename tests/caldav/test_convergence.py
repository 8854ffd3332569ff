"""Two CalDAV clients, the app and an assistant change one list in any order. DUEBOOK_EXAMPLES=50 looks harder."""

import os
import random
from datetime import date, timedelta

import pytest

from tests.caldav.client import Client, changed, ics, parsed, vtodo
from tests.rules.test_delta_sync import Replica
from tests.support.calls import add, find, share

STEPS = 60
FIRST_DAY = date(2027, 1, 10)
# Only the app and the assistant know these, so they must be as they were given.
UNSEEN = {"section": "Jobs", "deadline": "2029-01-01", "assignee": "Ben", "minutes": 5}


def summary_of(text):
    todo = parsed(text)
    due = todo["DUE"].dt.isoformat() if "DUE" in todo else None
    done = todo.get("STATUS") == "COMPLETED"
    return str(todo["SUMMARY"]), str(todo.get("DESCRIPTION", "")), due or "", sorted(todo.categories), done


def summary_of_todo(todo):
    return (
        todo["title"],
        todo.get("notes") or "",
        todo.get("due") or "",
        sorted(todo.get("tags", [])),
        todo["completed"],
    )


class Device:
    """Edits its own copy, however old, and writes it with no condition, as Tasks.org does."""

    def __init__(self, client):
        self.client, self.calendar, self.token, self.texts = client, client.calendars()["Home"], "", {}

    def sync(self):
        etags, self.token = self.client.sync(self.calendar, self.token)
        read = self.client.multiget(self.calendar, [path for path, etag in etags.items() if etag])
        self.texts = {path: text for path, text in self.texts.items() if path not in etags}
        self.texts |= {path: found["calendar-data"].text for path, found in read.items()}

    def add(self, key):
        self._put(f"{self.calendar}{key}.ics", ics(vtodo(key, f"SUMMARY:{key} new")))

    def held(self, key):
        paths = (path for path, text in self.texts.items() if summary_of(text)[0].startswith(key))
        return min(paths, key=lambda path: summary_of(self.texts[path])[-1], default=None)

    def change(self, key, field, value):
        text = self.texts[path := self.held(key)]
        if field == "trash":
            self.client.send("DELETE", path)
            del self.texts[path]
            return
        line = {
            "title": f"SUMMARY:{value}",
            "notes": f"DESCRIPTION:{value}",
            "due": f"DUE;VALUE=DATE:{value}".replace("-", ""),
            "tag": f"CATEGORIES:{','.join([*parsed(text).categories, value])}",
            "done": "STATUS:COMPLETED",
        }[field]
        self._put(path, changed(text, line))

    def _put(self, path, text):
        self.texts[self.client.put(path, text)] = text


def change_by_tool(user, key, field, value, **how):
    todo = min(
        (each for each in find(user, status="all") if each["title"].startswith(key)), key=lambda each: each["completed"]
    )
    special = {"tag": {"add_tags": [value]}, "done": {"status": "completed"}, "trash": {"status": "trashed"}}
    user.call("update_todos", changes=[{"id": todo["id"], **special.get(field, {field: value})}], **how)


@pytest.mark.parametrize("seed", range(int(os.environ.get("DUEBOOK_EXAMPLES", "2"))))
def test_all_four_end_up_equal_with_no_duplicate_and_no_field_lost(stack, ann, new_user, seed):
    chance = random.Random(seed)
    share(ann, "Home", ben := new_user("Europe/Berlin", "Ben"))
    add(ann, "series new", list="Home", due=str(FIRST_DAY), repeat="FREQ=DAILY", **UNSEEN)
    devices, app = [Device(Client(stack, user)) for user in (ann, ben)], Replica(ann)
    # Each todo's title starts with its key. Every value is new, so the last one given must stand.
    expected, trashed, made_by_tool, ticked = {"series": {"tags": []}}, set(), {"series"}, set()
    for step in range(STEPS):
        actor, kind = chance.choice([*devices, *devices, "app", "assistant"]), chance.random()
        device, how = actor if actor in devices else None, {"app": True} if actor == "app" else {}
        if kind < 0.25:
            (device or app).sync()
            continue
        if kind < 0.35:
            expected[key := f"t{step:03}"] = {"tags": []}
            if device:
                device.add(key)
            else:
                ann.call("add_todo", title=f"{key} new", list="Home", **UNSEEN, **how)
                made_by_tool.add(key)
            continue
        key = chance.choice([*expected, "series"])
        field = chance.choice(["title", "notes", "tag", "done", *(("done",) if key == "series" else ("due", "trash"))])
        value = {"title": f"{key} {step}", "due": str(FIRST_DAY + timedelta(step))}.get(field, f"v{step}")
        if (not device.held(key) if device else key in trashed) or (field == "trash" and chance.random() < 0.6):
            continue
        if key == "series":
            shown = summary_of(device.texts[device.held(key)]) if device else None
            if shown and shown[-1]:  # it has ticked its occurrence, and not read the next
                continue
            ticked |= {shown[2] if shown else str(FIRST_DAY + timedelta(len(ticked)))} if field == "done" else set()
        if device:
            device.change(key, field, value)
        else:
            change_by_tool(ann, key, field, value, **how)
        if field == "tag":
            expected[key]["tags"].append(value)
        expected[key][field] = value
        trashed |= {key} if field == "trash" else set()

    for each in (*devices, app):
        each.sync()
    todos = find(ann, status="all")
    truth = sorted(map(summary_of_todo, todos))
    assert sorted(map(summary_of_todo, app.todos.values())) == truth
    assert [sorted(map(summary_of, device.texts.values())) for device in devices] == [truth, truth]

    closed = [each for each in todos if each["title"].startswith("series") and each["completed"]]
    assert sorted(each["due"] for each in closed) == sorted(ticked)
    expected["series"] |= {"due": str(FIRST_DAY + timedelta(len(ticked))), "done": None}
    current = [each for each in todos if each not in closed]
    assert sorted(map(summary_of_todo, current)) == sorted(
        (
            given.get("title", f"{key} new"),
            given.get("notes", ""),
            given.get("due", ""),
            sorted(given["tags"]),
            bool(given.get("done")),
        )
        for key, given in expected.items()
        if key not in trashed
    )
    for todo in (each for each in todos if each["title"].split()[0] in made_by_tool):
        assert (todo["section"], todo["assignee"], todo["minutes"]) == ("Jobs", "Ben", 5) and todo["deadline"]
