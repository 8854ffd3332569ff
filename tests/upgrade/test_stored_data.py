"""What the last release stored opens whole today: its data folder, a backup and an export."""

from collections import Counter

import pytest

from duebook.db.migrations import all_migrations
from duebook.domain.text import fold_name
from duebook.local.postgres import local_postgres
from tests.support.cli import Cli
from tests.upgrade.last_release import calendar_link, http, miscounted_lists, rows, sign_up, signed_in
from tests.upgrade.released_data import TYPOGRAPHIC, all_todos, fill

pytestmark = pytest.mark.slow

TABLES = ("profiles", "lists", "members", "invitations", "todos", "changes")
FOLDED_ANEW = {"search", "tag_keys", "name_key"}
RENAMED = {"Q1–Q2": "Q1–Q2 (2)"}  # it now means the same as "Q1-Q2"


def stored(cli):
    query = "select to_jsonb(t) as row from (table duebook.{} order by 1, 2, 3) t"
    return {table: [each["row"] for each in rows(cli, query.format(table))] for table in TABLES}


def assert_nothing_is_lost(before, after):
    for table in TABLES:
        columns = before[table][0].keys() - FOLDED_ANEW
        old, new = ([{column: row[column] for column in columns} for row in side[table]] for side in (before, after))
        if table == "members":
            old = [row | {"name": RENAMED.get(row["name"], row["name"])} for row in old]
        assert new == old, table


def events(link):
    return sorted(line for line in http.get(link).text.splitlines() if line.startswith(("UID", "SUMMARY")))


@pytest.fixture(scope="module")
def made(released_program, tmp_path_factory):
    """Today's `dev` on the last release's folder and port, with what each showed before any test changed it."""
    folder = tmp_path_factory.mktemp("upgraded")
    released, today = Cli(folder, released_program), Cli(folder)
    with released.serving("dev") as old, signed_in(old) as submit:
        users = [sign_up(released, old, email) for email in ("me@localhost", "ben@example.com", "cai@example.com")]
        made = fill(*users)
        made.feed, made.backup, made.export = calendar_link(submit), folder / "old.backup", folder / "old.json"
        released.run("backup", made.backup)
        released.run("export", made.export)

        def everything():
            changes = [user.call("list_changes").data["changes"] for user in users]
            todos = [all_todos(user) for user in users]
            return {"rows": stored(today), "todos": todos, "changes": changes, "events": events(made.feed)}

        made.before = everything()
        assert len(rows(released, "table supabase_migrations.schema_migrations")) < len(all_migrations())
    # Their tokens are the last release's too.
    with today.serving("dev", port=old.port) as made.server:
        made.after, made.cli = everything(), today
        made.ann, made.ben, made.cai = users
        yield made
        assert miscounted_lists(today) == []


def todo(user, todo_id):
    return next(iter(user.call("list_todos", ids=[todo_id]).tasks), None)


def titles(user, **conditions):
    return sorted(task["title"] for task in user.call("list_todos", **conditions).tasks)


def summaries(changes):
    """A change to several lists has a sentence for each, in no set order."""
    return [(each["change"], sorted(each["summary"].replace(" (2):", ":").split(". "))) for each in changes]


def as_before(task):
    return task | {"list": RENAMED.get(task["list"], task["list"])}


def test_every_row_is_kept(made):
    assert_nothing_is_lost(made.before["rows"], made.after["rows"])
    assert miscounted_lists(made.cli) == []


def test_every_todo_and_change_reads_as_it_did(made):
    for before, after in zip(made.before["todos"], made.after["todos"], strict=True):
        assert before and before.keys() == after.keys()
        for todo_id, task in before.items():
            assert {field: after[todo_id].get(field) for field in task} == as_before(task)
    for before, after in zip(made.before["changes"], made.after["changes"], strict=True):
        assert summaries(after) == summaries(before)


def test_old_changes_are_undone_and_redone(made):
    ann, final = made.ann, todo(made.ann, made.edited)
    undo = ann.call("undo", change=made.edit).data["change"]
    draft = todo(ann, made.edited)
    assert [draft.get(field) for field in ("title", "notes", "list", "priority")] == ["Draft", "One", "Inbox", None]
    ann.call("undo", change=undo)
    assert todo(ann, made.edited) == final

    ann.call("undo", change=made.undo)
    assert todo(ann, made.undone)["priority"] == "high"
    ann.call("undo", change=made.list_deletion)
    assert titles(ann, list="Trip") == ["Book the hut"]


def test_the_trash_gives_back(made):
    made.ann.call("update_todos", changes=[{"id": made.trashed, "status": "open"}])
    assert titles(made.ann, parent=made.trashed, status="open") == ["Take photos"]


def test_an_old_completion_is_undone_and_redone_with_its_successor(made):
    first, successor = made.series["Taken back"]
    before = todo(made.ann, successor)
    undo = made.ann.call("undo", change=made.completion).data["change"]
    assert [task["id"] for task in made.ann.call("list_todos", query="Taken back", status="all").tasks] == [first]
    made.ann.call("undo", change=undo)
    assert todo(made.ann, successor) == before


