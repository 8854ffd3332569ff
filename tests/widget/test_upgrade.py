"""What the last release's app left on a device. That app wrote released_device.json, offline."""

import json
import subprocess
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from duebook.domain.todo import new_id
from tests.support import REPOSITORY, wait_until
from tests.support.calls import add, find

RELEASE = "bad6fc2"
PUT_ON_DEVICE = """async ([{snapshot, actions}, script]) => {
  const opened = await new Promise(resolve => { indexedDB.open("duebook").onsuccess = resolve });
  const writing = opened.target.result.transaction(["actions", "snapshot"], "readwrite");
  for (const action of actions) writing.objectStore("actions").put(action);
  writing.objectStore("snapshot").clear();
  writing.objectStore("snapshot").put(JSON.stringify(snapshot), "latest");
  await new Promise(resolve => { writing.oncomplete = resolve });
  const cache = await caches.open("duebook-page");
  const page = (await cache.keys()).find(({url}) => url.includes("page.js"));
  if (script) await cache.put(page, new Response(script, {headers: {"Content-Type": "text/javascript"}}));
}"""


def released_device(user):
    """The fixture, moved to this user's account and to now."""
    text = Path(__file__).with_name("released_device.json").read_text(encoding="utf-8")
    device = json.loads(text)
    context = user.call("list_lists", app=True).meta["duebook"]
    ids = {
        device["snapshot"]["me"]["id"]: context["me"]["id"],
        device["snapshot"]["lists"][0]["id"]: context["lists"][0]["id"],
    }
    for todo in device["snapshot"]["todos"]:
        ids[todo["id"]] = add(user, todo["title"], **{name: todo.get(name) for name in ("due", "repeat", "notes")})
    ids |= {todo["new_id"]: new_id() for action in device["actions"] for todo in action["input"].get("todos", ())}
    for old, new in ids.items():
        text = text.replace(old, new)
    device = json.loads(text)
    for place, action in enumerate(device["actions"]):
        action["madeAt"] = int(time.time() * 1000) + place
    return device


def released_script():
    command = ["git", "show", f"{RELEASE}:server/duebook/widget/app/page.js"]
    shown = subprocess.run(command, cwd=REPOSITORY, capture_output=True, encoding="utf-8")
    return shown.stdout or pytest.skip("this checkout does not hold the last release")


@pytest.mark.parametrize("outdated", [False, True], ids=["today's page", "the released page"])
def test_unsent_changes_are_sent_and_an_old_page_updates_itself(web_app, new_user, stack, outdated):
    user = new_user("Europe/London")
    widget = web_app(user)
    widget.cut_off()
    widget.page.goto(f"{stack.url}/static/icon.svg")
    widget.page.evaluate(PUT_ON_DEVICE, [released_device(user), outdated and released_script()])
    widget.page.goto(widget.url)
    expect(widget.ui.get_by_text("9 changes waiting" if outdated else "This needs a connection")).to_be_visible()

    widget.page.context.set_offline(False)
    wait_until(
        lambda: (
            widget.page.wait_for_timeout(1) or (len(find(user, status="trashed")) == 2 and find(user, query="litres"))
        )
    )
    expect(widget.row("Dentist")).to_contain_text("16:30")
    expect(widget.banner.or_(widget.refusals)).to_have_count(0)
    assert {(todo["title"], todo.get("due"), todo["completed"]) for todo in find(user, status="all")} == {
        ("Rye bread", "2027-01-03T09:00", False),
        ("Dentist", "2027-01-05T16:30", False),
        ("Pills", "2027-01-02", True),
        ("Pills", "2027-01-03", False),
        ("Milk", None, False),
    }
    (dentist,) = find(user, query="Dentist")
    assert (dentist["notes"], dentist["comments"][0]["text"]) == ("Bring the card", "Moved it")
