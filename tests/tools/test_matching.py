"""What a name or a title means: whole words for writes, whatever decorates a name, and a word on near misses."""

import pytest

from tests.support.calls import add, add_many, complete, edit, edit_refused, get, list_names, note, share, titles


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("complete_todo", {"title": "ham"}),
        ("complete_todo", {"id": "ham"}),
        ("update_todos", {"changes": [{"find": "ham", "due": "today"}]}),
        ("delete_todos", {"ids": ["ham"]}),
        ("claim_todo", {"agent": "a", "id": "ham"}),
        *(("add_todo", {"title": "New", name: "ham"}) for name in ("parent", "after", "copy_of")),
        ("add_todo", {"title": "New", "blocked_by": ["ham"]}),
    ],
)
def test_a_part_of_a_word_is_only_a_candidate(user, tool, arguments):
    shampoo = add(user, "Shampoo")
    before, error = get(user, shampoo), user.refused(tool, **arguments)
    assert "not found" in error and shampoo in error
    assert get(user, shampoo) == before and titles(user) == ["Shampoo"]


def test_a_filter_that_writes_takes_whole_words_and_counts_the_rest(user):
    add_many(user, [{"title": "Shampoo"}, {"title": "Ham-and-eggs"}, {"title": "Lunch", "notes": "With ham."}])
    deleted = user.call("delete_todos", where={"query": "ham"})
    assert [todo["title"] for todo in deleted.tasks] == ["Ham-and-eggs", "Lunch"] and "1 todo" in note(deleted)
    assert titles(user, query="ham") == ["Shampoo"]


@pytest.mark.parametrize(
    ("title", "words", "other"),
    [("买牛奶", "牛奶", "买鸡蛋"), ("Купить сыр", "сыр", "Купить сырники"), ("Dentist-Termin", "dentist", "Dentistry")],
)
def test_whole_words_in_any_script_win_over_any_number_of_parts(user, title, words, other):
    wanted = add(user, title)
    add_many(user, [{"title": f"{other} {n}"} for n in range(40)])
    assert user.call("complete_todo", title=words).tasks[0]["id"] == wanted


def test_a_word_of_ten_letters_is_not_taken_for_an_id(user):
    parent = add(user, "Kitchen renovation")
    assert get(user, add(user, "Tiles", parent="renovation"))["parent"] == parent
    assert titles(user, parent="renovation") == titles(user, parent="kitchen") == ["Tiles"]
    assert titles(user, ids=["renovation"]) == titles(user, ids=["kitchen"]) == ["Kitchen renovation"]
    assert user.call("list_changes", id="renovation").data["changes"]
    assert user.call("complete_todo", id="renovation").data["total"] == 2


def test_parents_with_odd_titles_and_from_earlier_in_the_batch_are_found(user):
    party = add(user, "<3 party")
    todos = [{"title": "Food", "parent": "<3 party", "subtasks": ["Bake a cake"]}, {"title": "Flour", "parent": "cake"}]
    made = {todo["title"]: todo for todo in user.call("add_todos", todos=todos).tasks}
    assert (made["Food"]["parent"], made["Flour"]["parent"]) == (party, made["Bake a cake"]["id"])


def test_a_stored_todo_with_that_very_title_goes_before_words_of_a_new_one(user):
    trip = add(user, "Trip")
    todos = [{"title": "Book trip hotel", "parent": "Trip"}, {"title": "Pack", "parent": "Trip"}]
    assert [todo["parent"] for todo in user.call("add_todos", todos=todos).tasks] == [trip, trip]


def test_decoration_does_not_make_a_second_list_tag_or_section(user):
    add(user, "Milk", list="🛒 Groceries", tags=["#garden"], section="🥛 Dairy")
    (added,) = user.call("add_todo", title="Cheese", list="groceries", section="dairy").tasks
    assert (added["list"], added["section"]) == ("🛒 Groceries", "🥛 Dairy") and list_names(user) == [
        "Inbox",
        "🛒 Groceries",
    ]
    assert titles(user, list="Groceries", section="Dairy") == ["Milk", "Cheese"]
    assert titles(user, tags=["garden"]) == ["Milk"] and titles(user, without_tags=["@garden"]) == ["Cheese"]
    assert edit(user, "Milk", add_tags=["garden"]).tasks[0]["tags"] == ["#garden"]
    assert "tags" not in edit(user, "Milk", remove_tags=["garden"]).tasks[0]
    assert user.call("delete_list", list="Groceries").data["total"] == 2


