"""A list as a project: its notes, hold, folder and copies; and the values that history tells."""

from tests.support.calls import add, complete, edit, find, share, summaries, titles, undo


def shown(user, name):
    (found,) = (each for each in user.call("list_lists").data["lists"] if each["name"] == name)
    return found


def agenda(user):
    return [todo["title"] for todo in user.call("get_agenda").tasks]


def test_remember_for_this_project(user, other):
    share(user, "Code", other)
    user.call("save_list", list="Code", notes="A brief. " * 40)
    appended = other.call("save_list", list="Code", append_notes="Always use uv")
    page = user.call("list_todos", list="code")
    assert page.data["list_notes"] == "A brief. " * 40 + "\nAlways use uv" and "Always use uv" in page.text
    assert "list_notes" not in user.call("list_todos").data and shown(user, "Code")["more_notes"]

    assert "change" not in user.call("save_list", list="Code", notes=shown(user, "Code")["notes"]).data
    assert "limit of 20,000" in user.refused("save_list", list="Code", append_notes="x" * 19_999)
    undo(other, appended)
    undo(user, user.call("save_list", list="Code", clear=["notes"]))
    assert user.call("list_todos", list="Code").data["list_notes"] == "A brief. " * 40


def test_put_italian_on_hold_until_march_and_file_it_under_hobbies(user, other, clock):
    share(user, "Italian", other)
    add(user, "Verbs", list="Italian", due="yesterday", subtasks=["Essere"])
    held = user.call("save_list", list="Italian", start="2027-03-01", folder="Hobbies")
    assert "on hold until 2027-03-01" in held.data["note"]
    assert agenda(user) == agenda(other) == titles(user, overdue=True) == titles(user, ready=True) == []
    assert (
        "overdue" not in user.call("list_todos").text
        and "is on hold" in user.call("add_todo", title="Nouns", list="Italian").text
    )
    assert (shown(user, "Italian")["start"], shown(user, "Italian")["folder"]) == ("2027-03-01", "Hobbies")
    assert "folder" not in shown(other, "Italian") and "Hobbies" not in other.call("list_changes").text
    assert "owner" in other.refused("save_list", list="Italian", clear=["start"])

    undo(user, someday := user.call("save_list", list="Italian", start="someday"))
    assert "start: 2027-03-01 → someday" in user.call("list_changes").text and someday.data["change"]
    clock.advance(days=58)
    assert agenda(user) == ["Verbs"] and "start" not in shown(user, "Italian")


def test_a_folder_picks_its_lists(user):
    for name in ("Acme", "Globex", "Home"):
        add(user, f"{name} work", list=name)
    user.call("save_list", list="Acme", folder="💼 Clients")
    filed = user.call("save_list", list="Globex", folder="clients")
    assert (
        titles(user, folder="clients") == ["Acme work", "Globex work"]
        and shown(user, "Globex")["folder"] == "💼 Clients"
    )
    assert "The folders are" in user.refused("delete_todos", where={"folder": "Customers"})
    undo(user, filed)
    assert user.call("delete_todos", where={"folder": "Clients"}).data["total"] == 1


def test_the_same_packing_list_as_last_time_unticked(user, other):
    share(other, "Rome", user, "viewer")
    other.call("save_list", list="Rome", notes="Hand luggage", sections=["Papers", "Empty", "Clothes"])
    other.call("add_todos", todos=[
        {"title": "Socks", "list": "Rome", "section": "Clothes", "subtasks": ["Wool"], "assignee": "me"},
        {"title": "Visa", "list": "Rome", "section": "Papers", "blocked_by": ["Passport"], "priority": "high"},
        {"title": "Passport", "list": "Rome", "section": "Papers"},
        {"title": "Pills", "list": "Rome", "repeat": "FREQ=DAILY", "due": "todayT20:00"},
        {"title": "Hat", "list": "Rome"},
        {"title": "Tent", "list": "Rome"},
    ])  # fmt: skip
    edit(other, "Socks", due="today")
    edit(other, "Hat", status="cancelled")
    edit(other, "Tent", status="trashed")
    for title in ("Socks", "Passport", "Pills"):
        complete(other, find(other, query=title, status="open")[0]["id"])
    assert shown(user, "Rome")["done"] == 4

    copied = user.call("save_list", list="Oslo", copy_of="Rome")
    todos = {todo["title"]: todo for todo in find(user, list="Oslo", sort="plan")}
    assert list(todos) == ["Pills", "Visa", "Passport", "Socks", "Wool"] and "are left out" in copied.data["note"]
    assert not any(todo["completed"] or "assignee" in todo for todo in todos.values())
    assert (todos["Pills"]["due"], todos["Socks"].get("due")) == ("2027-01-02T20:00", None)
    assert (todos["Visa"]["blocked_by"], todos["Wool"]["parent"]) == ([todos["Passport"]["id"]], todos["Socks"]["id"])
    assert [shown(user, "Oslo")[name] for name in ("notes", "sections", "done")] == [
        "Hand luggage",
        ["Papers", "Empty", "Clothes"],
        0,
    ]
    assert "is there already" in user.refused("save_list", list="Oslo", copy_of="Rome")
    undo(user, copied)
    assert "Oslo" not in user.call("list_lists").text


