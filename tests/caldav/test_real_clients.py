"""The same scenarios with real clients, against Duebook and against Radicale as the reference."""

import ast
import json
import os
import secrets
import socket
import subprocess
from pathlib import Path
from typing import NamedTuple

import httpx
import pytest

from harness.caldav_programs import programs, radicale_command
from tests.support import free_port, wait_until
from tests.support.calls import titles

pytestmark = pytest.mark.interop

# The checks that suit a server of todos, with the features that each reports on.
CHECKS = {
    "CheckGetCurrentUserPrincipal": ["get-current-user-principal"],
    "CheckWWWAuthenticate": ["auth.www-authenticate", "auth.www-authenticate.usable-scheme"],
    "CheckMakeDeleteCalendar": [
        "create-calendar",
        "create-calendar.set-displayname",
        "delete-calendar",
        "delete-calendar.free-namespace",
    ],
    "CheckCalendarProperties": ["calendar-color", "calendar-color.name", "calendar-order"],
    "CheckSupportedComponentSet": ["create-calendar.with-supported-component-types"],
    "CheckPropfindAllprop": [
        "propfind",
        "propfind.allprop",
        "propfind.allprop.resourcetype",
        "propfind.principal-depth-1",
    ],
    "CheckNonExistingResource": ["non-existing-raises-not-found.object", "non-existing-raises-not-found.collection"],
    "CheckTodoUncomplete": ["save-load.todo.uncomplete"],
    "CheckTodoTimeRangeStrict": ["search.time-range.todo.strict"],
}
VDIRSYNCER = """
[general]
status_path = "{home}/status"
[pair todos]
a = "local"
b = "remote"
collections = ["from b"]
[storage local]
type = "filesystem"
path = "{home}/lists"
fileext = ".ics"
[storage remote]
type = "caldav"
url = "{server.url}"
username = "{server.name}"
password = "{server.password}"
"""


class Server(NamedTuple):
    url: str
    name: str
    password: str
    calendars: str
    user: object = None  # in Duebook


def run(home, program, *arguments, answers=""):
    env = {"PATH": os.environ["PATH"], "HOME": str(home), "TZ": "UTC", "PYTHONUTF8": "1"}
    done = subprocess.run(
        [programs() / program, *arguments], env=env, cwd=home, input=answers, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def radicale(tmp_path_factory):
    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    port = free_port()
    with subprocess.Popen(radicale_command(port, tmp_path_factory.mktemp("radicale"))) as process:
        try:
            wait_until(listens)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


@pytest.fixture(params=["duebook", "radicale"])
def server(request):
    if request.param == "radicale":
        url, name = request.getfixturevalue("radicale"), secrets.token_hex(4)
        return Server(f"{url}/", name, "any", f"{url}/{name}/")
    phone = request.getfixturevalue("phone")
    return Server(f"{phone.url}/caldav/", *phone.auth, f"{phone.url}/caldav/lists/", phone.user)


def test_the_python_library(server, tmp_path):
    run(tmp_path, "python", "-P", Path(__file__).with_name("library_scenario.py"), *server[:3])
    if server.user:
        assert titles(server.user, list="House", parent="Pack") == ["Socks"]
        assert titles(server.user, status="completed") == ["Bins"]


class Computer:
    """todoman edits a folder, which vdirsyncer syncs."""

    def __init__(self, home, server):
        self._home = home
        for path, text in (
            ("vdirsyncer/config", VDIRSYNCER.format(home=home, server=server)),
            ("todoman/config.py", f'path = "{home}/lists/*"\ndate_format = "%Y-%m-%d"\ndefault_due = 0\n'),
        ):
            (file := home / ".config" / path).parent.mkdir(parents=True)
            file.write_text(text)
        run(home, "vdirsyncer", "discover", answers="y\n" * 3)

    def sync(self):
        run(self._home, "vdirsyncer", "sync")

    def todo(self, *arguments):
        return run(self._home, "todo", *map(str, arguments))

    def todos(self):
        return json.loads(self.todo("--porcelain", "list", "--status", "ANY"))


def test_vdirsyncer_and_todoman(server, tmp_path):
    assert httpx.request("MKCALENDAR", f"{server.calendars}home/", auth=server[1:3]).status_code == 201
    desk, laptop = Computer(tmp_path / "desk", server), Computer(tmp_path / "laptop", server)
    desk.todo(
        "new", "-l", "home", "--due", "2027-01-05 09:30", "--priority", "high", "-c", "x", "--location", "Attic", "Pack"
    )
    desk.todo("new", "-l", "home", "Old")
    for computer in (desk, laptop):
        computer.sync()
    ids = {each["summary"]: each["id"] for each in laptop.todos()}
    laptop.todo("done", ids["Pack"])
    laptop.todo("delete", "--yes", ids["Old"])
    for computer in (laptop, desk):
        computer.sync()
    (todo,) = desk.todos()
    assert (todo["summary"], todo["completed"], todo["due"]) == ("Pack", True, 1799141400)
    assert (todo["priority"], todo["categories"], todo["location"]) == (4, ["x"], "Attic")
    if server.user:
        assert (titles(server.user, status="completed"), titles(server.user, status="trashed")) == (["Pack"], ["Old"])


def test_the_server_tester_finds_its_checks_supported(phone, tmp_path):
    account = {"url": f"{phone.url}/caldav/", "username": phone.auth[0], "password": phone.auth[1]}
    options = [
        *(f"--caldav-{name}={value}" for name, value in account.items()),
        *(f"--run-checks={each}" for each in CHECKS),
    ]
    report = run(tmp_path, "caldav-server-tester", "--format=hints", *options)
    found = ast.literal_eval(report[report.index("{") :])
    wanted = {feature: "full" for features in CHECKS.values() for feature in features}
    assert {feature: found.get(feature, {}).get("support") for feature in wanted} == wanted
