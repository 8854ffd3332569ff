"""Saved filters, which the server evaluates."""

from playwright.sync_api import expect

from tests.support.calls import add, share, titles


def test_a_search_becomes_a_filter_that_keeps_its_last_result_offline(app, user, ben):
    share(user, "Home", ben)
    add(user, "Call the bank", minutes=5)
    add(user, "Call Mum", minutes=60)
    widget = app()
    widget.search("call")
    widget.button("Save as filter").click()
    widget.field("Name").fill("Quick calls")
    widget.field("Estimate").select_option("At most 15 mins")
    widget.save()
    expect(widget.heading).to_have_text("Quick calls")
    expect(widget.titles).to_have_text(["Call the bank"])
    add(ben, "Call the vet", minutes=10, list="Home")
    expect(widget.titles).to_have_text(["Call the bank", "Call the vet"])
    assert titles(user, filter="Quick calls") == ["Call the bank", "Call the vet"]

    widget.until(lambda: "Call the vet" in widget.on_device("snapshot"))
    widget.cut_off()
    widget.page.reload()
    expect(widget.titles).to_have_text(["Call the bank", "Call the vet"])
    widget.reconnect()
    widget.button("Delete filter").click()
    expect(widget.entry("Quick calls")).to_have_count(0)


def test_a_filter_shows_one_persons_todos(web_app, user, ben):
    share(user, "Home", ben)
    add(user, "Mop", list="Home", assignee="Ben")
    add(user, "Dust", list="Home")
    widget = web_app()
    widget.button("New filter").click()
    widget.field("Name").fill("Ben’s")
    widget.field("Assignee").select_option("Ben")
    widget.save()
    expect(widget.titles).to_have_text(["Mop"])


def test_a_filter_is_edited_and_renamed_unless_the_form_lacks_a_condition(phone, user, ben):
    share(user, "Home", ben)
    for title, due, assignee in (("Mop", "today", "Ben"), ("Dust", "+3d", "Ben"), ("Cook", "today", "me")):
        add(user, title, list="Home", due=due, assignee=assignee, minutes=10)
    where = {"list": "Home", "assignee": "Ben", "due_to": "today", "max_minutes": 20}
    user.call("save_filter", name="Chores", where=where)
    user.call("save_filter", name="Ready", where={"ready": True})
    widget = phone()
    widget.go("Ready")
    expect(widget.button("Edit filter")).to_have_count(0)
    widget.go("Chores")
    widget.button("Edit filter").click()
    expect(widget.field("Estimate")).to_have_value("20")
    expect(widget.field("Date")).to_have_value("today")
    widget.field("Date").select_option("Within 7 days")
    widget.save()
    expect(widget.titles).to_have_text(["Mop", "Dust"])
    expect(widget.warning).to_have_count(0)
    widget.button("Edit filter").click()
    widget.field("Name").fill("Soon")
    widget.save()
    widget.until(lambda: sorted(user.call("list_lists").data["filters"]) == ["Ready", "Soon"])
    expect(widget.heading).to_have_text("Soon")
    assert titles(user, filter="Soon") == ["Mop", "Dust"]
