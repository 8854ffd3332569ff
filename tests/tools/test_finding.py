"""The filter, search, order and paging."""

import pytest

from tests.support.calls import (
    add,
    add_many,
    complete,
    edit,
    find,
    ids_by_title,
    pages,
    share,
    titles,
)


def test_order_is_open_then_due_then_priority_then_added(user):
    ordered = [
        {"title": "yesterday", "due": "-1d", "priority": "low"},
        {"title": "morning", "due": "todayT08:00"},
        {"title": "evening", "due": "todayT20:00", "priority": "high"},
        *({"title": priority, "due": "+1d", "priority": priority} for priority in ("high", "medium", "low")),
        {"title": "plain", "due": "+1d"},
        {"title": "undated high", "priority": "high"},
    ]
    add(user, "done", due="-9d")
    user.call("add_todos", todos=[{"title": "z first"}, *reversed(ordered), {"title": "a second"}])
    user.call("complete_todo", title="done")
    assert titles(user) == [*(todo["title"] for todo in ordered), "z first", "a second", "done"]


def test_statuses(user, clock):
    ids = ids_by_title(user.call("add_todos", todos=[{"title": name} for name in ("open", "old", "new", "gone")]))
    user.call("complete_todo", id=ids["old"])
    clock.set("2027-01-03T00:01Z")
    user.call("complete_todo", id=ids["new"])
    user.call("delete_todos", ids=[ids["gone"]])
    assert titles(user) == ["open", "new"]
    assert titles(user, status="open") == ["open"]
    assert titles(user, status="completed") == ["new", "old"]
    assert titles(user, status="trashed") == ["gone"]
    assert titles(user, status="all") == ["open", "new", "old"]
    assert titles(user, ids=list(ids.values())) == ["open", "gone", "new", "old"]
    assert titles(user, completed_to="-1d") == ["old"] and titles(user, completed_from="today") == ["new"]
    assert list(ids_by_title(user.call("delete_todos", where={"list": "Inbox"}, preview=True))) == ["open"]


def test_conditions_combine_with_and(user):
    wanted = {"list": "Work", "tags": ["a", "b"], "priority": "high", "due": "2027-01-05T23:59", "assignee": "me"}
    misses = [{"list": "Home"}, {"tags": ["a"]}, {"priority": "low"}, {"due": "+4d"}, {"due": "+2d"}, {"assignee": ""}]
    todos = [{"title": "report", **wanted}, {"title": "memo", **wanted}]
    user.call("add_todos", todos=todos + [{"title": "report too", **wanted, **miss} for miss in misses])
    conditions = {"list": "work", "tags": ["B", "a"], "priority": "high", "due_from": "+3d", "due_to": "2027-01-05"}
    assert titles(user, query="report", assignee="ana", **conditions) == ["report"]


def test_undated_and_parent(user):
    parent = add(user, "Trip", due="today", subtasks=["Pack", "Book"])
    assert titles(user, undated=True) == titles(user, parent=parent) == ["Pack", "Book"]


@pytest.mark.parametrize(
    ("title", "query"),
    [
        ("準備搬家了", "搬家"),
        ("Crème brûlée", "CREME brulee"),
        ("Creme", "crème"),
        ("Straße fegen", "STRASSE"),
        ("Позвонить маме", "МАМЕ"),
        ("ซื้อนมสด", "นม"),
        ("Send e-mail", "email"),
        ("Send email", "e-mail"),
        ("follow-up call", "follow up"),
        ("follow up call", "follow-up"),
        ("Buy milk today", "today buy"),
        ("100% done", "%"),
        ("snake_case", "_"),
        ("C:\\temp", "\\"),
        ("it's (a) c++ [test]", "c++ (a) it's"),
        ("Party 🎉", "🎉"),
    ],
)
def test_search_finds_literal_words_in_any_script(user, title, query):
    user.call("add_todos", todos=[{"title": title}, {"title": "unrelated"}])
    assert titles(user, query=query) == [title]


def test_search_covers_notes_and_tags_and_follows_edits(user):
    todo = add(user, "Call", notes="x" * 500 + " plumber", tags=["house"])
    assert titles(user, query="call plumber house") == ["Call"] and titles(user, query="call roofer") == []
    edit(user, todo, title="Ring", notes="roofer", remove_tags=["house"])
    assert [titles(user, query=word) for word in ("ring roofer", "call", "plumber", "house")] == [["Ring"], [], [], []]


@pytest.mark.parametrize("query", ["-", " ", "-- -", "\u0301"])
def test_a_query_with_no_word_matches_nothing(user, query):
    add(user, "a - b")
    assert titles(user, query=query) == []
    assert user.call("delete_todos", where={"query": query, "list": "Inbox"}).data["total"] == 0


def test_an_unknown_list_is_an_error_that_names_the_nearest(user):
    add(user, "Milk", list="Groceries")
    for tool in ("list_todos", "show_todos", "list_changes", "delete_list"):
        assert "Groceries" in user.refused(tool, list="Grocery")
    assert "Groceries" in user.refused("delete_todos", where={"list": "Grocery"})
    assert "Groceries" in user.refused("update_todos", changes=[{"where": {"list": "Grocery"}, "due": "today"}])


