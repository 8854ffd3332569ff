"""What the app sends besides a tool's arguments, and what it is told besides the reply."""

import pytest

from tests.support.calls import add, attempt, complete, edit, find, get, list_names, share, titles


def app_call(user, tool, /, app=True, **arguments):
    return user.call(tool, app=app, **arguments).meta["duebook"]


def error(user, tool, /, app=True, **arguments):
    return {
        name: value
        for name, value in attempt(user, tool, app=app, **arguments)["_meta"]["duebook"]["error"].items()
        if name != "text"
    }


def list_id(user, name):
    return next(each["id"] for each in app_call(user, "list_lists")["lists"] if each["name"] == name)


def test_an_add_by_id_follows_a_rename(user, other):
    share(user, "Home", other)
    home = list_id(other, "Home")
    user.call("save_list", list="Home", name="Flat")
    assert app_call(other, "add_todo", title="Milk", list_id=home)["tasks"][0]["list_id"] == home
    assert titles(user, list="Flat") == ["Milk"]


@pytest.mark.parametrize("loss", [("delete_list", {}), ("set_member", {"member": "Ben", "role": "none"})])
def test_an_add_to_a_lost_list_is_refused_and_makes_none(user, other, loss):
    share(user, "Home", other)
    home = list_id(other, "Home")
    user.call(loss[0], list="Home", **loss[1])
    assert error(other, "add_todo", title="Milk", list_id=home) == {"code": "list_gone"} and list_names(other) == [
        "Inbox"
    ]


def test_an_action_is_applied_once_for_thirty_days_and_only_for_its_account(user, other, clock):
    me = app_call(user, "list_lists")["me"]["id"]
    sent = {"app": {"account": me, "key": "k1"}, "changes": [{"id": add(user, "Milk"), "append_notes": "x"}]}
    first = user.call("update_todos", **sent)
    clock.advance(days=29)
    again = user.call("update_todos", **sent)
    assert (
        again.data["change"] == first.data["change"]
        and again.meta["duebook"]["replayed"]
        and find(user)[0]["notes"] == "x"
    )
    assert error(other, "update_todos", **sent) == {"code": "other_account"}


def test_a_late_tick_counts_for_the_day_on_which_it_was_made(user, clock):
    run = add(user, "Run", due="today", repeat="FREQ=DAILY")
    clock.advance(days=1)
    done, following = app_call(
        user, "update_todos", app={"day": "2027-01-02"}, changes=[{"id": run, "status": "completed"}]
    )["tasks"]
    assert (done["completed_at"][:10], following["due"]) == ("2027-01-02", "2027-01-03")


def test_a_late_tick_keeps_its_day_though_the_todo_was_cancelled_since(user, clock):
    edit(user, todo := add(user, "Post"), status="cancelled")
    clock.advance(days=7)
    app_call(user, "update_todos", app={"day": "2027-01-02"}, changes=[{"id": todo, "status": "completed"}])
    assert (get(user, todo)["completed_on"], get(user, todo).get("cancelled")) == ("2027-01-02", None)


def test_an_edit_of_a_field_that_was_changed_since_is_refused(user):
    todo = add(user, "Milk", notes="n" * 300)
    edit(user, todo, title="Oat milk")
    stale = {"id": todo, "title": "Soy milk", "was": {"title": "Milk", "notes": "n" * 300, "due": None}}
    assert error(user, "update_todos", changes=[stale]) == {"code": "changed_since", "fields": ["title"]}
    app_call(user, "update_todos", changes=[{"id": todo, "due": "today", "was": {"due": None}}])


def test_two_adds_alike_from_app_are_two(user):
    for new_id in ("aaaaabbbbb", "cccccddddd"):
        app_call(
            user,
            "add_todo",
            title="Milk",
            new_id=new_id[:4] + user.id[:6].translate(str.maketrans("0123456789", "ghijklmnop")),
        )
    assert titles(user) == ["Milk", "Milk"]


def test_revisions_rise_with_every_writer_and_tombstones_say_what_left(user, other):
    share(user, "Home", other)
    kept, moved = add(user, "Kept", list="Home", assignee="Ben", repeat="FREQ=DAILY"), add(user, "Moved", list="Home")
    following = complete(user, kept)["id"]

    def delta_sync(since):
        reply = user.call("sync_todos", etag=since["etag"], revisions=since["revisions"])
        delta = reply.meta.get("duebook", {})
        revisions = {each["id"]: each["revision"] for each in delta.get("lists", ()) if each["name"] == "Home"}
        since |= {"etag": reply.data["etag"], "revisions": revisions or since["revisions"]}
        return delta and (sorted(todo["title"] for todo in delta["tasks"]), sorted(delta["gone"]))

    since = {"etag": None, "revisions": {}}
    assert (delta_sync(since), delta_sync(since)) == (([], []), {})
    edit(other, moved, list="Inbox")
    edit(other, kept, status="open")
    assert delta_sync(since) == (["Kept", "Moved"], sorted([moved, following]))  # its copy in the trash
    other.call("set_member", list="Home", member="me", role="none")
    assert delta_sync(since) == (["Kept"], []) and "assignee" not in get(user, kept)
    user.call("claim_todo", agent="one")
    assert delta_sync(since) == (["Kept"], []) and delta_sync(since) == {}


def test_activity_tells_the_users_own_doing_from_their_assistants(user):
    add(user, "By the assistant")
    (todo,) = app_call(user, "add_todo", title="By hand")["tasks"]
    from_app, by_assistant, _ = app_call(user, "list_changes")["changes"]
    assert "assistant" not in from_app and by_assistant["assistant"] and from_app["can_undo"]
    assert from_app["parts"][0]["did"] == [{"verb": "added", "count": 1, "titles": ["By hand"], "ids": [todo["id"]]}]


def test_a_change_of_zone_is_no_edit_of_a_repeat_or_its_subtasks(new_user):
    user = new_user("Europe/Berlin")
    pills = add(user, "Pills", due="2027-01-02T09:00", repeat="FREQ=DAILY")
    step = add(user, "Refill", due="2027-01-02T08:00", parent=pills)
    user.call("update_settings", timezone="America/New_York")
    app_call(user, "update_todos", changes=[{"id": step, "due": "2027-01-03", "was": {"due": "2027-01-02T07:00:00Z"}}])
    tick = {"id": pills, "status": "completed", "was": {"due": "2027-01-02T08:00:00Z"}}
    edit(user, pills, due="2027-01-02T10:00")
    assert error(user, "update_todos", changes=[tick])["code"] == "changed_since"
    user.call("undo")
    app_call(user, "update_todos", changes=[tick])
    assert get(user, pills)["completed"] and find(user, query="Pills")[0]["due"] == "2027-01-03T09:00"