def test_decoration_counts_where_it_tells_two_apart(user):
    add(user, "Milk", list="🛒 Shop", tags=["#a"])
    add(user, "Nails", list="Other", tags=["a"])
    user.call("save_list", list="Other", name="🔨 Shop")
    assert all(name in user.refused("add_todo", title="Eggs", list="Shop") for name in ("🛒 Shop", "🔨 Shop"))
    assert (titles(user, list="🔨 shop"), titles(user, tags=["#a"]), titles(user, tags=["a"])) == (
        ["Nails"],
        ["Milk"],
        ["Nails"],
    )


def test_typographic_and_plain_punctuation_match(user):
    add(user, "Read “Dune” — Ben’s copy", list="Ana’s “A” list", tags=["to–do"])
    assert titles(user, list='Ana\'s "A" list', query='"dune" ben\'s', tags=["to-do"]) != []
    assert user.call("complete_todo", title='Read "Dune" - Ben\'s copy').data["total"] == 1


def test_an_add_says_what_it_resembles(user):
    milk = add(user, "Buy milk", list="Groceries")
    assert milk in note(user.call("add_todo", title="milk", list="Groceries"))
    assert (
        note(user.call("add_todo", title="Milkshake", list="Groceries"))
        == note(user.call("add_todo", title="Milk"))
        == ""
    )
    assert '"Groceries"' in note(user.call("add_todo", title="Eggs", list="Grocery"))


def test_a_search_that_finds_nothing_says_where_it_nearly_did(user):
    add(user, "Seeds", list="Garden")
    add(user, "Old receipt", list="Taxes")
    user.call("save_list", list="Taxes", archived=True)
    user.call("complete_todo", id=add(user, "Passport"), on="-2d")
    assert "`list`" in note(user.call("list_todos", query="garden")) and "Garden" in note(
        user.call("list_todos", query="garden")
    )
    assert 'archived "Taxes"' in note(user.call("list_todos", query="receipt"))
    assert "1 completed" in note(user.call("list_todos", query="passport"))
    assert note(user.call("list_todos", query="nowhere")) == ""


def test_errors_name_the_way_on(user, other):
    share(user, "Home", other)
    assert '"Home"' in user.refused("add_todo", title="Bins", assignee="Ben")
    receipt = add(user, "Old receipt", list="Taxes")
    user.call("save_list", list="Taxes", archived=True)
    error = user.refused("update_todos", changes=[{"find": "receipt", "priority": "high"}])
    assert 'archived list "Taxes"' in error and receipt in error
    assert '"cancelled"' in edit_refused(user, add(user, "Once"), status="skipped")
    last = add(user, "Last", repeat="FREQ=DAILY;COUNT=1")
    assert '"cancelled"' in edit_refused(user, last, status="skipped")


def test_reopening_and_restoring_find_closed_todos_by_title(user):
    complete(user, add(user, "Passport"))
    user.call("delete_todos", ids=[add(user, "Visa")])
    user.call("update_todos", changes=[{"find": "passport", "status": "open"}, {"find": "visa", "status": "restored"}])
    assert titles(user, status="open") == ["Passport", "Visa"]


@pytest.mark.parametrize("arguments", [{"due": "soon"}, {"nonsense": 1}, {"priority": 9}, {"list": ["x"]}])
def test_a_bad_argument_beside_a_first_hint_of_the_zone_is_the_usual_error(new_user, arguments):
    call = {"name": "add_todo", "arguments": {"title": "A", **arguments}}
    result = new_user().rpc("tools/call", call | {"_meta": {"openai/userLocation": {"timezone": "Asia/Tokyo"}}})
    assert result["isError"] and next(iter(arguments)) in result["content"][0]["text"]
