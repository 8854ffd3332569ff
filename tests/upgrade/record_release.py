"""Records what this version stores for three people, for later versions to open. Run it on a release's commit:

uv run python -m tests.upgrade.record_release VERSION
"""

import json
import re
import sys
import tarfile
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import httpx

from tests.support.calls import add, invite
from tests.support.cli import Cli

RELEASES = Path(__file__).with_name("releases")
EMAILS = ("me@localhost", "ben@example.com", "cai@example.com")
TYPOGRAPHIC = "Read “Walden”—Thoreau’s «best» non‑fiction"


def all_todos(user):
    """With whole notes, by id."""
    found = [task for status in ("all", "trashed") for task in user.call("list_todos", status=status, limit=200).tasks]
    return {task["id"]: task for task in user.call("list_todos", ids=[task["id"] for task in found], limit=200).tasks}


def fill(ann, ben, cai):
    made = SimpleNamespace()

    def change(user, **fields):
        return user.call("update_todos", changes=[fields]).data["change"]

    def complete(user, todo_id):
        """Gives the next occurrence."""
        done, *others = user.call("complete_todo", id=todo_id).tasks
        return next(task["id"] for task in others if task["title"] == done["title"])

    ann.call("update_settings", timezone="Europe/Berlin", display_name="Ann")
    ben.call("update_settings", timezone="America/Toronto", display_name="Ben")
    add(ann, "Paint the fence", list="Home", subtasks=["Buy paint", "Sand it"])
    made.used_invitation, made.unused_invitation = invite(ann, "Home", "editor"), invite(ann, "Home", "viewer")
    ben.call("join_list", link=made.used_invitation)
    dates = {"due": "+3dT09:30", "deadline": "+9d", "start": "+1d", "remind": 15, "minutes": 45}
    add(
        ann,
        "Dentist",
        list="Home",
        assignee="Ben",
        priority="high",
        tags=["Zähne"],
        notes="Ask\n" * 300 + "Pay",
        **dates,
    )
    made.without_zone = add(cai, "Call the bank", due="+2dT15:00")

    made.typographic = add(ann, TYPOGRAPHIC, list="Books – “to read”", tags=["sci–fi", "«new»"], notes="„Langsam“")
    add(ann, "With a hyphen", list="Q1-Q2")
    add(ann, "With a dash", list="Q1–Q2")
    add(ann, "Old receipts", list="Archive")
    ann.call("save_list", list="Archive", archived=True)
    ann.call("save_list", list="Empty")
    add(ann, "Book the hut", list="Trip")
    made.list_deletion = ann.call("delete_list", list="Trip").data["change"]
    made.trashed = add(ann, "Sell the sofa", subtasks=["Take photos"])
    ann.call("delete_todos", ids=[made.trashed])

    made.edited = add(ann, "Draft", notes="One")
    made.edit = change(ann, id=made.edited, title="Final", append_notes="Two", list="Home", priority="low")
    made.undone = add(ann, "Water bill")
    made.undo = ann.call("undo", change=change(ann, id=made.undone, priority="high")).data["change"]

    # Ben begins it in Ann's list. The first is done late, and the next three early.
    bins = add(ben, "Bins", list="Home", due="-3d", repeat="FREQ=WEEKLY", subtasks=["Paper", "Glass"])
    add(ben, "Green bottles", parent="Glass", list="Home")
    made.bins = [bins := complete(user, bins) for user in (ann, ben, ann, ann)]

    made.series = {}
    for title in ("Untouched", "Retouched", "Taken back"):
        first = add(ann, title, due="+1dT08:00", repeat="FREQ=DAILY", tags=["a–b"], subtasks=["Step"])
        made.series[title] = first, complete(ann, first)
    made.completion = ann.call("list_changes").data["changes"][0]["change"]
    change(ann, id=made.series["Retouched"][1], notes="Bring the key")
    return made


def fill_plans(ann, ben):
    tiles = add(ann, "Choose tiles", list="Home", section="Bathroom", remind_at=["+2dT18:00"])
    add(ann, "Lay tiles", list="Home", section="Bathroom", blocked_by=[tiles], start="someday")
    add(ann, "Hoover", list="Home", section="Chores", due="+1dT19:00", repeat="FREQ=WEEKLY", rotate=["me", "Ben"])
    ben.call("update_todos", changes=[{"id": tiles, "comment": "The green ones"}])
    ann.call("update_settings", digest="07:30")


def shown(users, feed):
    events = httpx.get(feed).text.splitlines()
    return {
        "todos": [all_todos(user) for user in users],
        "changes": [user.call("list_changes").data["changes"] for user in users],
        "events": sorted(line for line in events if line.startswith("SUMMARY")),
    }


def _calendar_link(server):
    with httpx.Client(base_url=server.url, timeout=60, follow_redirects=True) as browser:
        for url in (re.search(r"within the hour:\s+(\S+)", server.output())[1], "/account/calendar"):
            browser.get("/")
            page = browser.post(url, data={"csrf_token": browser.cookies["duebook-csrf"]})
    return re.search(r'value="(http[^"]+\.ics)"', page.text)[1]


def _without_this_machine(entry):
    if entry.name.endswith((".log", "postmaster.opts")):
        return None
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
    return entry


def record(cli, target):
    target.mkdir(parents=True)
    with cli.serving("dev") as server:
        users = [cli.user(server, email) for email in EMAILS]
        made = fill(*users)
        fill_plans(*users[:2])
        feed = _calendar_link(server)
        made.feed, made.at = feed.removeprefix(server.url), datetime.now(UTC).isoformat()
        made.shown = shown(users, feed)
        cli.run("backup", target / "duebook.backup")
        cli.run("export", target / "export.json")
    (target / "recorded.json").write_text(json.dumps(vars(made), ensure_ascii=False) + "\n", encoding="utf-8")
    with tarfile.open(target / "data.tar.xz", "w:xz", preset=9) as archive:
        archive.add(cli.data, "data", filter=_without_this_machine)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        record(Cli(Path(scratch)), RELEASES / sys.argv[1])