@pytest.mark.parametrize(("title", "stays"), [("Untouched", False), ("Retouched", True)])
def test_reopening_a_repeat_removes_its_successor_unless_that_was_edited(made, title, stays):
    first, successor = made.series[title]
    made.ann.call("update_todos", changes=[{"id": first, "status": "open"}])
    left = {task["id"] for task in made.ann.call("list_todos", query=title, status="open").tasks}
    assert left == ({first, successor} if stays else {first})


def test_streaks_and_series_owners_are_filled_in(made):
    todos = {row["id"]: row for row in made.after["rows"]["todos"]}
    assert [todos[todo_id]["streak"] for todo_id in made.bins] == [0, 1, 2, 3]
    bins = [row for row in todos.values() if row["title"] in ("Bins", "Paper", "Glass", "Green bottles")]
    assert Counter(row["added_by"] or row["began_by"] for row in bins) == {made.ben.id: 20}
    assert all(bool(row["added_by"]) != bool(row["began_by"]) for row in todos.values())
    assert todos[made.edited]["changed_at"] and not todos[made.typographic]["changed_at"]

    made.ann.call("complete_todo", id=made.bins[-1])
    latest = "select streak, began_by::text from duebook.todos where title = 'Bins' and completed_at is null"
    assert rows(made.cli, latest) == [{"streak": 4, "began_by": made.ben.id}]


def test_search_finds_everything(made):
    for user, before in zip((made.ann, made.ben, made.cai), made.before["todos"], strict=True):
        for task in before.values():
            if task["title"] not in ("Untouched", "Taken back", "Step", "Old receipts"):  # removed above, or archived
                query = {"query": task["title"], "limit": 200}
                found = [each for status in ("all", "trashed") for each in titles(user, status=status, **query)]
                assert task["title"] in found


@pytest.mark.parametrize(
    "conditions",
    [
        {"query": '"walden"-thoreau\'s "best" nonfiction'},
        {"query": "„Langsam“"},
        {"tags": ["sci–fi", "«new»"]},
        {"tags": ["sci-fi", '"new"']},
        {"list": "Books – “to read”"},
        {"list": 'books - "to read"'},
    ],
)
def test_typographic_and_plain_punctuation_both_find(made, conditions):
    assert titles(made.ann, **conditions) == [TYPOGRAPHIC]


def test_lists_that_only_a_dash_told_apart_can_both_be_named(made):
    assert titles(made.ann, list="Q1-Q2") == ["With a hyphen"]
    assert titles(made.ann, list="Q1–Q2 (2)") == ["With a dash"]
    for row in made.after["rows"]["lists"] + made.after["rows"]["members"]:
        assert row["name_key"] == fold_name(row["name"])


def test_a_time_without_a_zone_keeps_its_clock_reading(made):
    made.cai.call("update_settings", timezone="Asia/Tokyo")
    assert "T15:00" in todo(made.cai, made.without_zone)["due"]
    query = "select (due_at at time zone 'UTC')::time::text as utc from duebook.todos where id = %s"
    assert rows(made.cli, query, made.without_zone) == [{"utc": "06:00:00"}]


def test_a_timed_todo_will_ring(made):
    assert rows(made.cli, "select id from duebook.reminders join duebook.todos on id = todo_id where title = 'Dentist'")


def test_old_invitations_work_once(made):
    dee = sign_up(made.cli, made.server, "dee@example.com")
    dee.refused("join_list", link=made.used_invitation)
    assert dee.call("join_list", link=made.unused_invitation).data == {"list": "Home", "role": "viewer"}
    assert "Dentist" in titles(dee, list="Home")


def test_the_old_calendar_link_shows_the_same_events(made):
    assert any("Dentist" in line for line in made.before["events"])
    assert made.after["events"] == made.before["events"]


def test_an_old_backup_restores(made, cli):
    with local_postgres(cli.data):
        cli.run("restore", made.backup)
        assert_nothing_is_lost(made.before["rows"], stored(cli))
        assert miscounted_lists(cli) == []
        assert TYPOGRAPHIC in cli.run("export", "--format", "markdown").stdout


def test_an_old_export_comes_in_whole(made):
    eve = sign_up(made.cli, made.server, "eve@example.com")
    eve.call("update_settings", timezone="Europe/Berlin")  # or the command gives her this machine's
    made.cli.run("import", made.export, "--user", eve.email)
    before, imported = made.before["todos"][0], all_todos(eve)
    # Ids are new. Eve shares no list with anybody, so an assignee is kept in the notes.
    before = {
        todo_id: task | {"notes": f"{task['notes']}\nAssignee: {task['assignee']}"} if "assignee" in task else task
        for todo_id, task in before.items()
    }
    fields = sorted({field for task in before.values() for field in task} - {"id", "parent", "assignee", "list"})

    def described(todos):
        def parent_of(task):
            return todos.get(task.get("parent"), {}).get("title")

        each = ({"parent": parent_of(task)} | {field: task.get(field) for field in fields} for task in todos.values())
        return sorted(each, key=repr)

    for new, old in zip(described(imported), described(before), strict=True):
        assert new == old
    names = rows(made.cli, "select name from duebook.members where user_id = %s", eve.id)
    assert {"Inbox", "Home", "Empty", "Archive", "Books – “to read”"} <= {row["name"] for row in names}
