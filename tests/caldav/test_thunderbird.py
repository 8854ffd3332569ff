"""Debian's Thunderbird, driven over Marionette. DUEBOOK_THUNDERBIRD=1 runs it; it needs `thunderbird` and `Xvfb`."""

import base64
import json
import os
import socket
import subprocess
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.support import free_port, wait_until
from tests.support.calls import add, find, get

pytestmark = [pytest.mark.interop, pytest.mark.skipif(not os.environ.get("DUEBOOK_THUNDERBIRD"), reason="on demand")]

PREFERENCES = {
    "network.dns.disabled": True,  # so it reaches nothing but the server under test
    "network.proxy.type": 0,
    "network.manage-offline-status": False,
    "offline.autoDetect": False,
    "mail.provider.suppress_dialog_on_startup": True,
    "mail.shell.checkDefaultClient": False,
    "mail.accounthub.enabled": False,
    "mailnews.start_page.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "signon.rememberSignons": True,
    "calendar.alarms.show": False,
}


@contextmanager
def thunderbird(profile):
    """Gives the function that sends it a command."""
    port = free_port()
    settings = (PREFERENCES | {"marionette.port": port}).items()
    (profile / "user.js").write_text(
        "".join(f'user_pref("{name}", {json.dumps(value)});\n' for name, value in settings)
    )
    with ExitStack() as stack:

        def start(*command, **options):
            process = stack.enter_context(subprocess.Popen(command, **options))
            stack.callback(process.terminate)
            return process

        screen = start("Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", stdout=subprocess.PIPE, text=True)
        env = {"PATH": os.environ["PATH"], "HOME": str(profile), "DISPLAY": f":{screen.stdout.readline().strip()}"}
        start(
            "thunderbird", "--marionette", "--remote-allow-system-access", "--no-remote", "--profile", profile, env=env
        )
        connection = stack.enter_context(socket.socket())
        wait_until(lambda: connection.connect_ex(("127.0.0.1", port)) == 0, 120)
        stream = stack.enter_context(connection.makefile("rb"))

        def receive():
            return json.loads(stream.read(int(b"".join(iter(lambda: stream.read(1) or b":", b":")))))

        def send(command, **parameters):
            message = json.dumps([0, 1, command, parameters]).encode()
            connection.sendall(b"%d:%s" % (len(message), message))
            _, _, error, result = receive()
            assert not error, error
            return result.get("value")

        receive()
        send("WebDriver:NewSession", timeouts={"script": 150_000})
        send("Marionette:SetContext", value="chrome")
        yield send


def test_thunderbird_finds_the_account_edits_a_todo_and_completes_a_repeat(ann, phone, clock, tmp_path):
    clock.set(datetime.now(UTC))  # Thunderbird's own
    day = clock().date() + timedelta(2)
    pack = add(ann, "Pack", due=f"{day}T09:00", tags=["trip"], deadline="+9d", remind=30, notes="Socks, too")
    add(ann, "Bins", list="Home", due=f"{day}T18:00", repeat="FREQ=WEEKLY", section="Chores")
    before = get(ann, pack)
    with thunderbird(tmp_path) as send:
        script = Path(__file__).with_name("thunderbird.js").read_text()
        seen = send("WebDriver:ExecuteAsyncScript", script=script, args=[f"{phone.url}/caldav/", *phone.auth])
        (tmp_path / "screen.png").write_bytes(base64.b64decode(send("WebDriver:TakeScreenshot")))
        assert seen == {"calendars": ["Home", "Inbox"], "shown": ["Bins", "Pack"], "tickedAnOccurrence": True}, seen
        wait_until(lambda: find(ann, status="completed"))
    assert get(ann, pack) == before | {"title": "Pack the bags"}
    found = sorted(
        (each["due"][:16], each["completed"], each["section"]) for each in find(ann, list="Home", status="all")
    )
    assert found == [(f"{day}T18:00", True, "Chores"), (f"{day + timedelta(7)}T18:00", False, "Chores")]
