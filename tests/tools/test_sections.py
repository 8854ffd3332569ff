"""Sections last, in an order of their own; and each member mutes a list for themselves."""

import pytest

from tests.support.calls import add, edit, edit_refused, get, share, summaries, titles, undo


def shop(user):
    (found,) = (each for each in user.call("list_lists").data["lists"] if each["name"] == "Shop")
    return found


def sections(user):
    return shop(user).get("sections", [])


@pytest.fixture
def milk(user):
    user.call("save_list", list="Shop", sections=["Fruit", "Dairy", "Frozen"])
    add(user, "Peas", list="Shop", section="frozen")
    return add(user, "Milk", list="Shop", section="Dairy")


def test_a_section_stays_in_its_place_when_it_is_empty(user, milk):
    edit(user, milk, section="Frozen")
    edit(user, milk, status="trashed")
    assert sections(user) == ["Fruit", "Dairy", "Frozen"]


def test_sections_are_put_in_order_and_the_plan_follows(user, milk):
    assert titles(user, sort="plan") == ["Milk", "Peas"]
    ordered = user.call("save_list", list="Shop", sections=["frozen", "Bakery"])
    assert sections(user) == ["Frozen", "Bakery", "Fruit", "Dairy"] and titles(user, sort="plan") == ["Peas", "Milk"]
    assert summaries(user)[0] == 'Shop: changed sections of "Shop"'
    add(user, "Soap", list="Shop", section="Home")
    undo(user, ordered)
    assert sections(user) == ["Fruit", "Dairy", "Frozen", "Home"]


def test_renaming_and_removing_keep_the_todos_and_can_be_undone_and_retried(user, milk):
    edit(user, milk, status="completed")
    call = {"list": "Shop", "rename_section": ["dairy", "Chilled"], "remove_sections": ["Frozen"]}
    changed = user.call("save_list", **call)
    assert sections(user) == ["Fruit", "Chilled"] and get(user, milk)["section"] == "Chilled"
    assert "section" not in get(user, "Peas") and "change" not in user.call("save_list", **call).data
    undo(user, changed)
    assert sections(user) == ["Fruit", "Dairy", "Frozen"] and get(user, "Peas")["section"] == "Frozen"
    assert "already has a section" in user.refused("save_list", list="Shop", rename_section=["Fruit", "DAIRY"])
    assert '"Fruit", "Dairy"' in user.refused("save_list", list="Shop", rename_section=["Meat", "Fish"])


def test_undoing_the_add_that_made_a_section_removes_it_unless_it_is_in_use(user, milk):
    undo(user, user.call("add_todo", title="Bread", list="Shop", section="Bakery"))
    assert "Bakery" not in sections(user)
    soap = user.call("add_todo", title="Soap", list="Shop", section="Home")
    add(user, "Sponge", list="Shop", section="Home")
    undo(user, soap)
    assert "Home" in sections(user)


def test_editors_arrange_sections_and_viewers_do_not(user, other, new_user, milk):
    share(user, "Shop", other)
    share(user, "Shop", viewer := new_user(), "viewer")
    other.call("save_list", list="Shop", sections=["Frozen"])
    assert "only view" in viewer.refused("save_list", list="Shop", sections=["Dairy"])
    assert "owner" in other.refused("save_list", list="Shop", name="Mine", sections=["Dairy"])
    assert sections(viewer)[0] == "Frozen"


def test_after_says_how_to_order_sections(user, milk):
    peas = get(user, "Peas")["id"]
    dairy = {"where": {"section": "Dairy"}}
    assert "save_list with `sections`" in user.refused("update_todos", changes=[dairy | {"after": "top"}])
    assert (
        "save_list with `sections`" in user.call("update_todos", changes=[dairy | {"after": peas}], preview=True).text
    )
    assert "save_list with `sections`" in edit_refused(user, milk, section="Dairy", after=peas)
    assert 'first in its section, "Frozen"' in edit(user, peas, after="top").data["note"]
    assert 'now in the section "Frozen"' in edit(user, milk, after=peas).data["note"]


def test_muting_is_personal_even_for_a_viewer(user, other, milk):
    share(user, "Shop", other, "viewer")
    history = summaries(user)
    muted = other.call("save_list", list="Shop", muted=True)
    assert shop(other)["muted"] and "muted" not in shop(user) and summaries(user) == history
    undo(other, muted)
    assert "muted" not in shop(other)


def test_what_the_app_did_offline_follows_a_section_that_was_renamed_or_removed(user, other, milk):
    share(user, "Shop", other)
    user.call("save_list", list="Shop", rename_section=["Dairy", "Chilled"], remove_sections=["Frozen"])
    user.call("save_list", list="Shop", rename_section=["Chilled", "Fridge"])
    user.call("save_list", list="Shop", rename_section=["Fruit", "Produce"])
    items = {"Butter": "Dairy", "Pears": "Fruit", "Ice": "Frozen"}
    todos = [{"title": title, "list": "Shop", "section": section} for title, section in items.items()]
    other.call("add_todos", app=True, todos=todos)
    assert [get(user, title).get("section") for title in items] == ["Fridge", "Produce", None]
    other.call("update_todos", app=True, changes=[{"find": "Peas", "section": "Dairy", "after": milk}])
    other.call("save_list", app=True, list="Shop", sections=["Dairy", "Frozen", "Fruit"])
    assert sections(user) == ["Fridge", "Produce"] and get(user, "Peas")["section"] == "Fridge"


def test_an_old_name_can_be_given_to_a_new_section(user, milk):
    user.call("save_list", list="Shop", rename_section=["Dairy", "Chilled"], remove_sections=["Frozen"])
    for name in ("Dairy", "Frozen"):
        user.call("save_list", app=True, list="Shop", sections=[*sections(user), name])
    user.call("add_todo", app=True, title="Cream", list="Shop", section="Dairy")
    assert get(user, "Cream")["section"] == "Dairy"
    user.call("save_list", list="Shop", rename_section=["Fruit", "Produce"])
    add(user, "Pears", list="Shop", section="Fruit")
    assert sections(user) == ["Produce", "Chilled", "Dairy", "Frozen", "Fruit"]
