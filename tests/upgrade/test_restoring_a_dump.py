"""The commands in docs/running/backup.md give back what triggers keep, as it was."""

import os
import re
import subprocess

import psycopg
import pytest

from tests.support import REPOSITORY

BACK_UP, RESTORE = re.findall(r"```sh\n(.*?)```", (REPOSITORY / "docs/running/backup.md").read_text(), re.DOTALL)
TABLES = "select oid::regclass::text from pg_class where relnamespace = 'duebook'::regnamespace and relkind = 'r'"


def kept_rows(stack):
    with psycopg.connect(stack.admin_url) as db:
        tables = [name for (name,) in db.execute(TABLES) if name not in left_out()]
        return {name: db.execute(f"select t::text from {name} t order by 1").fetchall() for name in tables}


def left_out():
    named = re.findall(r"exclude-table=(\S+)", BACK_UP)
    return {*named, *(f"duebook.{name}" for name in re.search(r"\((\S+\|\S+)\)", RESTORE)[1].split("|"))}


def test_no_restored_table_refers_to_one_that_is_left_out(stack):
    with psycopg.connect(stack.admin_url) as db:
        kept = {name for (name,) in db.execute(TABLES)} - left_out() | set(re.findall(r"auth\.\w+", BACK_UP))
        keys = db.execute(
            "select conrelid::regclass::text, confrelid::regclass::text from pg_constraint where contype = 'f'"
        )
        assert [(table, target) for table, target in keys if table in kept and target not in kept] == []


@pytest.mark.slow
def test_counts_revisions_and_reminders_come_back_as_they_were(postgres, run_stack, tmp_path):
    def run(commands, stack):
        env = {"PATH": f"{postgres.programs}:{os.defpath}", "DUEBOOK_ADMIN_DATABASE_URL": stack.admin_url}
        subprocess.run(["sh", "-ec", commands], cwd=tmp_path, env=env, check=True)

    with run_stack() as old, run_stack() as new:
        user = old.new_user("Europe/Berlin")
        user.call("add_todo", title="Dentist", due="+2dT09:00", subtasks=["Find the card"])
        user.call("share_list", list="Home")
        run(BACK_UP, old)
        run(RESTORE, new)
        assert kept_rows(new) == kept_rows(old)
        assert [path.name for path in tmp_path.iterdir()] == ["duebook.dump"]

        new.new_user().call("add_todo", title="Counted again")
        with psycopg.connect(new.admin_url) as db:
            assert db.execute("select sum(open_count) from duebook.lists").fetchone() == (3,)
