"""`schema/` is what people read and `migrations/` is what runs, so the two must not part."""

import difflib
import hashlib
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from duebook.db.migrations import all_migrations
from duebook.local.postgres import ADMIN_ROLE, AUTH_ROLE
from scripts.generate_migration import MIGRATIONS, RELEASED, SCHEMA, changed_files, sql_of

CATALOGUE = Path(__file__).with_name("catalogue.sql").read_text()
GENERATE = "run `uv run python scripts/generate_migration.py`"

# The role belongs to the whole cluster, so other tests' migrations have set it up.
BLANK_ROLE = """
    do $$ begin
      alter role duebook_server reset all;
      alter role duebook_server nologin inherit;
      revoke authenticated from duebook_server;
    exception when undefined_object then null;
    end $$
"""


def load_schema(db):
    """Files name each other in no one order, so one that fails is tried again after the rest."""
    db.execute("set check_function_bodies = off")
    waiting = sorted(SCHEMA.rglob("*.sql"))
    while waiting:
        failed = {}
        for path in waiting:
            try:
                with db.transaction():
                    db.execute(sql_of(path).encode())
            except psycopg.Error as error:
                failed[path] = f"schema/{path.relative_to(SCHEMA)}: {error.diag.message_primary}"
        assert len(failed) < len(waiting), "These do not load:\n" + "\n".join(failed.values())
        waiting = list(failed)
    db.execute("revoke execute on all routines in schema duebook from public")  # as each generated migration ends


def load_migrations(db):
    for migration in all_migrations():
        db.execute(migration.sql.encode())


@pytest.fixture(scope="module")
def built_by(postgres, new_project):
    """What some steps make of a new project. They are rolled back, and the role with them."""
    url = new_project()
    with psycopg.connect(postgres.as_role(url, AUTH_ROLE)) as auth:
        # Supabase Auth has this table, and its stand-in does not.
        auth.execute("create table if not exists auth.audit_log_entries (id uuid primary key, payload json)")
        auth.execute(f"grant all on auth.audit_log_entries to {ADMIN_ROLE}")

    def build(load, then=None):
        with closing(psycopg.connect(url)) as db:
            db.execute(BLANK_ROLE)
            load(db)
            if then:
                db.execute(then)
            return dict(db.execute(CATALOGUE))

    return build


@pytest.fixture(scope="module")
def wanted(built_by):
    return built_by(load_schema)


def differences(wanted, migrated):
    found = []
    for name in sorted(wanted.keys() | migrated.keys()):
        remedy = GENERATE if name.startswith(("function", "view")) else "write a migration for it"
        if name not in migrated:
            found.append(f"{name} is only in schema/: {remedy}.")
        elif name not in wanted:
            found.append(f"{name} is only in migrations/: add it to schema/, or drop it in a migration.")
        elif wanted[name] != migrated[name]:
            sides = migrated[name].splitlines(), wanted[name].splitlines()
            lines = difflib.unified_diff(*sides, "migrations/", "schema/", n=0, lineterm="")
            found.append("\n    ".join([f"{name} differs: {remedy}, or correct schema/.", *lines]))
    return found


def test_the_schema_folder_and_the_migrations_build_equal_databases(built_by, wanted):
    if found := differences(wanted, built_by(load_migrations)):
        pytest.fail("\n".join(found), pytrace=False)


def test_each_kind_of_difference_is_named(built_by, wanted):
    slips = {
        "column duebook.lists.colour is only in migrations/": "alter table duebook.lists add colour text",
        "column duebook.lists.shared differs": "alter table duebook.lists alter shared set default true",
        "constraint one_kind_of_due on duebook.todos is only in": (
            "alter table duebook.todos drop constraint one_kind_of_due"
        ),
        "index todos_in_trash is only in schema/": "drop index duebook.todos_in_trash",
        "policy own on duebook.members differs": "alter policy own on duebook.members using (true)",
        "relation duebook.changes differs": "alter table duebook.changes disable row level security",
        "trigger note_move on duebook.todos differs": "alter table duebook.todos disable trigger note_move",
        "function duebook.me() differs": "alter function duebook.me security definer",
        "relation duebook.my_lists differs": "alter view duebook.my_lists reset (security_invoker)",
        "type duebook.priority differs": "alter type duebook.priority add value 'urgent'",
        "grant of UPDATE on duebook.lists.shared to anon": "grant update (shared) on duebook.lists to anon",
        "grant of EXECUTE on duebook.me() to public": "grant execute on function duebook.me to public",
        "setting jit of duebook_server differs": "alter role duebook_server set jit = on",
        "role duebook_server differs": "alter role duebook_server inherit",
    }
    found = differences(wanted, built_by(load_schema, then=";".join(slips.values())))
    assert [name for name in slips if not any(line.startswith(name) for line in found)] == []
    assert len(found) == len(slips)


def test_the_generated_migration_is_current():
    assert list(changed_files()) == [], f"These files of schema/ are in no migration: {GENERATE}."


def test_released_migrations_are_frozen():
    released = {name: checksum for checksum, name in map(str.split, RELEASED.read_text().splitlines())}
    now = {
        path.name: hashlib.sha256(path.read_text(encoding="utf-8").encode()).hexdigest()
        for path in MIGRATIONS.glob("*.sql")
        if path.name <= max(released)
    }
    assert now == released, "Databases have run these already. Put them back, and add a later migration instead."


def test_no_two_migrations_share_a_version():
    versions = [migration.version for migration in all_migrations()]
    assert len(set(versions)) == len(versions), "The ledger would take the second for applied."
