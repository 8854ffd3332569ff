"""What each release stored opens whole today: its data folder with its database, a backup and an export.

Each folder in releases/ was written by that release's own code, through record_release.py.
"""

import json
import tarfile
from collections import Counter
from types import SimpleNamespace

import psycopg
import pytest
from psycopg.rows import dict_row

from duebook.domain.text import fold_name
from duebook.local.cluster import SUPERUSER
from duebook.local.postgres import ADMIN_ROLE, local_postgres
from duebook.local.setup import bring_up_to_date
from tests.db.helpers import miscounted_usage
from tests.mcp.wire import http
from tests.support.calls import titles
from tests.support.clock import Clock
from tests.support.postgres import Databases
from tests.support.stack import running_stack
from tests.support.user import User
from tests.upgrade.record_release import EMAILS, RELEASES, TYPOGRAPHIC, all_todos, shown

pytestmark = pytest.mark.slow

TABLES = ("profiles", "lists", "members", "invitations", "todos", "changes", "comments")
# Worked out from other columns, raised by any migration that changes a row, or no longer kept.
DERIVED = {"search", "tag_keys", "name_key", "near_todo_limit", "opened_by", "section_rank", "revision"}
RENAMED = {"Q1–Q2": "Q1–Q2 (2)"}  # since 0.2.0 it means the same as "Q1-Q2"


class OwnDatabase(Databases):
    def new_migrated_database(self):
        """The data folder's own, which the stack migrates as it starts."""
        return self.url(ADMIN_ROLE)


def rows(url, query, *parameters):
    with psycopg.connect(url, row_factory=dict_row) as db:
        return db.execute(query, parameters or None).fetchall()


def stored(url):
    present = {row["tablename"] for row in rows(url, "select tablename from pg_tables where schemaname = 'duebook'")}
    query = "select to_jsonb(t) as row from (table duebook.{} order by 1, 2, 3) t"
    return {
        table: [each["row"] for each in rows(url, query.format(table))]
        for table in (*TABLES, "reminders")
        if table in present
    }


def assert_nothing_is_lost(before, url):
    after = stored(url)
    for table in before.keys() & TABLES:
        columns = before[table][0].keys() - DERIVED
        assert columns - after[table][0].keys() == set(), f"{table} has lost columns"
        old, new = ([{column: row[column] for column in columns} for row in side[table]] for side in (before, after))
        if table == "members":
            old = [row | {"name": RENAMED.get(row["name"], row["name"])} for row in old]
        assert new == old, table
    assert_counters_are_right(url)


def assert_counters_are_right(url):
    counted = "(select count(*) from duebook.todos where list_id = l.id and open_until = 'infinity')"
    assert rows(url, f"select name from duebook.lists l where open_count <> {counted}") == [] == miscounted_usage(url)


