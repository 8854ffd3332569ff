"""`duebook sample`"""

import json

import psycopg

from duebook.directory.samples import SAMPLE_TODOS
from tests.directory.review_setup import fill, run_with_password, sign_up
from tests.mcp.wire import http
from tests.support import free_port
from tests.support.user import User

WITH_SUBTASKS = sum(1 + len(sample.get("subtasks", [])) for sample in SAMPLE_TODOS)


def test_it_fills_a_deployments_account_by_password_and_signs_out(cli, any_stack):
    def sessions():
        with psycopg.connect(any_stack.admin_url) as admin:
            return admin.execute("select id from auth.sessions where user_id = %s order by 1", [user.id]).fetchall()

    email = sign_up(any_stack)
    user = User(http, f"{any_stack.url}/mcp", any_stack.token(email))
    before = sessions()
    done = run_with_password(cli, "sample", "--review-account", email, PUBLIC_URL=any_stack.url)
    assert done.stdout.startswith("Added 14 of the 14"), done
    assert user.call("list_todos").data["total"] == WITH_SUBTASKS
    assert sessions() == before


def test_a_wrong_password_or_address_is_one_line(cli, stack):
    arguments = ("sample", "--review-account", sign_up(stack))
    wrong = run_with_password(cli, *arguments, password="not the password", PUBLIC_URL=stack.url)
    assert wrong.returncode == 1 and "could not sign in" in wrong.stderr and wrong.stderr.count("\n") == 1
    assert "did not answer" in cli.refused(*arguments, PUBLIC_URL=f"http://127.0.0.1:{free_port()}")


def test_it_fills_the_local_account(cli):
    assert cli.run("sample").stdout.startswith("Added 14 of the 14")
    assert len(json.loads(cli.run("export", "--format", "json").stdout)["todos"]) == WITH_SUBTASKS


def test_again_it_adds_only_what_is_gone_and_alters_nothing(new_user, clock):
    user = new_user("UTC")
    own = user.call("add_todo", title="Dentist", notes="My own").tasks
    assert fill(user).startswith("Added 13 of the 14")
    clock.advance(days=3)
    assert fill(user) == "The sample todos are there already."
    user.call("complete_todo", title="Lemons")
    assert fill(user).startswith("Added 1 of the 14")
    assert user.call("list_todos", status="open").data["total"] == WITH_SUBTASKS
    assert user.call("list_todos", query="Dentist").tasks == own
