"""Which changes, and which moments, are which event."""

import pytest

from tests.support.calls import add, add_many, complete, edit, undo


def test_added_is_new_moved_in_or_newly_tagged(ann, agent, receiver, heard):
    ann.call("save_list", list="Research")
    anywhere = receiver.subscribe(agent, "todo.added")
    in_list = receiver.subscribe(agent, "todo.added", list="Research")
    tagged = receiver.subscribe(agent, "todo.added", tag="ROBOT")
    moved, pills = add(ann, "Moved"), add(ann, "Pills", list="Research", repeat="FREQ=DAILY", due="today")
    add(ann, "In a new list", list="New", tags=["Robot"])
    edit(ann, moved, list="Research")
    edit(ann, pills, add_tags=["robot"])
    undo(ann, edit(ann, pills, add_tags=["health"], title="More pills"))
    complete(ann, pills)
    assert [len(heard(anywhere)), len(heard(in_list)), len(heard(tagged))] == [3, 2, 2]


def test_assigned_and_mine(ann, ben, agent, receiver, heard):
    every, mine = receiver.subscribe(agent, "todo.assigned"), receiver.subscribe(agent, "todo.assigned", mine=True)
    add(ben, "Nobody's", list="Home")
    add(ben, "Ben's", list="Home", assignee="Ben")
    bins = add(ben, "Bins", list="Home", repeat="FREQ=DAILY", due="today")
    edit(ben, bins, assignee="Ann")
    edit(ben, bins, priority="high")
    complete(ann, bins)
    assert (heard(every), heard(mine)) == (["Ben's", "Bins"], ["Bins"])


def test_completed_says_when_it_was_cancelled(ringing, ann, agent, receiver):
    hook = receiver.subscribe(agent, "todo.completed")
    complete(ann, done := add(ann, "Done"))
    edit(ann, done, title="Done")
    edit(ann, add(ann, "Dropped"), status="cancelled")
    edit(ann, add(ann, "Trashed"), status="trashed")
    undo(ann, edit(ann, done, status="open"))
    ringing.settle()
    todos = [todo for event in hook.take() for todo in event["data"]["tasks"]]
    assert sorted((todo["title"], todo.get("cancelled")) for todo in todos) == [("Done", None), ("Dropped", True)]


def test_ready_follows_every_way_that_a_todo_becomes_so(ann, agent, receiver, heard):
    hook = receiver.subscribe(agent, "todo.ready")
    schema = add(ann, "Schema", list="Shop")
    api = add(ann, "API", list="Shop", blocked_by=[schema], subtasks=["Routes"])
    later = add(ann, "Later", list="Shop", start="someday")
    assert heard(hook) == ["Schema"]

    ann.call("claim_todo", agent="one", id=schema)
    edit(ann, schema, priority="high")
    assert heard(hook) == []
    ann.call("claim_todo", agent="one", release=True)
    assert heard(hook) == ["Schema"]
    complete(ann, schema)
    assert heard(hook) == ["Routes"]
    ann.call("complete_todo", title="Routes")
    assert heard(hook) == ["API"]
    undo(ann, ann.call("complete_todo", id=api))
    edit(ann, later, clear=["start"])
    assert heard(hook) == ["API", "Later"]
    ann.call("save_list", list="Shop", start="someday")
    ann.call("save_list", list="Shop", clear=["start"])
    assert heard(hook) == ["API", "Later"]


def test_a_list_that_leaves_the_archive_makes_its_todos_ready(ann, agent, receiver, heard):
    add(ann, "API", list="Shop", blocked_by=[add(ann, "Schema", list="Shop")])
    hooks = [receiver.subscribe(agent, "todo.ready"), receiver.subscribe(agent, "todo.ready", list="Shop")]
    archived = ann.call("save_list", list="Shop", archived=True)
    ann.call("save_list", list="Shop", notes="Later")
    assert [heard(hook) for hook in hooks] == [[], []]
    undo(ann, archived)
    assert [heard(hook) for hook in hooks] == [["Schema"], ["Schema"]]
    for is_archived in (True, False):
        ann.call("save_list", list="Shop", archived=is_archived)
    assert [heard(hook) for hook in hooks] == [["Schema"], ["Schema"]]