def unpack(release, folder):
    with tarfile.open(release / "data.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "data"


@pytest.fixture(scope="module", params=sorted(RELEASES.iterdir()), ids=lambda release: release.name)
def made(request, tmp_path_factory):
    """Today's server on a release's data folder, on the day that it was recorded, so that nothing has expired."""
    made = SimpleNamespace(release=request.param, **json.loads((request.param / "recorded.json").read_bytes()))
    folder, clock = unpack(made.release, tmp_path_factory.mktemp("release")), Clock()
    clock.set(made.at)
    with local_postgres(folder) as postgres:
        made.url = postgres.url(SUPERUSER)
        made.rows_before = stored(made.url)
        bring_up_to_date(postgres)
        assert_nothing_is_lost(made.rows_before, made.url)
        made.rows_after = stored(made.url)
        with running_stack(OwnDatabase(postgres.cluster.folder, postgres.programs), folder, clock) as made.stack:
            made.ann, made.ben, made.cai = users = [
                User(http, f"{made.stack.url}/mcp", made.stack.token(email)) for email in EMAILS
            ]
            made.shown_today = shown(users, made.stack.url + made.feed)
            yield made
        assert_counters_are_right(made.url)


def todo(user, todo_id):
    return next(iter(user.call("list_todos", ids=[todo_id]).tasks), None)


def sentences(changes):
    """A change to several lists has a sentence for each, in no set order."""
    return [(each["change"], sorted(each["summary"].replace(" (2):", ":").split(". "))) for each in changes]


def as_before(task):
    return task | {"list": RENAMED.get(task["list"], task["list"])}


def test_a_command_opens_the_data_folder(made, cli):
    unpack(made.release, cli.folder)
    assert TYPOGRAPHIC in cli.run("export", "--format", "markdown").stdout


def test_every_todo_and_change_reads_as_it_did(made):
    for before, after in zip(made.shown["todos"], made.shown_today["todos"], strict=True):
        assert before and before.keys() == after.keys()
        for todo_id, task in before.items():
            assert {field: after[todo_id].get(field) for field in task} == as_before(task)
    of_ann, of_ben, of_cai = made.shown["changes"]
    since_joining = [change for change in of_ben if "Home: made the list" not in change["summary"]]
    assert list(map(sentences, made.shown_today["changes"])) == list(map(sentences, (of_ann, since_joining, of_cai)))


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


def test_history_says_who_closed_a_todo(made):
    todos = {row["id"]: row for row in made.rows_after["todos"]}
    assert todos[made.series["Untouched"][0]]["completed_by"] == made.ann.id
    assert all(todos[todo_id]["completed_by"] for todo_id in made.bins[:-1])


def test_streaks_and_series_owners_are_filled_in(made):
    todos = {row["id"]: row for row in made.rows_after["todos"]}
    assert [todos[todo_id]["streak"] for todo_id in made.bins] == [0, 1, 2, 3]
    bins = [row for row in todos.values() if row["title"] in ("Bins", "Paper", "Glass", "Green bottles")]
    assert Counter(row["added_by"] or row["began_by"] for row in bins) == {made.ben.id: 20}
    assert all(bool(row["added_by"]) != bool(row["began_by"]) for row in todos.values())
    assert todos[made.edited]["changed_at"] and not todos[made.typographic]["changed_at"]

    made.ann.call("complete_todo", id=made.bins[-1])
    latest = "select streak, began_by::text from duebook.todos where title = 'Bins' and completed_at is null"
    assert rows(made.url, latest) == [{"streak": 4, "began_by": made.ben.id}]


def test_search_finds_everything(made):
    for user, before in zip((made.ann, made.ben, made.cai), made.shown["todos"], strict=True):
        for task in before.values():
            if task["title"] not in ("Untouched", "Taken back", "Step", "Old receipts"):  # removed above, or archived
                query = {"query": task["title"]}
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
    lists = {task["title"]: as_before(task)["list"] for task in made.shown["todos"][0].values()}
    for name in (lists["With a hyphen"], lists["With a dash"]):  # 0.2.0 put both in one list
        assert set(titles(made.ann, list=name)) == {title for title in lists if lists[title] == name}
    for row in made.rows_after["lists"] + made.rows_after["members"]:
        assert row["name_key"] == fold_name(row["name"])


def test_a_time_without_a_zone_keeps_its_clock_reading(made):
    made.cai.call("update_settings", timezone="Asia/Tokyo")
    assert "T15:00" in todo(made.cai, made.without_zone)["due"]
    query = "select (due_at at time zone 'UTC')::time::text as utc from duebook.todos where id = %s"
    assert rows(made.url, query, made.without_zone) == [{"utc": "06:00:00"}]


def test_pending_reminders_are_still_pending(made):
    def pending(side):
        return {(row["todo_id"], row["ring_at"]) for row in side.get("reminders", ()) if row["ring_at"]}

    (dentist,) = (row["id"] for row in made.rows_after["todos"] if row["title"] == "Dentist")
    # 0.1.0 had no reminders, and the upgrade schedules only those that are still to come.
    has_passed = rows(made.url, "select from duebook.todos where id = %s and due_at < now() + '1 hour'", dentist)
    assert dentist in {row["todo_id"] for row in made.rows_after["reminders"]} or has_passed
    assert pending(made.rows_before) <= pending(made.rows_after)


def test_old_invitations_work_once(made):
    dee = made.stack.new_user()
    dee.refused("join_list", link=made.used_invitation)
    assert dee.call("join_list", link=made.unused_invitation).data == {"list": "Home", "role": "viewer"}
    assert "Dentist" in titles(dee, list="Home")


def test_the_old_calendar_link_shows_the_same_events(made):
    assert any("Dentist" in line for line in made.shown["events"])
    assert made.shown_today["events"] == made.shown["events"]


def test_an_old_backup_restores(made, cli):
    with local_postgres(cli.data) as postgres:
        cli.run("restore", made.release / "duebook.backup")
        assert_nothing_is_lost(made.rows_before, postgres.url(SUPERUSER))
        assert TYPOGRAPHIC in cli.run("export", "--format", "markdown").stdout


def test_an_old_export_comes_in_whole(made):
    eve = made.stack.new_user("Europe/Berlin")
    eve.call("import_todos", text=(made.release / "export.json").read_text(encoding="utf-8"))
    before, imported = made.shown["todos"][0], all_todos(eve)
    # Ids are new. Eve shares no list with anybody, so Ben is named in the notes, and before his comments.
    for task in before.values():
        notes = [each.get("notes", "") for each in imported.values() if each["title"] == task["title"]]
        other = "Assignee: Ben" if task.get("assignee") == "Ben" else ""
        assert any(each.startswith(task.get("notes", "")) and other in each for each in notes), task
    personal = {"id", "parent", "blocked_by", "assignee", "rotate", "list", "notes", "comments"}
    fields = sorted({field for task in before.values() for field in task} - personal)

    def described(todos):
        def links_of(task):
            linked = [todos[each]["title"] for each in [task.get("parent"), *task.get("blocked_by", ())] if each]
            return linked, [comment["text"].removeprefix("Ben: ") for comment in task.get("comments", ())]

        each = ({"links": links_of(task)} | {field: task.get(field) for field in fields} for task in todos.values())
        return sorted(each, key=repr)

    for new, old in zip(described(imported), described(before), strict=True):
        assert new == old
    names = rows(made.url, "select name from duebook.members where user_id = %s", eve.id)
    assert {"Inbox", "Home", "Empty", "Archive", "Books – “to read”"} <= {row["name"] for row in names}
