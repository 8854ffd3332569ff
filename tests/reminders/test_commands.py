"""Reminders under `dev` and `stdio`, the key's command, `doctor`, and an upgrade."""

import asyncio
import json
import re
import socket
import subprocess
import sys

import httpx
import psycopg
import pytest
from mcp import Client

from duebook.doctor import reminder_checks
from duebook.doctor.findings import Deployment, DoctorSettings, Fault, Passed, Skipped
from duebook.local.auth import schema as auth_schema
from duebook.local.cluster import SUPERUSER
from duebook.local.postgres import AUTH_ROLE, local_postgres
from duebook.reminders.vapid import VapidKey, new_vapid_key
from tests.operations.services import production
from tests.reminders.outside import PUSH_HOSTS, push_service
from tests.reminders.ringing import MAIL_FROM, VAPID_KEY, call_device
from tests.support import REPOSITORY, wait_until
from tests.support.cli import Cli
from tests.support.https import authority
from tests.web.visitor import Visitor

REPLICA = REPOSITORY / "harness/replica.py"
# The tools take whole minutes, which are too long to wait.
RING_SOON = "update duebook.todos set due_at = now() + interval '0.1 s' where title = %s"
_RELEASED_TODOS = """
    insert into duebook.lists (id, name, name_key) values ('list', 'List', 'list');
    insert into duebook.todos (id, list_id, position, search, title, due_at, remind, completed_at,
      tags, tag_keys, repeat_from_completion, due_shift, start_shift, added_at)
    select id, 'list', 1, id, id, now() + hours * interval '1 hour', 120, case when id = 'done' then now() end,
      '{}', '{}', false, 0, 0, now()
    from (values ('past', -1), ('soon', 1), ('later', 5), ('done', 5)) todo (id, hours)
"""


@pytest.mark.slow
def test_dev_prints_its_emails_and_stdio_rings_a_device_that_was_allowed_there(cli):
    loopback = Cli(cli.folder, program=sys.executable)
    settings = {"DUEBOOK_PUSH_HOSTS": PUSH_HOSTS, "TEST_CA": authority().cert_pem.bytes().decode()}
    with push_service() as push, local_postgres(cli.data) as postgres:
        with loopback.serving(REPLICA, "dev", **settings) as dev:
            database = psycopg.connect(postgres.url(SUPERUSER), autocommit=True)
            user = cli.user(dev)
            reply = user.call("add_todos", todos=[{"title": title, "due": "+2h"} for title in ("Printed", "Pushed")])
            assert "`duebook dev` prints" in reply.data["note"]
            database.execute(RING_SOON, ["Printed"])
            link = wait_until(lambda: re.search(r"Reminder: Printed\n.*?(http\S+/reminder/\S+)", dev.output(), re.S))[1]
            assert "Printed" in httpx.get(link).text

            with Visitor(dev) as browser:
                browser.submit(re.search(r"http\S+/auth/confirm\S+", dev.output())[0])
                phone = push.subscribe(call_device(browser, "GET").json()["push_key"])
                call_device(browser, "POST", phone.subscription).raise_for_status()

        command = [sys.executable, REPLICA, "stdio"]
        with (
            database,
            subprocess.Popen(
                command, env=cli.env | settings, cwd=cli.folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE
            ) as stdio,
        ):
            database.execute(RING_SOON, ["Pushed"])
            assert wait_until(phone.titles) == ["Pushed"]
            assert stdio.communicate(timeout=30)[0] == b""


@pytest.mark.slow
def test_a_command_and_stdio_count_on_printed_email_only_while_dev_runs(cli):
    todos = ({"title": f"Call {number}", "due": "+2h"} for number in range(4))

    async def check(client: Client, expected: str) -> None:
        assert expected in cli.run("call", "add_todo", json.dumps(next(todos))).stdout
        assert expected in (await client.call_tool("add_todo", next(todos))).structured_content["note"]

    async def with_and_without_dev() -> None:
        async with Client(cli.stdio()) as client:
            with cli.serving("dev"):
                await check(client, "It will ring only as an email that `duebook dev` prints.")
            await check(client, "It will not ring. To be reminded, allow notifications at")

    asyncio.run(with_and_without_dev())


def test_the_import_command_says_that_nothing_rings_without_a_device(cli):
    (cli.folder / "todos.csv").write_text("title,due\nLater,2099-01-01T09:00\n")
    said = cli.run("import", "todos.csv")
    assert "1 of them will not ring. To be reminded, allow notifications at" in " ".join(
        (said.stdout + said.stderr).split()
    )


def test_the_command_makes_a_new_key_each_time(cli):
    lines = [cli.run("vapid-key").stdout for _ in range(2)]
    assert len({VapidKey(re.fullmatch(r"DUEBOOK_VAPID_KEY=(\S+)\n", line)[1]).public for line in lines}) == 2


def test_serve_names_a_wrong_setting_in_one_line(cli, stack):
    assert "DUEBOOK_VAPID_KEY" in cli.refused("serve", **production(stack, DUEBOOK_VAPID_KEY="short"))


def verdicts(ringing, **settings):
    given = {name.lower(): value for name, value in production(ringing.stack).items()}
    none = {"duebook_smtp_url": None, "duebook_vapid_key": None, "duebook_mail_from": MAIL_FROM}
    with httpx.Client() as http:
        deployment = Deployment(DoctorSettings.load(_env_file=None, **given | none | settings), http)
        return [
            type(each) for each in (*reminder_checks.check_mail(deployment), *reminder_checks.check_push(deployment))
        ]


def test_doctor_checks_the_mail_server_and_the_key_and_sends_nothing(ringing):
    assert verdicts(ringing) == [Skipped, Skipped]
    assert verdicts(ringing, duebook_smtp_url=ringing.mail.url, duebook_vapid_key=VAPID_KEY) == [Passed, Passed]
    without_tls = ringing.mail.url.replace("+plain", "")
    assert verdicts(ringing, duebook_smtp_url=without_tls, duebook_vapid_key=new_vapid_key()) == [Fault, Fault]
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert verdicts(ringing, duebook_smtp_url=f"smtp://127.0.0.1:{closed.getsockname()[1]}")[0] is Fault
    assert ringing.mail.emails == []


def test_an_upgrade_schedules_only_what_is_still_to_come(postgres):
    url = postgres.new_database()
    with psycopg.connect(postgres.as_role(url, AUTH_ROLE), autocommit=True) as auth:
        auth_schema.install(auth)
    released, later = (
        [
            each
            for each in sorted((REPOSITORY / "migrations").glob("*.sql"))
            if each.name.startswith("20270102") == wanted
        ]
        for wanted in (True, False)
    )
    with psycopg.connect(url) as database:
        for migration in released:
            database.execute(migration.read_text())
        database.execute(_RELEASED_TODOS)
        for migration in later:
            database.commit()
            database.execute(migration.read_text())
        waiting = "select todo_id, round(extract(epoch from ring_at - now()) / 3600) from duebook.reminders order by 2"
        assert database.execute(waiting).fetchall() == [("soon", 1), ("later", 3), ("later", 5)]