def test_an_empty_reply_is_whole(user):
    assert user.call("list_todos").data == {"tasks": [], "total": 0, "today": "2027-01-02", "timezone": "UTC"}


@pytest.mark.parametrize("tool", ["list_todos", "show_todos"])
def test_no_silent_cut(user, tool):
    add_many(user, [{"title": f"Todo {number}"} for number in range(159)])
    replies = list(pages(user, tool))
    assert [(len(page.tasks), page.data["total"]) for page in replies] == [(50, 159)] * 3 + [(9, 159)]
    assert [todo["title"] for page in replies for todo in page.tasks] == [f"Todo {number}" for number in range(159)]
    assert "159" in replies[0].text and replies[0].data["next_cursor"] in replies[0].text


def test_a_cursor_alone_keeps_the_filter(user):
    user.call("add_todos", todos=[{"title": "a1"}, {"title": "b"}, {"title": "a2"}])
    cursor = user.call("list_todos", query="a", limit=1).data["next_cursor"]
    assert list(ids_by_title(user.call("list_todos", cursor=cursor))) == ["a2"]


def test_show_todos_views(user):
    todos = [{"title": "late", "due": "-1d"}, {"title": "now", "deadline": "today"}, {"title": "soon", "due": "+1d"}]
    user.call("add_todos", todos=[*todos, {"title": "hidden", "due": "today", "start": "+1d", "list": "Work"}])

    def shown(**arguments):
        return set(ids_by_title(user.call("show_todos", **arguments)))

    assert (shown(view="today"), shown(view="upcoming")) == ({"late", "now"}, {"soon"})
    assert shown(list="work") == shown(query="hid") == {"hidden"}
    assert user.call("show_todos").tasks == find(user)


def test_a_completion_stamped_before_the_first_page_but_saved_after_it_is_not_repeated(new_user, clock):
    user = new_user(timezone="UTC")
    first, second = user.call("add_todos", todos=[{"title": "A"}, {"title": "B"}]).tasks
    clock.advance(minutes=5)
    cursor = user.call("list_todos", limit=1).data["next_cursor"]
    clock.advance(minutes=-1)
    user.call("complete_todo", id=first["id"])
    assert [task["id"] for task in user.call("list_todos", cursor=cursor).tasks] == [second["id"]]


def test_a_title_of_ten_letters_is_found_among_other_names(user):
    milk, *_ = (add(user, title) for title in ("Milk", "Vegetables", "Bread"))
    assert titles(user, ids=[milk, "vegetables", "Bread"]) == ["Milk", "Vegetables", "Bread"]


def test_the_day_added_shows_only_where_age_was_asked_about(user):
    todo = add(user, "A")
    asked = [{}, {"sort": "plan"}, {"sort": "newest"}, {"ids": [todo]}]
    assert ["added_on" in find(user, **each)[0] for each in asked] == [False, False, True, True]


def test_the_trash_comes_newest_first(user):
    ids = [add(user, f"n{n}", due=f"+{n}d") for n in range(3)]
    for todo in (ids[1], ids[0], ids[2]):
        edit(user, todo, status="trashed")
    assert titles(user, status="trashed") == ["n2", "n0", "n1"]


def test_completed_by_assignee_points_to_who_ticked(user, other):
    share(user, "Home", other)
    complete(other, add(user, "Bins", list="Home"))
    assert "`completed_by`" in user.call("list_todos", assignee="Ben", completed_from="-7d").data["note"]


def test_mine_is_all_but_other_members_and_assignee_me_says_what_it_leaves_out(user, other):
    share(user, "Home", other)
    for title, fields in {
        "Own": {"list": None},
        "Free": {},
        "Me": {"assignee": "me"},
        "Ben": {"assignee": "Ben"},
    }.items():
        add(user, title, **{"list": "Home"} | fields)
    assert titles(user, mine=True) == ["Own", "Free", "Me"] and titles(user, unassigned=True) == ["Own", "Free"]
    moved = user.call("update_todos", changes=[{"where": {"assignee": "me"}, "due": "tomorrow"}])
    assert len(moved.tasks) == 1 and "`mine`" in moved.data["note"]


def test_a_search_reaches_comments_but_a_change_does_not(user):
    edit(user, add(user, "Refactor"), comment="Look at Séssion.py")
    assert titles(user, query="refactor session.py") == ["Refactor"]
    assert not user.call("delete_todos", where={"query": "session.py"}).tasks


def test_closed_todos_come_newest_first_and_archived_lists_count_as_done(user):
    ids = [add(user, f"n{n}", due=f"+{n}d", list="Project") for n in range(3)]
    for todo in (ids[1], ids[0], ids[2]):
        complete(user, todo)
    assert titles(user, status="completed") == ["n2", "n0", "n1"]
    user.call("save_list", list="Project", archived=True)
    assert (
        titles(user, completed_from="monday")
        == [todo["title"] for todo in user.call("get_agenda", review=True).data["done"]]
        == ["n2", "n0", "n1"]
    )
