"""Two people on one list: sharing it, seeing each other's changes, and taking changes back."""

import pytest
from playwright.sync_api import expect

from tests.support.calls import members_of
from tests.widget.hosts import change, share, stored


def test_a_list_is_shared_from_itself(app, new_user, ben):
    ana = new_user("UTC")
    ana.call("add_todo", title="Milk", list="Shop")
    owner = app(ana)
    owner.go("Shop")
    owner.button("Share").click()
    expect(owner.button("Create link")).to_be_disabled()
    owner.field("Your name").fill("Ana")
    unused = owner.sheet.get_by_role("list", name="Unused links").get_by_role("listitem")
    owner.button("Create link").click()
    dead = owner.field("Invitation link").input_value()
    owner.button("Cancel link").click()
    expect(owner.field("Invitation link")).to_have_count(0)
    ben.refused("join_list", link=dead)

    owner.button("Create link").click()
    expect(unused).to_have_count(1)
    ben.call("join_list", link=owner.field("Invitation link").input_value())
    expect(owner.field("Role of Ben")).to_have_value("editor")
    expect(unused).to_have_count(0)

    member = app(ben)
    member.go("Shop")
    member.box("Milk").click()
    expect(member.toast).to_contain_text("Completed")
    owner.field("Role of Ben").select_option("Can view")
    expect(member.box("Milk")).to_be_disabled()
    owner.button("Done").click()
    expect(owner.box("Milk")).to_be_checked()

    member.button("Share").click()
    expect(member.sheet.get_by_role("listitem")).to_contain_text(["Ana", "You"])
    member.button("Leave list").click()
    expect(member.sheet).to_contain_text("new link")
    member.button("Leave list").click()
    expect(member.heading).to_have_text("All")
    expect(member.titles).to_have_count(0)

    share(ana, ben, "Shop")
    expect(member.titles).to_have_text(["Milk"])
    owner.button("Share").click()
    owner.button("Remove Ben").click()
    owner.button("Remove Ben").click()
    expect(member.titles).to_have_count(0)
    member.until(lambda: "Milk" not in member.on_device("snapshot"))


def test_others_changes_come_with_the_next_poll(chat, user, ben):
    user.call("add_todos", todos=[{"title": title, "list": "Shop"} for title in ("Milk", "Tea")])
    share(user, ben, "Shop")
    widget = chat(displayMode="fullscreen").show(list="Shop")
    widget.until(lambda: any(call.get("etag") for call in widget.sent("sync_todos")))
    reads = len(widget.sent("show_todos"))
    ben.call("add_todo", title="Jam", list="Shop")
    ben.call("complete_todo", title="Milk")
    change(ben, "Tea", list="Inbox")
    expect(widget.titles).to_have_text(["Milk", "Jam"])
    expect(widget.box("Milk")).to_be_checked()
    assert len(widget.sent("show_todos")) == reads


def test_activity_names_who_did_what_and_undoes_it(app, user, ben):
    user.call("add_todos", todos=[{"title": title, "list": "Shop"} for title in ("Milk", "Tea", "Jam")])
    share(user, ben, "Shop")
    widget = app()
    widget.box("Tea").click()
    expect(widget.toast).to_contain_text("Completed")
    change(ben, "Milk", priority="high")
    user.call("delete_todos", where={"query": "Jam"})
    widget.go("Activity")
    changes = widget.ui.locator(".change")
    for place, (deed, who) in enumerate([("Deleted", "for you"), ("Priority", "Ben"), ("Completed", "You ·")]):
        expect(changes.nth(place)).to_contain_text(deed)
        expect(changes.nth(place).locator("small")).to_contain_text(who)

    widget.button("Undo", changes.first).click()
    widget.until(lambda: "Jam" in stored(user))
    expect(changes.nth(1)).to_contain_text("Undone")
    expect(widget.button("Redo", changes.first)).to_be_visible()

    change(user, "Milk", priority="low")
    expect(changes.first).to_contain_text("Priority")
    widget.button("Undo", changes.filter(has_text="Ben")).click()
    expect(widget.refusals).to_contain_text("was changed again later")
    assert stored(user)["Milk"]["priority"] == "low"


