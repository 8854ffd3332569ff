"""What three people stored with the last release. Each call here goes to that release's tools."""

from types import SimpleNamespace

TYPOGRAPHIC = "Read “Walden”—Thoreau’s «best» non‑fiction"


def all_todos(user):
    """With whole notes, by id."""
    found = [task for status in ("all", "trashed") for task in user.call("list_todos", status=status, limit=200).tasks]
    return {task["id"]: task for task in user.call("list_todos", ids=[task["id"] for task in found], limit=200).tasks}


def fill(ann, ben, cai):
    made = SimpleNamespace()

    def add(user, title, **fields):
        return user.call("add_todo", title=title, **fields).tasks[0]["id"]

    def change(user, **fields):
        return user.call("update_todos", changes=[fields]).data["change"]

    def invite(name, role):
        return ann.call("share_list", action="invite", list=name, role=role).data["link"]

    def complete(user, todo_id):
        """Gives the next occurrence."""
        done, *others = user.call("complete_todo", id=todo_id).tasks
        return next(task["id"] for task in others if task["title"] == done["title"])

    ann.call("update_settings", timezone="Europe/Berlin", display_name="Ann")
    ben.call("update_settings", timezone="America/Toronto", display_name="Ben")
    add(ann, "Paint the fence", list="Home", subtasks=["Buy paint", "Sand it"])
    made.used_invitation, made.unused_invitation = invite("Home", "editor"), invite("Home", "viewer")
    ben.call("share_list", action="join", link=made.used_invitation)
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