def test_time_alone_makes_todos_ready_by_the_subscribers_calendar(ringing, ann, agent, receiver, heard):
    ann.call("update_settings", timezone="Asia/Tokyo")  # where it is 21:00
    ann.call("claim_todo", agent="dies", id=add(ann, "Claimed"), minutes=30)
    add(ann, "Starts", start="tomorrow")
    hook = receiver.subscribe(agent, "todo.ready")
    for moment, titles in (("12:29", []), ("12:32", ["Claimed"]), ("14:59", []), ("15:00", ["Starts"]), ("16:00", [])):
        ringing.at(moment)
        assert heard(hook) == titles, moment


def test_due_comes_once_at_the_time_or_as_the_day_begins(ringing, ann, receiver, heard):
    hook = receiver.subscribe(ann, "todo.due")
    add(ann, "Timed", due="todayT17:00")
    add(ann, "All day", due="tomorrow")
    add(ann, "Daily", due="todayT18:00", repeat="FREQ=DAILY", remind=30)
    edit(ann, add(ann, "On hold", due="todayT17:00"), start="someday")
    complete(ann, add(ann, "Done", due="todayT17:00"))
    expected = {
        "16:59": [],
        "17:00": ["Timed"],
        "18:00": ["Daily"],
        "2027-01-03T00:00": ["All day"],
        "2027-01-03T17:30": [],
        "2027-01-03T18:00": ["Daily"],
    }
    for moment, titles in expected.items():
        ringing.at(moment)
        assert heard(hook) == titles, moment


def test_a_change_to_more_than_twenty_todos_is_one_event(ringing, ann, agent, receiver):
    hook = receiver.subscribe(agent, "todo.added")

    def counts():
        ringing.settle()
        return [(event["data"]["count"], len(event["data"]["tasks"])) for event in hook.take()]

    add_many(ann, [{"title": f"Few {n}"} for n in range(20)])
    assert counts() == [(1, 1)] * 20
    add_many(ann, [{"title": f"Many {n}", "list": f"List {n % 3}"} for n in range(21)])
    assert counts() == [(21, 20)]
    ann.call("import_todos", text="\n".join(f"- [ ] Imported {n}" for n in range(450)))
    assert counts() == [(450, 20)]


def test_a_change_that_fails_or_is_only_previewed_is_no_event(ringing, ann, agent, receiver, heard):
    hook = receiver.subscribe(agent, "todo.added")
    ann.call("import_todos", text="- [ ] Previewed", preview=True)
    # It fails at the commit, after its event was queued.
    ringing.sql("""
        create function public.refuse() returns trigger language plpgsql as $$ begin raise check_violation; end $$;
        create constraint trigger refuse after insert on duebook.todos initially deferred
        for each row when (new.title = 'Refused') execute function public.refuse()""")
    ann.refused("add_todo", title="Refused")
    ringing.sql("drop function public.refuse cascade")
    add(ann, "Saved")
    assert heard(hook) == ["Saved"]


def test_logged_time_is_no_comment(ann, agent, receiver, heard):
    hook = receiver.subscribe(agent, "todo.commented")
    edit(ann, add(ann, "Timed"), spent=30, comment="Read the manual")
    edit(ann, add(ann, "Discussed"), comment="Which manual?")
    assert heard(hook) == ["Discussed"]


@pytest.mark.slow
def test_large_changes_work_with_plans_from_when_the_tables_were_small(ringing, ann, agent, receiver):
    hooks = {name: receiver.subscribe(agent, name) for name in ("todo.added", "todo.ready", "todo.completed")}
    complete(ann, add(ann, "First"))
    ann.call("import_todos", text="\n".join(f"- [ ] Parent {n}\n  - [ ] Subtask {n} #big" for n in range(5000)))
    ann.call("update_todos", changes=[{"where": {"tags": ["big"]}, "status": "completed"}])
    ringing.settle()
    counts = {name: sorted(event["data"]["count"] for event in hook.take()) for name, hook in hooks.items()}
    assert counts == {"todo.added": [1, 10_000], "todo.ready": [1, 5000, 5000], "todo.completed": [1, 5000]}