def test_a_copy_keeps_the_days_of_its_repeats(user, clock):
    series = {
        "Review": ("2027-01-08T10:00", "FREQ=WEEKLY", "2027-02-05T10:00"),
        "Bins": ("2027-01-12", "FREQ=WEEKLY;INTERVAL=2", "2027-02-09"),
        "Rent": ("2027-01-31", "FREQ=MONTHLY", "2027-02-28"),
        "Birthday": ("2027-06-15", "FREQ=YEARLY", "2027-06-15"),
        "Walk": ("2027-01-03T08:00", "FREQ=DAILY;COUNT=3", "2027-02-02T08:00"),
        "Pills": ("2027-01-03T08:00", "FREQ=DAILY;BYHOUR=8,20", "2027-02-01T20:00"),
        "Course": ("2027-01-03", "FREQ=DAILY;UNTIL=20270110", None),
    }
    for title, (due, repeat, _) in series.items():
        add(user, title, list="Flat", due=due, repeat=repeat)
    add(user, "Descale", list="Flat", due="2027-01-20", repeat="FREQ=MONTHLY", repeat_from="completion")
    clock.set("2027-02-01T12:00Z")
    copies = {todo["title"]: todo for todo in user.call("save_list", list="House", copy_of="Flat").tasks}
    expected = {title: due for title, (_, _, due) in series.items()} | {"Descale": "2027-02-01"}
    assert {title: todo.get("due") for title, todo in copies.items()} == expected
    assert complete(user, copies["Rent"]["id"])["due"] == "2027-03-31"


def test_a_copy_has_a_series_once_though_part_of_its_past_is_in_the_trash(user):
    second = complete(user, add(user, "Pills", list="Rome", repeat="FREQ=DAILY"))["id"]
    third = complete(user, second)["id"]
    edit(user, second, status="trashed")
    assert user.call("save_list", list="Oslo", copy_of="Rome").data["total"] == 1
    edit(user, third, status="trashed")
    assert user.call("save_list", list="Bern", copy_of="Rome").data["total"] == 0


def test_when_did_the_launch_slip_and_was_that_me_or_the_agent(user, other):
    share(user, "Work", other)
    launch = add(user, "secret", due="2027-01-01")
    edit(user, launch, list="Work", title="Launch", due="2027-01-04")
    edit(user, launch, due="2027-01-06T09:00", assignee="Ben")
    user.call("update_todos", changes=[{"id": launch, "priority": "high"}], app=True)
    other.call("update_settings", timezone="Europe/Berlin")

    in_app, by_agent, *_ = user.call("list_changes", id="launch").data["changes"]
    assert (in_app["via"], in_app["values"]) == ("the app", ["priority: none → high"]) and by_agent["via"] != "the app"
    assert by_agent["values"] == ["due: 2027-01-04 → 2027-01-06T09:00", "assignee: none → Ben"]
    seen = other.call("list_changes", list="Work")
    assert (
        "2027-01-04 → 2027-01-06T10:00" in seen.text and summaries(other, list="Work")[-1] == 'Work: moved in "Launch"'
    )
    assert not any(word in seen.text for word in ("secret", "2027-01-01", "Inbox", " via "))


def test_a_search_that_matched_a_comment_shows_that_one(user):
    boiler = add(user, "Boiler")
    for text in ("The plumber is on 555 0100", "Fixed"):
        edit(user, boiler, comment=text)
    assert [[each["text"] for each in find(user, query=query)[0]["comments"]] for query in ("plumber", "boiler")] == [
        ["The plumber is on 555 0100"],
        ["Fixed"],
    ]
