"""A list's notes, start and folder in exports and imports."""

import json

from duebook.domain import limits
from tests.support.calls import add, share, undo

NOTES = "# Rules\n\n- [ ] no todo\n> a quote, <b> and \\\n```\n  code"


def details(user, name):
    (found,) = (each for each in user.call("list_lists").data["lists"] if each["name"] == name)
    return user.call("list_todos", list=name).data.get("list_notes"), found.get("start"), found.get("folder")


def test_json_keeps_all_three_and_markdown_the_notes(new_user, export_of):
    user, by_json, by_markdown = new_user(), new_user(), new_user()
    add(user, "Saw", list="Shed", section="Frame")
    user.call("save_list", list="Shed", notes=NOTES, start="2040-03-01", folder="Home")
    user.call("save_list", list="Novel")
    user.call("save_list", list="Novel", notes="One day", start="someday")
    user.call("save_list", list="Inbox", notes="Sort on Fridays")
    by_json.call("import_todos", text=export_of(user))
    by_markdown.call("import_todos", text=export_of(user, "markdown"))
    for name in ("Shed", "Novel", "Inbox"):
        assert details(by_json, name) == details(user, name)
        assert details(by_markdown, name) == (details(user, name)[0], None, None)
    assert details(by_json, "Shed") == (NOTES, "2040-03-01", "Home")
    assert "change" not in user.call("import_todos", text=export_of(user)).data


def test_an_export_has_only_ones_own_folder(new_user, export_of):
    ann, ben = new_user(), new_user()
    share(ann, "Shed", ben)
    ann.call("save_list", list="Shed", notes="By May", folder="Secrets", muted=True)
    shed = json.loads(export_of(ben))["lists"][1]
    assert (shed["notes"], shed.keys() & {"folder", "muted"}) == ("By May", set())


def test_a_list_that_one_has_gains_the_notes_once_and_is_not_put_on_hold(new_user):
    user, shed = new_user(), {"name": "Shed", "notes": "By May", "someday": True, "folder": "Home"}
    text = json.dumps({"format": "duebook", "version": 3, "lists": [shed], "todos": [{"title": "Saw", "list": "Shed"}]})
    user.call("save_list", list="Shed", notes="Oak")
    reply = user.call("import_todos", text=text)
    assert details(user, "Shed") == ("Oak\n\nBy May", None, "Home") and "a start, which is left out" in reply.text
    undo(user, reply)
    assert details(user, "Shed") == ("Oak", None, None)

    user.call("save_list", list="Shed", notes="a" * limits.NOTES_CHARACTERS)
    assert "have no room" in user.call("import_todos", text=text).text
    user.call("save_list", list="Shed", clear=["notes", "folder"])
    user.call("import_todos", text=text)
    assert details(user, "Shed") == (None, None, None)


def test_a_token_for_one_list_imports_into_it_and_brings_nothing_personal(new_user, export_of, stack):
    old, user = new_user(), new_user()
    add(old, "Saw", list="Shed")
    old.call("save_list", list="Shed", notes="By May", folder="Home")
    old.call("save_filter", name="Soon", where={"overdue": True})
    user.call("save_list", list="Garden")
    (saw,) = stack.personal_token(user, only_list="Garden").call("import_todos", text=export_of(old)).tasks
    assert (saw["list"], details(user, "Garden")) == ("Garden", ("By May", None, None))
    assert not user.call("list_lists").data.get("filters")
