import psycopg
import pytest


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
