"""Plans as agents write them: long, with steps of one name, placed many at a time, and sent twice."""

import pytest

from tests.support.calls import add, add_many, edit, find, get, titles


def test_a_step_waits_for_the_nearest_earlier_one_of_that_name(user):
    phases = [
        {"title": title, "section": section, "blocked_by": waits}
        for section in "ABC"
        for title, waits in (("Write tests", []), ("Implement", ["Write tests"]))
    ]
    made = user.call("add_todos", todos=phases).tasks
    assert [todo["blocked_by"] for todo in made[1::2]] == [[todo["id"]] for todo in made[::2]]
    assert user.call("add_todos", todos=phases).tasks == [todo | {"already_added": True} for todo in made]


def test_a_step_does_not_take_its_own_title_for_what_it_waits_for(user):
    first = add(user, "Review", section="A")
    assert get(user, add(user, "Review", section="B", blocked_by=["Review"]))["blocked_by"] == [first]


def test_a_parent_is_looked_for_in_the_named_list_first(user):
    trips = [add(user, "Trip", list=name) for name in ("Work", "Home")]
    assert get(user, add(user, "Pack", parent="trip", list="Work"))["parent"] == trips[0]


@pytest.mark.parametrize("field", ["after", "blocked_by"])
def test_the_same_title_in_another_place_or_behind_another_step_is_no_retry(user, field):
    add_many(user, [{"title": "Build"}, {"title": "Deploy"}])
    calls = [{field: step if field == "after" else [step]} for step in ("Build", "Deploy")]
    made = [add(user, "Run tests", **call) for call in calls]
    assert made[0] != made[1] and [add(user, "Run tests", **call) for call in calls] == made


def test_a_batch_that_places_its_todos_is_known_when_sent_again(user):
    add_many(user, [{"title": "Build"}, {"title": "Deploy"}])
    todos = [{"title": "Lint", "after": "Build"}, {"title": "Test", "after": "Build", "subtasks": ["Unit"]}]
    todos += [{"title": "Announce"}, {"title": "Rest", "after": "Announce"}]
    todos += [{"title": title, "after": "top"} for title in ("Think", "Wake")]
    user.call("add_todos", todos=todos)
    before = find(user, sort="plan")
    assert "change" not in user.call("add_todos", todos=todos).data and find(user, sort="plan") == before


def test_a_copy_under_its_originals_title_is_known_when_sent_again(user):
    original = add(user, "Packing list", subtasks=["Socks"])
    first, again = (user.call("add_todo", copy_of=original, due="friday").tasks[0]["id"] for _ in range(2))
    assert first == again


def test_a_long_chain_of_steps_each_after_the_last_keeps_its_order(user):
    todos = [{"title": f"s{n}", "after": f"s{n - 1}" if n % 40 else None} for n in range(120)]
    user.call("add_todos", todos=todos)
    add(user, "Later")
    assert titles(user, sort="plan") == [*(todo["title"] for todo in todos), "Later"]


def test_todos_placed_by_a_filter_keep_their_order_and_their_subtasks(user):
    add_many(user, [{"title": "First"}, {"title": "Last"}])
    add_many(user, [{"title": title, "section": "Extra", "subtasks": [f"{title}1"]} for title in "ab"])
    edit(user, "b", after="top")
    user.call("update_todos", changes=[{"where": {"section": "Extra"}, "after": "First"}])
    placed = find(user, sort="plan")
    assert [todo["title"] for todo in placed] == ["First", "b", "b1", "a", "a1", "Last"]
    assert [todo["title"] for todo in placed if "parent" in todo] == ["b1", "a1"]


def test_many_todos_placed_at_once_get_short_ranks(user):
    add_many(user, [{"title": "First"}, {"title": "Last"}])
    add_many(user, [{"title": f"s{n}", "tags": ["step"]} for n in range(300)])
    user.call("update_todos", changes=[{"where": {"tags": ["step"]}, "after": "First"}])
    assert titles(user, sort="plan") == ["First", *(f"s{n}" for n in range(300)), "Last"]
    assert user.sql("select max(scale(rank)) from duebook.todos")[0][0] <= 4


def test_copies_of_copies_are_refused_by_name_before_they_fill_the_memory(user):
    todos = [{"title": "Level0", "subtasks": [f"s{n}" for n in range(200)]}]
    for level in (1, 2):
        copy = {"title": "Copy", "copy_of": f"Level{level - 1}", "parent": f"Level{level}"}
        todos += [{"title": f"Level{level}"}, *[copy] * 40]
    assert "50,000" in user.refused("add_todos", todos=todos) and titles(user) == []
