"""Random writes over a few names, so that they often meet, and random arguments at the edges."""

LISTS = ["Inbox", "Home", "Work", "Trips"]
TITLES = ["milk", "bins", "tax", "call mum"]
DAYS = ["-3d", "today", "+1d", "2027-01-31", "2027-03-14"]
VALUES = {
    "title": TITLES,
    "list": LISTS,
    "due": [*DAYS, "todayT18:00", "2027-03-13T02:30", "2027-01-05T09:00Z"],
    "deadline": DAYS,
    "start": [*DAYS, "someday"],
    "priority": ["high", "low"],
    "notes": ["one", "two\nlines"],
    "repeat": ["FREQ=DAILY", "FREQ=WEEKLY;COUNT=2", "FREQ=MONTHLY", "FREQ=DAILY;BYHOUR=8,20"],
    "notify": [["me"], ["everyone"]],
    "assignee": ["me"],
    "section": ["One", "two", "🔧 Two"],
    "remind_at": [["todayT20:00"], ["+2h", "2027-03-14T02:30"]],
}
EDITS = {
    **VALUES,
    "add_tags": [["a"], ["b", "A"]],
    "remove_tags": [["a"]],
    "append_notes": ["more"],
    "comment": ["seen"],
    "spent": [30, 45, -30],
    "timer": ["start", "start", "stop", "discard"],
    "after": ["top"],
    "shift_days": [-2, 5],
    "if_missed": ["keep", "skip"],
    "skip_dates": [["today"], ["+1d/+9d"]],
    "repeat_from": ["completion", "due"],
    "clear": [["due"], ["time"], ["repeat"], ["parent"], ["tags", "notes", "start"], ["section", "blocked_by"]],
}
FILTERS = [{"overdue": True}, {"tags": ["a"]}, {"status": "all"}, {"status": "trashed"}, {"status": "open"}]
FILTERS += [{"list": name} for name in LISTS] + [{"query": title} for title in TITLES]
FILTERS += [{"someday": True}, {"no_deadline": True}, {"completed_by": "me"}, {"filter": "A"}, {"section": "One"}]
LIST_EDITS = {
    "name": LISTS,
    "archived": [True, False],
    "notes": ["brief"],
    "append_notes": ["more"],
    "start": ["+3d", "someday"],
    "folder": ["Here", "There"],
    "muted": [True, False],
    "sections": [["two", "One"], ["Three"]],
    "rename_section": [["One", "First"], ["two", "One"]],
    "remove_sections": [["One"], ["two"]],
    "clear": [["notes"], ["start", "folder"]],
}


