"""After any step by either member, a copy that is kept by delta sync equals a fresh read."""

import random
from collections import Counter

import pytest

from duebook.mcp_server.catalogue import TOOLS
from tests.support.calls import attempt, pages, share

ZONES = ["Europe/London", "America/New_York", "Pacific/Kiritimati", "Pacific/Pago_Pago"]
DUES = ["today", "-2d", "tomorrow", "todayT23:30", "tomorrowT00:30", "+2h"]
REPEATS = ["FREQ=DAILY", "FREQ=WEEKLY", "FREQ=DAILY;BYHOUR=8,20"]
STEPS = 100
CALENDAR_FROM = "2026-12-01"


def read_fresh(user):
    replies = [page.meta["duebook"] for page in pages(user, "show_todos", app=True, status="all", limit=1000)]
    for each in replies[0]["lists"]:
        if each.get("archived"):
            replies.append(user.call("show_todos", app=True, status="all", list_id=each["id"]).meta["duebook"])
    return {todo["id"]: todo for reply in replies for todo in reply["tasks"]}, replies[0]


class Replica:
    """Follows the protocol as widget/src/state/sync.ts does."""

    def __init__(self, user):
        self.user, self.todos, self.revisions, self.etag, self.overview = user, {}, {}, None, {}

    def sync(self):
        known = {"etag": self.etag, "revisions": self.revisions, "as_of": self.overview.get("as_of")}
        reply = self.user.call("sync_todos", app=True, calendar_from=CALENDAR_FROM, **known)
        self.etag = reply.data["etag"]
        if not (delta := reply.meta.get("duebook")):
            return
        revisions = {each["id"]: each["revision"] for each in delta["lists"]}
        unread = (revisions.keys() - self.revisions.keys()) | set(delta["reset"])
        todos = self.todos | {todo["id"]: todo for todo in delta["tasks"]}
        self.todos = {
            key: todo
            for key, todo in todos.items()
            if key not in delta["gone"] and not todo.get("trashed") and todo["list_id"] in revisions.keys() - unread
        }
        if unread:
            self.todos |= {key: todo for key, todo in read_fresh(self.user)[0].items() if todo["list_id"] in unread}
        self.revisions, self.overview = revisions, delta


def random_call(chance, ids, lists, invitation):
    todo, other, name = chance.choice(ids), chance.choice(ids), chance.choice(list(lists))
    fields = [
        {"due": chance.choice(DUES)},
        {"repeat": chance.choice(REPEATS), "due": chance.choice(DUES)},
        {"start": chance.choice(["someday", "tomorrow", "today"])},
        {"remind_at": ["+3h"]},
        {"parent": other},
        {"parent": other},
        {"blocked_by": [other]},
        {"list": name},
        {"section": chance.choice("AB")},
        {"assignee": "me"},
        {"notify": [chance.choice(["me", "everyone"])]},
        {"rotate": ["me"], "repeat": "FREQ=DAILY"},
    ]
    changes = [
        *fields,
        {"comment": "Hello"},
        {"after": other},
        {"snooze": "+20min"},
        {"spent": 15},
        {"timer": chance.choice(["start", "start", "stop", "discard"])},
        {"clear": [chance.choice(["parent", "due", "start"])]},
        {"status": chance.choice(["open", "cancelled", "skipped", "restored"])},
    ]
    of_list = [
        {"folder": chance.choice("AB")},
        {"muted": chance.random() < 0.5},
        {"append_notes": "A line"},
        {"start": chance.choice(["someday", "tomorrow"])},
        {"clear": [chance.choice(["folder", "start", "notes"])]},
        {"list": "Copy", "copy_of": name},
    ]
    calls = [
        *[("update_todos", {"changes": [{"id": todo, **chance.choice(changes)}]})] * 12,
        *[("add_todo", {"title": f"Todo {chance.random()}", "list": name} | chance.choice(fields))] * 2,
        ("add_todos", {"todos": [{"title": f"Step {chance.random()}", "parent": todo}]}),
        *[("complete_todo", {"id": todo})] * 2,
        ("delete_todos", {"ids": [todo]}),
        ("claim_todo", {"agent": "bot"}),
        *[("undo", {})] * 2,
        ("update_settings", {"timezone": chance.choice(ZONES)}),
        ("update_settings", {"display_name": f"Name {chance.randrange(99)}"}),
        ("save_list", {"list": name, **chance.choice([{"name": f"List {chance.randrange(9)}"}, {"archived": False}])}),
        ("save_list", {"list": name, **chance.choice([{"archived": True}, {"rename_section": ["A", "C"]}])}),
        ("save_list", {"list": name, **chance.choice(of_list)}),
        ("save_list", {"list": name, **chance.choice(of_list)}),
        *[("plan_day", {"todos": [todo, other]})] * 2,
        ("save_filter", {"name": chance.choice("FG"), "where": {"list": name}}),
        ("delete_filter", {"name": chance.choice("FG")}),
        ("import_todos", {"text": f"- [ ] Imported {chance.random()}", "list": name}),
        ("share_list", {"list": name}),
        *[("join_list", {"link": invitation})] * 2,
        chance.choice(
            [("set_member", {"list": name, "member": "me", "role": "none"}), ("delete_list", {"list": name})]
        ),
        ("empty_trash", {"list_id": lists[name]}),
    ]
    return chance.choice(calls)


@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 5))])
def test_delta_sync_equals_a_fresh_read(new_user, clock, seed):
    chance, invitation, done = random.Random(seed), "", Counter()
    ann, ben = new_user("Europe/London", "Ann"), new_user("UTC", "Ben")
    share(ann, "Home", ben)
    ann.call("add_todos", todos=[{"title": f"Chore {number}", "list": "Home"} for number in range(5)])
    replicas = [Replica(ann), Replica(ben)]
    step = None
    for _ in range(STEPS):
        for replica in replicas:
            replica.sync()
            todos, context = read_fresh(replica.user)
            assert replica.todos == todos, step
            overview = replica.user.call("sync_todos", app=True, calendar_from=CALENDAR_FROM).meta["duebook"]
            for name in overview.keys() - {"now", "tasks", "gone", "reset"}:
                assert replica.overview[name] == overview[name], (name, step)
            for held, fresh in zip(replica.overview["lists"], context["lists"], strict=True):
                assert held | fresh == held, step
        if chance.random() < 0.1:
            clock.advance(hours=(step := chance.choice([3, 30])))
            continue
        actor = chance.choice(replicas)
        ids = [
            todo["id"] for todo in sorted(actor.todos.values(), key=lambda todo: (todo["title"], todo.get("due", "")))
        ]
        lists = {each["name"]: each["id"] for each in actor.overview["lists"]}
        refill = ("add_todos", {"todos": [{"title": f"Chore {chance.random()}", "list": "Home"} for _ in range(4)]})
        tool, arguments = step = random_call(chance, ids, lists, invitation) if len(ids) > 2 else refill
        result = attempt(actor.user, tool, **arguments)
        done[tool] += not result.get("isError")
        invitation = result.get("structuredContent", {}).get("link", invitation)
    assert done.total() > STEPS / 2


def test_the_steps_reach_every_tool_that_writes():
    chance = random.Random(0)
    reached = {random_call(chance, ["id"], {"Home": "id"}, "")[0] for _ in range(1000)}
    assert reached == {name for name, tool in TOOLS.items() if tool.effect != "reads"}
