"""Every tool called once, on a batch of a chosen size, with every reply checked."""

from collections.abc import Callable
from typing import Any

from harness.checks import expect

# Takes the step's name, the tool and its arguments, and gives the reply's `structuredContent`.
Caller = Callable[[str, str, dict[str, Any]], dict[str, Any]]


# Steps that take more round trips than one for a read and two for a write, and how many.
LONGER_STEPS = {
    "`list_todos` by a saved `filter`": 2,  # it reads the filter first
    "`import_todos`": 4,  # it reads the zone before the file, and what the lists hold after it
}


def tour(owner: Caller, guest: Caller, size: int, name: str) -> None:
    """`name` must be new to both accounts: it names the tour's list."""

    def step(tool: str, variant: str = "", total: int | None = None, by: Caller = owner, /, **arguments: Any) -> Any:
        reply = by(f"`{tool}` {variant}".strip(), tool, arguments)
        expect(total is None or reply["total"] == total, (tool, variant, total, reply))
        return reply

    chore = {"list": name, "due": "todayT23:59", "repeat": "FREQ=WEEKLY", "tags": ["home"], "priority": "high"}
    everything = {"list": name}
    step("update_settings", "with a zone", timezone="Europe/Berlin")
    step("update_settings", display_name=f"Owner of {name}", digest="off")
    step("save_list", "to make one", list=name)
    step("add_todos", "", size, todos=[{"title": f"Water plant {number}", **chore} for number in range(size)])
    ids = [task["id"] for task in step("list_todos", "of a list", size, list=name, limit=size)["tasks"]]
    step("list_todos", "by `query`", size, list=name, query="water plant", limit=size)
    step("list_todos", "by `ids`", len(ids), ids=ids, limit=size)
    step("show_todos", "", size, list=name)
    expect(step("get_agenda", days=30, review=True)["repeats"], "The agenda has no repeats.")

    step("update_todos", "by id", len(ids), changes=[{"id": id, "append_notes": "Not too much."} for id in ids])
    step("update_todos", "to preview", size, changes=[{"where": everything, "shift_days": 1}], preview=True)
    step("update_todos", "by `where`", size, changes=[{"where": everything, "shift_days": 1}])
    step("undo", "of an edit", size)
    done = step("update_todos", "to complete repeats", changes=[{"where": everything, "status": "completed"}])
    step("undo", "of completions", change=done["change"])
    deleted = step("delete_todos", "", size, where=everything)
    step("undo", "of a deletion", size, change=deleted["change"])
    expect(step("list_changes", list=name)["changes"], "The history is empty.")

    step("add_todo", "", 1, title=f"Feed the cat of {name}")
    step("add_todo", "with every field", 1, title="Feed the fish", notes="Twice", deadline="+2w", minutes=5, **chore)
    steps = [f"Step {number}" for number in range(max(size - 1, 1))]
    parent = step("add_todo", "with subtasks", len(steps) + 1, title="Move house", subtasks=steps, **chore)["tasks"][0]
    expect(step("complete_todo", "by id, with subtasks", id=parent["id"])["tasks"][0]["completed"], parent)
    expect(step("complete_todo", "by title", title=f"cat of {name}")["tasks"][0]["completed"], name)
    checklist = "".join(f"- [ ] Pack box {number} of {name}\n" for number in range(size))
    step("import_todos", "", size, text=checklist, list=name)

    waits = [{"title": f"Paint wall {n}", "list": name, "section": "Walls", "minutes": 20} for n in range(size)]
    walls = [task["id"] for task in step("add_todos", "to a section", size, todos=waits)["tasks"]]
    step("add_todo", "blocked, and placed", 1, title="Hang pictures", list=name, blocked_by=walls[:1], after="top")
    step("add_todo", "with `copy_of`", len(steps) + 1, copy_of=parent["id"], title="Move office")
    step("update_todos", "to comment", len(walls), changes=[{"id": id, "comment": "In white."} for id in walls])
    step("update_todos", "to set reminders", len(walls), changes=[{"id": id, "remind_at": ["+2h"]} for id in walls])
    expect(step("list_todos", "that are `ready`", ready=True, limit=size)["tasks"], "Nothing is ready.")
    for sort in ("plan", "newest"):
        expect(step("list_todos", f"with `sort: {sort}`", sort=sort, limit=size)["tasks"], sort)
    expect("plan" in step("get_agenda", "with `minutes`", minutes=120), "The agenda has no plan.")
    (claimed,) = step("claim_todo", agent="tour", list=name)["tasks"]
    step("claim_todo", "to release", agent="tour", id=claimed["id"], release=True)
    expect(step("complete_todo", "that unblocks", id=walls[0])["unblocked"], "Nothing was unblocked.")
    expect(step("plan_day", todos=ids)["change"], "The order of Today was not saved.")
    step("update_todos", "to log time", len(ids), changes=[{"id": id, "spent": 30} for id in ids])
    step("update_todos", "to start a timer", changes=[{"id": ids[0], "timer": "start"}])
    step("update_todos", "to stop the timer", 1, changes=[{"timer": "stop", "spent": 5}])
    expect(step("get_report", list=name, **{"from": "-1y"})["spent"] == 30 * len(ids) + 5, "The report is wrong.")
    step("save_filter", name=name, where={"list": name, "query": "water plant"})
    step("list_todos", "by a saved `filter`", size, filter=name, limit=size)
    expect(step("delete_filter", name=name)["change"], "The filter is still there.")
    step("sync_todos", "unchanged", etag=step("sync_todos", "at first")["etag"])

    def join() -> None:
        link = step("share_list", list=name)["link"]
        expect(step("join_list", "", None, guest, link=link)["list"] == name, name)

    join()
    (shared,) = (each for each in step("list_lists")["lists"] if each["name"] == name)
    (member,) = (member["name"] for member in shared["members"] if member["role"] != "owner")
    step("update_todos", "to assign", len(ids), changes=[{"id": id, "assignee": member} for id in ids])
    step("set_member", "to viewer", list=name, member=member, role="viewer")
    step("set_member", "to remove", list=name, member=member, role="none")
    join()
    step("set_member", "to leave", None, guest, list=name, member="me", role="none")

    step("save_list", "to rename", list=name, name=f"{name} renamed")
    expect(step("delete_list", list=f"{name} renamed")["change"], name)
