"""What the people of a story do."""

from tests.privacy.story import NAMES

LISTS = ("Home", "Work", "Trip")
ZONES = ("UTC", "Asia/Tokyo", "America/Toronto")


def plant(story):
    """A secret in each kind of private place, and then the sharing that puts them at risk."""
    ana, ben, chloe = story.people
    act, mark = story.act, story.mark

    def add(**fields):
        return act(ana, "add_todo", title=f"errand {mark()}", notes=mark(), due="+3min", **fields)["tasks"][0]["id"]

    def edit(todo_id, **fields):
        act(ana, "update_todos", changes=[{"id": todo_id, **fields}])

    edit(party := add(list="Home", repeat="FREQ=DAILY"), title=f"errand {mark()}", clear=["notes"])
    edit(add(parent=party), comment=mark(), status="trashed")
    add(tags=[mark()])
    add(list="Work")
    for name, guest in (("Home", ben), ("Work", chloe)):
        act(guest, "join_list", "join", link=act(ana, "share_list", list=name)["link"])
        act(guest, "add_todo", title=f"errand {mark()}", due="tomorrow")
    act(ana, "delete_list", list="Work")


def take_step(story):
    (step,) = story.random.choices(list(STEPS), STEPS.values())
    step(Actor(story, story.random.choices(story.people, (3, 2, 1))[0]))


class Actor:
    def __init__(self, story, person):
        self.story, self.person, self.mark, self.pick = story, person, story.mark, story.random.choice

    def act(self, tool, intent="edit", **arguments):
        return self.story.act(self.person, tool, intent, app=self.chance(0.5), **arguments)

    def chance(self, share):
        return self.story.random.random() < share

    def todo(self, trashed=False):
        """Mostly one that they can see; now and then, any."""
        audience = self.story.audience
        readable = audience.readable(self.person)
        fitting = [todo for todo in readable if todo.is_trashed == trashed] or readable
        return self.pick(fitting if fitting and self.chance(0.9) else list(audience.todos.values())).id

    def lists(self):
        return self.story.read(self.person, "list_lists", app=True).meta["duebook"]["lists"]

    def list(self):
        return self.pick([*(each["name"] for each in self.lists()), self.pick(LISTS)])

    def own_list(self):
        owned = [each["name"] for each in self.lists() if each["role"] == "owner" and not each.get("inbox")]
        return self.pick(owned or LISTS)

    def change(self, todo_id, intent="edit", **fields):
        self.act("update_todos", intent, changes=[{"id": todo_id, **fields}], preview=self.chance(0.1))

    def some_edit(self):
        return self.pick(
            [
                {"title": f"errand {self.mark()}"},
                {"notes": self.mark()},
                {"append_notes": f"{self.mark()} {'and so on ' * 12}"},
                {"clear": ["notes", "tags"]},
                {"add_tags": [self.mark()]},
                {"comment": self.mark()},
                {"assignee": self.pick(NAMES), "comment": self.mark()},
                {"due": "+3min", "notify": ["everyone"]},
                {"blocked_by": [self.todo()]},
                {"section": "Later"},
            ]
        )

    def maybe_edit(self):
        return self.some_edit() if self.chance(0.4) else {}


def add(actor):
    place = actor.pick(
        [{"list": actor.list()}, {"list": actor.list()}, {"parent": actor.todo()}, {"after": actor.todo()}]
    )
    extra = actor.pick([{}, {"due": "+3min"}, {"repeat": "FREQ=DAILY"}, {"subtasks": [f"errand {actor.mark()}"]}])
    todo = {"title": f"errand {actor.mark()}", "notes": actor.mark(), **place, **extra}
    actor.act("add_todo", **todo) if actor.chance(0.7) else actor.act("add_todos", todos=[todo])


def copy(actor):
    actor.act("add_todo", "place", copy_of=actor.todo(), list=actor.list())


def edit(actor):
    actor.change(actor.todo(), **actor.some_edit())


def edit_many(actor):
    actor.act("update_todos", changes=[{"where": {"list": actor.list()}, **actor.some_edit()}])


def reorder(actor):
    actor.change(actor.todo(), after=actor.todo())


def move(actor):
    place = {"list": actor.list()} if actor.chance(0.7) else {"parent": actor.todo()}
    actor.change(actor.todo(), "place", **place, **actor.maybe_edit())


def complete(actor):
    actor.act("complete_todo", id=actor.todo(), comment=actor.pick([None, actor.mark()]))


def set_status(actor):
    actor.change(actor.todo(), "restore", status=actor.pick(["open", "skipped", "cancelled"]))


def claim(actor):
    actor.act("claim_todo", agent="agent", list=actor.list())


def trash(actor):
    actor.act("delete_todos", ids=[actor.todo()], preview=actor.chance(0.1))


def restore(actor):
    actor.change(actor.todo(trashed=True), "restore", status="restored", **actor.maybe_edit())


def restore_elsewhere(actor):
    actor.change(actor.todo(trashed=True), "place", status="restored", list=actor.list())


def empty_trash(actor):
    actor.act("empty_trash", list_id=actor.pick(actor.lists())["id"])


def undo_latest(actor):
    actor.act("undo", "undo")


def undo_by_id(actor):
    changes = actor.story.changes
    own = [each for each in changes if each[0] is actor.person]
    _, change = actor.pick(own if own and actor.chance(0.7) else changes)
    actor.act("undo", "undo", change=change, preview=actor.chance(0.1))


def share(actor):
    story = actor.story
    if link := actor.act("share_list", list=actor.own_list(), role=actor.pick(["editor"] * 3 + ["viewer"])).get("link"):
        story.links.append(link)
        if actor.chance(0.8):
            guest = actor.pick([person for person in story.people if person is not actor.person])
            story.act(guest, "join_list", "join", link=link)


def join(actor):
    actor.act("join_list", "join", link=actor.pick(actor.story.links or ["none"]))


def set_member(actor):
    home = actor.pick([each for each in actor.lists() if len(each["members"]) > 1] or actor.lists())
    member = actor.pick(home["members"][1:] or home["members"])["name"] if home["role"] == "owner" else "me"
    actor.act("set_member", list=home["name"], member=member, role=actor.pick(["none", "none", "viewer", "editor"]))


def save_list(actor):
    change = actor.pick([{"name": actor.mark()}, {"name": actor.pick(LISTS)}, {"archived": actor.chance(0.5)}])
    actor.act("save_list", list=actor.own_list(), **change)


def delete_list(actor):
    actor.act("delete_list", list=actor.own_list())


def change_zone(actor):
    actor.act("update_settings", timezone=actor.pick(ZONES))


def import_todos(actor):
    text = f"- [ ] errand {actor.mark()}\n  - [x] errand {actor.mark()}\n"
    actor.act("import_todos", text=text, format="markdown", list=actor.list(), preview=actor.chance(0.2))


STEPS = {
    **dict.fromkeys((add, edit, move, trash, undo_by_id), 5),
    **dict.fromkeys((share, restore, undo_latest), 3),
    **dict.fromkeys((reorder, complete, set_member, restore_elsewhere), 2),
    **dict.fromkeys((copy, edit_many, set_status, claim, empty_trash, join, save_list, delete_list), 1),
    **dict.fromkeys((change_zone, import_todos), 1),
}
