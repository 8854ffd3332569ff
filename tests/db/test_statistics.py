import psycopg
import pytest

from tests.db.helpers import request_of
from tests.support.calls import add, add_many


@pytest.mark.slow
def test_large_changes_work_before_postgres_has_noticed_an_import(run_stack):
    """Plans kept from when the table held one row once searched the whole list for each todo, until they timed out."""
    with run_stack() as stack:
        user = stack.new_user("UTC")
        user.call("add_todo", title="First")
        with psycopg.connect(stack.superuser_url, autocommit=True) as db:
            db.execute("alter table duebook.todos set (autovacuum_enabled = off)")
            db.execute("vacuum analyze")
        user.call("complete_todo", title="First")

        text = "\n".join(f"- [ ] Parent {n} #big\n  - [ ] Subtask {n}" for n in range(5000))
        imported = user.call("import_todos", text=text)
        changes = [{"where": {"tags": ["big"]}, "priority": "high"}]
        assert user.call("update_todos", changes=changes).data["total"] == 5000
        assert user.call("undo", change=imported.data["change"]).data["total"] == 10_000


def test_a_plan_from_when_the_database_was_empty_reads_no_strangers_todos(run_stack):
    similar = """select duebook.find_similar('{"titles": ["Milk"], "keys": ["milk"], "since": "2027-01-01"}', %s)"""
    read = """select sum(pg_stat_get_xact_tuples_returned(indexrelid)) from pg_index
        where indrelid = (select oid from pg_class where relname = 'todos')"""
    with run_stack() as stack, psycopg.connect(stack.server_url) as connection:
        with psycopg.connect(stack.superuser_url) as admin:
            admin.execute("alter table duebook.todos set (autovacuum_enabled = off)")
        user, stranger = stack.new_user("UTC"), stack.new_user("UTC")
        inbox = [list_id for (list_id,) in user.sql("select id from duebook.lists")]

        def index_rows_read():
            with connection.transaction():
                connection.execute("select duebook.become_user(%s)", [request_of(user.id, user.session_id)])
                (before,) = connection.execute(read).fetchone()
                connection.execute(similar, [inbox])
                return connection.execute(read).fetchone()[0] - before

        index_rows_read()
        add(user, "Milk")
        add_many(stranger, [{"title": f"Other {n}"} for n in range(400)])
        assert 1 <= index_rows_read() < 10
