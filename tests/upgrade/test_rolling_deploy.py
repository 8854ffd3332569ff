"""Expand, then contract: the last release serves while the database is migrated, and then beside this one."""

import secrets
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest

from duebook.db import migrations
from duebook.db.migrations import LOGIN_ROLE
from duebook.local.postgres import ADMIN_ROLE
from tests.support import wait_until
from tests.support.cli import Cli
from tests.upgrade.last_release import (
    EitherUser,
    calendar_link,
    http,
    miscounted_lists,
    postgres_of,
    rows,
    sign_up,
    signed_in,
)

pytestmark = pytest.mark.slow


@contextmanager
def working(user, left_open):
    """Reads and writes until the block ends, and must meet no error. Gives a way to wait for a whole round more."""
    stop, rounds = threading.Event(), []

    def work():
        while not stop.is_set():
            kept, done, dropped = (secrets.token_hex(8) for _ in range(3))
            todos = [{"title": title, "list": "Home"} for title in (done, dropped)]
            first, second = user.call("add_todos", todos=todos).tasks
            (private,) = user.call("add_todo", title=kept).tasks
            user.call("update_todos", changes=[{"id": private["id"], "list": "Home"}])
            user.call("undo", change=user.call("complete_todo", id=first["id"]).data["change"])
            user.call("complete_todo", id=first["id"])
            user.call("delete_todos", ids=[second["id"]])
            assert [task["title"] for task in user.call("list_todos", query=kept).tasks] == [kept]
            user.call("get_agenda")
            user.call("list_changes")
            left_open.append(kept)
            rounds.append(kept)

    def wait_a_round():
        enough = len(rounds) + 2
        wait_until(lambda: worker.done() or len(rounds) >= enough)

    with ThreadPoolExecutor(1) as thread:
        worker = thread.submit(work)
        try:
            yield wait_a_round
        finally:
            stop.set()
            worker.result()


def test_the_last_release_serves_through_a_deploy(released_program, tmp_path, monkeypatch):
    released, today, left_open = Cli(tmp_path, released_program), Cli(tmp_path), []
    with ExitStack() as running:
        old = running.enter_context(released.serving("dev", DUEBOOK_RATE_LIMIT="1000000/minute"))
        ann, ben = (sign_up(released, old, email) for email in ("me@localhost", "ben@example.com"))
        ann.call("add_todo", title="Bins", list="Home", due="+1d", repeat="FREQ=WEEKLY")
        ben.call("share_list", action="join", link=ann.call("share_list", action="invite", list="Home").data["link"])
        submit = running.enter_context(signed_in(old))
        feed, postgres = calendar_link(submit), postgres_of(released)
        env = {"PUBLIC_URL": old.url, "SUPABASE_URL": old.url, "DATABASE_URL": postgres.url(LOGIN_ROLE)}
        assert "Run `duebook migrate`" in today.refused("serve", **env)

        with working(ann, left_open) as ann_on_old, working(ben, left_open) as ben_on_old:
            # A step at a time, as a `migrate` that gives up leaves the database at any of them.
            every = migrations.all_migrations()
            for count in range(len(rows(released, "table supabase_migrations.schema_migrations")), len(every)):
                monkeypatch.setattr(migrations, "all_migrations", lambda count=count: every[: count + 1])
                assert migrations.migrate(postgres.url(ADMIN_ROLE), postgres.password(LOGIN_ROLE)) == [every[count]]
                ann_on_old()
            new = running.enter_context(today.serving("serve", DUEBOOK_RATE_LIMIT="1000000/minute", **env))
            with working(EitherUser(new, ben.token), left_open) as ben_on_new:
                ben_on_new()
                ben_on_old()

        assert miscounted_lists(released) == []
        open_todos = rows(released, "select title from duebook.todos where open_until = 'infinity'")
        assert sorted(todo["title"] for todo in open_todos) == sorted([*left_open, "Bins"])
        ann_on_new = EitherUser(new, ann.token)
        for user in (ann, ann_on_new):
            assert user.call("list_todos", list="Home", status="open").data["total"] == len(open_todos)

        def home():
            return rows(released, "select id, revision from duebook.lists where name = 'Home'")[0]

        # What the last release writes raises revisions and leaves tombstones, though it knows of neither.
        before = home()
        (bins,) = ann.call("update_todos", changes=[{"find": "Bins", "list": "Inbox"}]).tasks
        assert home()["revision"] > before["revision"]
        since = before["revision"]
        assert rows(released, "select id from duebook.todos where revision > %s", since) == [{"id": bins["id"]}]
        left = "select list_id, todo_id from duebook.departures where revision > %s"
        assert rows(released, left, since) == [{"list_id": before["id"], "todo_id": bins["id"]}]

        # Each takes back a completion by the other.
        ann_on_new.call("undo", change=ann.call("complete_todo", id=bins["id"]).data["change"])
        ann_on_new.call("complete_todo", id=bins["id"])
        ann.call("update_todos", changes=[{"id": bins["id"], "status": "open"}])
        for user in (ann, ann_on_new):
            assert [task["id"] for task in user.call("list_todos", query="Bins", status="all").tasks] == [bins["id"]]

        # The rest of the last release's SQL, and a token from today's hook.
        cai = sign_up(released, old, "cai@example.com")
        cai.call("share_list", action="join", link=ann.call("share_list", action="invite", list="Home").data["link"])
        cai.call("update_settings", timezone="Asia/Tokyo", display_name="Cai")
        ann.call("share_list", action="remove", list="Home", member="Cai")
        ben.call("share_list", action="leave", list="Home")
        ann.call("import_todos", text="- [ ] Imported", format="markdown")
        ann.call("save_list", list="Home", name="House")
        ann.call("undo", change=ann.call("delete_list", list="House").data["change"])
        assert "Bins" in http.get(feed).text
        assert "Imported" in released.run("export").stdout
        assert submit("/account/delete", confirmation="delete").status_code < 400
        assert rows(released, "select id from duebook.todos") == []
        assert miscounted_lists(released) == []