def random_write(chance, todos, changes):
    """A tool and its arguments. `todos` are the rows so far, and `changes` the ids of the changes."""
    pick = chance.choice
    live = [todo for todo in todos if not todo["trashed_at"]]
    ids = [todo["id"] for todo in live if not todo["completed_at"]]
    # Each status mostly goes to a todo that it can apply to, so that few writes are refused.
    ids_for = {
        "completed": ids,
        "skipped": [todo["id"] for todo in live if todo["repeat"] and todo["id"] in ids] or ids,
        "open": [todo["id"] for todo in todos if todo["id"] not in ids] or ids,
        "restored": [todo["id"] for todo in todos if todo["trashed_at"]] or ids,
    }

    def some(values, most):
        return {name: pick(values[name]) for name in chance.sample(sorted(values), chance.randint(0, most))}

    def new_todo():
        todo = {"title": pick(TITLES), **some(VALUES, 3), "subtasks": chance.sample(TITLES, pick([0, 0, 2]))}
        if chance.random() < 0.4:
            todo["repeat"] = pick(VALUES["repeat"])
        return {**todo, "list": None, "parent": pick(ids[-4:])} if ids and chance.random() < 0.4 else todo

    def change():
        status = pick([None, None, None, "completed", "skipped", "open", "open", "cancelled", "trashed", "restored"])
        fitting = {"id": pick(ids_for.get(status, ids))}
        target = pick([*[fitting] * 5, {"id": pick(todos)["id"]}, {"where": pick(FILTERS)}, {"where": pick(FILTERS)}])
        places = [{"parent": pick(ids)}, {"list": pick(LISTS)}, {"after": pick(ids)}, {"blocked_by": [pick(ids)]}]
        fields = some(EDITS, 1) if status else pick([some(EDITS, 3), some(EDITS, 3), *places])
        return {**target, **fields, "status": status}

    if not ids:
        return "add_todos", {"todos": [new_todo() | {"list": name} for name in LISTS]}
    weighted = [
        (2, "add_todo", new_todo()),
        (1, "add_todos", {"todos": [new_todo(), new_todo()]}),
        (10, "update_todos", {"changes": [change() for _ in range(pick([1, 1, 2, 3]))]}),
        (3, "complete_todo", pick([{"id": pick(ids)}, {"id": pick(ids)}, {"title": pick(TITLES)}])),
        (2, "delete_todos", pick([{"ids": [pick(ids)]}, {"ids": [pick(ids)]}, {"where": pick(FILTERS)}])),
        (3, "save_list", {"list": pick(LISTS), **some(LIST_EDITS, 2)}),
        (1, "save_list", {"list": pick(["Trips", "Again"]), "copy_of": pick(LISTS)}),
        (2, "plan_day", {"todos": [pick(ids), pick(ids)]}),
        (2, "update_todos", {"changes": [{"id": pick(ids), **pick([{"timer": "start"}, {"spent": 20}])}]}),
        (1, "save_filter", {"name": pick(["A", "B"]), "where": pick(FILTERS)}),
        (1, "delete_filter", {"name": pick(["A", "B"])}),
        (1, "delete_list", {"list": pick(LISTS)}),
        (1, "update_settings", some({"timezone": ["Asia/Tokyo", "America/New_York"], "display_name": ["A", "B"]}, 2)),
        (3, "undo", {"change": pick([None, *changes, *changes[-4:]])}),
    ]
    ((_, tool, arguments),) = chance.choices(weighted, [weight for weight, *_ in weighted])
    return tool, arguments


FAR_DAYS = ["1900-01-01", "2999-12-31", "+9999w", "-9999w", "today"]
EDGES = {
    **dict.fromkeys(
        [
            "from",
            "to",
            "deadline",
            "deadline_to",
            "on",
            "start",
            "since",
            "due_from",
            "due_to",
            "completed_from",
            "completed_to",
        ],
        FAR_DAYS,
    ),
    "due": [*FAR_DAYS, "1900-01-01T00:00+14:00", "2999-12-31T23:59-12:00", "2999-12-30T23:59", "todayT24:00"],
    "repeat": ["FREQ=DAILY", "FREQ=YEARLY;INTERVAL=5000", "FREQ=DAILY;COUNT=10000", "FREQ=MONTHLY;BYMONTHDAY=31"],
    "assignee": ["me"],
}
ODD_TEXTS = ["milk", "%_\\", "'; --", "\u0301", "ß" * 100, "\ufdfa" * 100, "null", "{}", "\u202e", "me", "inbox"]
MISFITS = [None, True, -1, 1e308, 2**70, "", " ", "\x00", "NaN", [[]], [None], {"": {}}, "[" * 5000]


def odd_value(chance, schema, todo_id, name=""):
    """Mostly of the schema's type."""
    if name and chance.random() < 0.05:
        return chance.choice(MISFITS)
    if properties := schema.get("properties"):
        names = [*schema.get("required", ()), *chance.sample(list(properties), min(len(properties), 2))]
        names += ["id"] if name == "changes" and "where" not in names else []
        return {name: odd_value(chance, properties[name], todo_id, name) for name in names}
    if "items" in schema:
        return [odd_value(chance, schema["items"], todo_id, name)]
    if name in ("id", "ids", "parent", "after", "blocked_by", "copy_of", "todos"):
        return todo_id
    by_type = {"string": ODD_TEXTS, "integer": [1, 200, 366, 36_500, -36_500], "boolean": [True, False]}
    by_type["object"] = FILTERS
    return chance.choice(schema.get("enum") or EDGES.get(name) or by_type[schema["type"]])
