"""The backup and restore commands in docs/running/backup.md, run as they stand there."""

import os
import re
import subprocess

import pytest

from tests.directory.review_setup import PASSWORD, fill, sign_up
from tests.mcp.wire import http
from tests.support import REPOSITORY
from tests.support.oauth_client import OAuthClient
from tests.support.real_auth import running_real_stack
from tests.support.user import User
from tests.web.visitor import Visitor

BACK_UP, RESTORE = re.findall(r"```sh\n(.*?)```", (REPOSITORY / "docs/running/backup.md").read_text(), re.DOTALL)


@pytest.mark.parametrize("auth", ["stand-in", "real-auth"])
def test_a_dump_restores_into_a_new_project(auth, postgres, run_stack, tmp_path, tmp_path_factory):
    def project():
        return run_stack() if auth == "stand-in" else running_real_stack(postgres, tmp_path_factory.mktemp("project"))

    def run(commands, stack):
        env = {"PATH": f"{postgres.programs}:{os.defpath}", "DUEBOOK_ADMIN_DATABASE_URL": stack.admin_url}
        return subprocess.run(["sh", "-ec", commands], cwd=tmp_path, env=env, capture_output=True, text=True)

    def client(stack, email):
        return User(http, f"{stack.url}/mcp", stack.token(email))

    def all_seen_by(user):
        return user.call("list_todos", status="all").tasks, user.call("list_changes").data["changes"]

    with project() as old:
        owner, guest = client(old, sign_up(old)), old.new_user()
        fill(owner)
        guest.call("join_list", link=owner.call("share_list", list="Travel").data["link"])
        change = guest.call("complete_todo", title="Pack for Lisbon").data["change"]
        visitor = Visitor(old).sign_in(owner.email)
        OAuthClient(old).register().connect(visitor)
        feed = re.search(r"/calendar/[\w-]+\.ics", visitor.calendar_link())[0]
        before = all_seen_by(owner), all_seen_by(guest)
        backup = run(BACK_UP, old)
        assert backup.returncode == 0, backup.stderr
    assert (tmp_path / "duebook.dump").stat().st_mode & 0o077 == 0

    with project() as new:
        restore = run(RESTORE, new)
        assert restore.returncode == 0, restore.stderr
        assert run(RESTORE, new).returncode == 1
        assert Visitor(new).submit("/sign-in", email=owner.email, password=PASSWORD).status_code == 303
        owner, guest = client(new, owner.email), client(new, guest.email)
        assert (all_seen_by(owner), all_seen_by(guest)) == before
        assert "Dentist" in http.get(new.url + feed).text
        assert not any(task["completed"] for task in guest.call("undo", change=change).tasks)
        added = owner.call("add_todo", title="After the move", list="Groceries").tasks
        assert owner.call("list_todos", list="Groceries").tasks[-1:] == added