@pytest.mark.parametrize("meanwhile", ["renamed", "deleted", "removed", "demoted"])
def test_an_add_goes_to_that_list_or_is_refused_with_its_text(fullscreen, user, ben, meanwhile):
    ben.call("add_todo", title="Milk", list="Shop")
    share(ben, user, "Shop")
    widget = fullscreen(list="Shop")
    widget.hold("request", "sync_todos")
    widget.until(lambda: widget.page.evaluate("host.held.length"))
    tool, arguments = {
        "renamed": ("save_list", {"name": "Market"}),
        "deleted": ("delete_list", {}),
        "removed": ("set_member", {"member": "Ana", "role": "none"}),
        "demoted": ("set_member", {"member": "Ana", "role": "viewer"}),
    }[meanwhile]
    ben.call(tool, list="Shop", **arguments)
    widget.add("Tea tomorrow")
    if meanwhile == "renamed":
        expect(widget.toast).to_contain_text("Added")
        assert stored(ben)["Tea"]["list"] == "Market"
        return
    expect(widget.refusals).to_contain_text("only view" if meanwhile == "demoted" else "no longer one of its members")
    assert "Tea" not in stored(user)
    assert {each["name"] for each in user.call("list_lists").data["lists"] if each["role"] == "owner"} == {"Inbox"}
    widget.release()
    expect(widget.ui.locator("main .body:not(:disabled)")).to_have_count(int(meanwhile == "demoted"))
    expect(widget.add_field).to_have_count(int(meanwhile != "demoted"))
    widget.button("Edit", widget.refusals).click()
    expect(widget.add_field).to_have_value("Tea tomorrow")
    expect(widget.heading).to_have_text("All")


def test_on_a_slow_line_each_choice_of_role_counts_and_a_double_click_makes_one_link(fullscreen, user, ben, new_user):
    user.call("save_list", list="Shop")
    for member in (ben, new_user("UTC", "Cat")):
        share(user, member, "Shop")
    widget = fullscreen()
    widget.go("Shop")
    widget.button("Share").click()
    widget.hold("request", "set_member")
    for name in ("Ben", "Cat"):
        widget.field(f"Role of {name}").select_option("Can view")
    widget.button("Create link").dblclick()
    widget.release()
    expect(widget.field("Invitation link")).to_be_visible()
    assert [member["role"] for member in members_of(user, "Shop")] == ["owner", "viewer", "viewer"]
    assert len(widget.sent("share_list")) == 1


def test_a_drag_whose_neighbour_has_moved_to_a_shared_list_stays_private(web_app, user, ben):
    user.call("add_todos", todos=[{"title": title} for title in ("Gift", "Hoover")])
    user.call("save_list", list="Home")
    share(user, ben, "Home")
    widget = web_app()
    widget.go("Inbox")
    widget.cut_off()
    widget.drag("Gift", widget.row("Hoover"))
    change(user, "Hoover", list="Home")
    widget.reconnect()
    expect(widget.refusals).to_contain_text("Gift")
    assert list(stored(ben)) == ["Hoover"]


def test_removing_a_member_says_that_unused_links_ended(web_app, user, ben):
    user.call("save_list", list="Home")
    share(user, ben, "Home")
    link = user.call("share_list", list="Home").data["link"]
    widget = web_app()
    widget.go("Home")
    widget.button("Share").click()
    widget.button("Remove Ben").click()
    expect(widget.sheet).to_contain_text("Unused invitation links stop working")
    widget.button("Remove Ben").click()
    expect(widget.toast).to_contain_text("Removed Ben. 1 unused link ended")
    assert ben.refused("join_list", link=link)


def test_the_trash_of_ones_own_lists_is_emptied_after_a_question(web_app, user, ben):
    ben.call("add_todo", title="Of Ben", list="Shop")
    share(ben, user, "Shop")
    user.call("add_todos", todos=[{"title": "Mine"}, {"title": "Tent", "list": "Trip"}])
    user.call("delete_todos", ids=["Mine", "Of Ben"])
    user.call("delete_list", list="Trip")
    widget = web_app()
    widget.go("Trash")
    expect(widget.titles).to_have_count(3)
    widget.button("Empty trash").click()
    widget.button("Delete", widget.sheet).click()
    expect(widget.titles).to_have_text(["Of Ben"])
    expect(widget.button("Empty trash")).to_have_count(0)
    assert list(stored(user, status="trashed")) == ["Of Ben"]
