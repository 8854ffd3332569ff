"""Filters that a person keeps under a name."""

from duebook.domain import limits
from tests.support.calls import add, note, pages, share, summaries, titles, undo


def saved(user):
    return user.call("list_lists").data.get("filters", [])


def test_save_that_as_quick_wins_and_show_quick_wins(user, other, clock):
    for title, minutes, due in (("Quick", 5, "today"), ("Long", 90, "today"), ("Next", 5, "tomorrow")):
        add(user, title, minutes=minutes, due=due)
    made = user.call("save_filter", name="Quick wins", where={"max_minutes": 15, "due_to": "today"})
    assert titles(user, tool="show_todos", filter="quick wins") == ["Quick"]
    assert (saved(user), saved(other)) == (["Quick wins"], []) and "saved the filter" in summaries(user)[0]
    clock.advance(days=1)
    assert [page.tasks[0]["title"] for page in pages(user, filter="Quick wins", limit=1)] == ["Quick", "Next"]

    replaced = user.call("save_filter", name="Quick wins", where={"query": "long"})
    assert "replaced" in note(replaced) and titles(user, filter="Quick wins") == ["Long"]
    undo(user, user.call("delete_filter", name="quick wins"))
    undo(user, replaced)
    undo(user, made)
    assert "no saved filter" in user.refused("list_todos", filter="Quick wins")
    assert "change" not in user.call("delete_filter", name="Quick wins").data


def test_other_conditions_narrow_a_filter_and_never_widen_it(user):
    add(user, "Both", list="Work", tags=["a", "b"], due="today")
    add(user, "One", list="Work", tags=["a"], due="tomorrow")
    add(user, "Far", list="Work", tags=["a", "b"], due="+9d")
    user.call("save_filter", name="A", where={"list": "Work", "tags": ["a"], "due_to": "+2d"})
    assert titles(user, filter="A", tags=["b"]) == titles(user, filter="A", due_to="today") == ["Both"]
    assert titles(user, filter="A", due_to="+30d", list="work") == ["Both", "One"]
    assert "no todo can match both" in user.refused("list_todos", filter="A", list="Inbox")
    assert user.call("delete_todos", where={"filter": "A"}).data["total"] == 2


def test_a_filter_follows_renames_and_fails_once_what_it_names_is_gone(user, other):
    share(other, "Team", user)
    add(other, "Wanted", list="Team", section="Doing", assignee="me")
    add(other, "Another", list="Team", section="Backlog")
    user.call("save_filter", name="Doing", where={"section": "doing"})
    user.call("save_filter", name="His", where={"assignee": "Ben"})
    user.call("save_filter", name="Team", where={"list": "Team"})
    other.call("update_settings", display_name="Benjamin")
    renamed = other.call("save_list", list="Team", name="Crew", rename_section=["Doing", "Active"])
    assert titles(user, filter="Doing") == titles(user, filter="His") == titles(user, filter="Team")[:1] == ["Wanted"]
    undo(other, renamed)
    assert titles(user, filter="Doing") == ["Wanted"]

    other.call("save_list", list="Team", remove_sections=["Doing"], sections=["Review"])
    assert "is gone" in user.refused("delete_todos", where={"filter": "Doing"})
    user.call("set_member", list="Team", member="me", role="none")
    add(user, "Own", list="Team")
    assert "is gone" in user.refused("list_todos", filter="Team") and "has left" in user.refused(
        "list_todos", filter="His"
    )


def test_what_cannot_be_saved(user, monkeypatch):
    monkeypatch.setattr(limits, "SAVED_FILTERS", 1)
    assert "no list" in user.refused("save_filter", name="A", where={"list": "Nowhere"})
    assert "required" in user.refused("save_filter", name="A", where={"overdue": False})
    assert "no `ids`" in user.refused("save_filter", name="A", where={"ids": ["milk"]})
    user.call("save_filter", name="A", where={"overdue": True})
    user.call("save_filter", name="a", where={"ready": True})
    assert "at most 1 saved" in user.refused("save_filter", name="B", where={"ready": True})
