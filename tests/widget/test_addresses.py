"""At /app each view and todo has an address, and Back takes one step."""

from playwright.sync_api import expect

from tests.widget.hosts import stored


def test_each_view_has_an_address_that_survives_a_reload_and_back(app, user):
    user.call(
        "add_todos", todos=[{"title": "Milk", "list": "Shop", "tags": ["a&b 购"]}, {"title": "Run", "due": "today"}]
    )
    widget = app()
    page, steps = widget.page, [("Today", ["Run"]), ("Shop", ["Milk"]), ("a&b 购", ["Milk"]), ("Trash", [])]
    for name, titles in steps:
        widget.go(name)
        page.reload()
        expect(widget.heading).to_contain_text(name)
        expect(widget.titles).to_have_text(titles)
    for name, _ in reversed(steps[:-1]):
        page.go_back()
        if widget.narrow:
            expect(widget.entry("Shop")).to_be_visible()
            page.go_back()
        expect(widget.heading).to_contain_text(name)
    expect(page).to_have_title("Today · Duebook")

    widget.search("mi")
    expect(page).to_have_url(f"{widget.url}?search=mi")
    widget.search("milk")
    expect(page).to_have_url(f"{widget.url}?search=milk")
    page.go_back()
    expect(widget.heading).to_have_text("Today")
    page.goto(f"{widget.url}?list=nonsense")
    expect(widget.ui.locator(".empty")).to_contain_text("That list was not found")


def test_a_lists_name_opens_it_in_place_of_its_id(app, user):
    user.call("add_todos", todos=[{"title": "Milk", "list": "Home"}, {"title": "Run"}])
    widget = app()
    page = widget.page
    widget.go("Home")
    by_id = page.url
    widget.go("Inbox")
    page.goto(f"{widget.url}?list=home")
    expect(widget.titles).to_have_text(["Milk"])
    expect(page).to_have_url(by_id)
    page.go_back()
    expect(widget.heading).to_have_text("Inbox")

    # The device has not heard of this list yet.
    page.goto("about:blank")
    user.call("add_todo", title="Visa", list="Big trip")
    page.goto(f"{widget.url}?list=Big+trip")
    expect(widget.heading).to_contain_text("Big trip")
    expect(widget.titles).to_have_text(["Visa"])


def test_back_closes_the_editor_and_keeps_the_note(app, user):
    (todo, _) = user.call("add_todo", title="Trip", subtasks=["Visa"]).tasks
    widget = app()
    page = widget.page
    widget.edit("Trip")
    expect(page).to_have_url(f"{widget.url}?todo={todo['id']}")
    widget.field("Notes").fill("Window seat")
    widget.sheet.get_by_text("Visa", exact=True).first.click()
    expect(widget.field("Title")).to_have_value("Visa")
    page.go_back()
    expect(widget.field("Notes")).to_have_value("Window seat")
    page.go_back()
    expect(widget.sheet).to_have_count(0)
    expect(page).to_have_url(widget.url)
    widget.until(lambda: stored(user)["Trip"].get("notes") == "Window seat")

    # Closing it by its button leaves no step behind that Back would open again.
    widget.go("Inbox")
    widget.edit("Trip")
    widget.button("Cancel").click()
    widget.until(lambda: "todo=" not in page.url)
    widget.button("List options").click()
    widget.until(lambda: page.url.endswith("#sheet"))
    page.go_back()
    expect(widget.sheet).to_have_count(0)
    expect(widget.heading).to_have_text("Inbox")
    page.go_back()
    expect(widget.sheet).to_have_count(0)


def test_a_reminders_address_opens_its_todo(phone, user):
    (todo,) = user.call("add_todo", title="Pills").tasks
    widget = phone()
    widget.page.goto(f"{widget.url}?todo={todo['id']}")
    expect(widget.sheet).to_be_visible()  # the app rewrites the history after the page has loaded
    widget.page.reload()
    widget.box("Completed", widget.sheet).click()
    widget.until(lambda: stored(user)["Pills"]["completed"])
    widget.page.go_back()
    expect(widget.titles).to_have_text(["Pills"])
    expect(widget.sheet).to_have_count(0)
    widget.page.goto(f"{widget.url}?todo=aaaaaaaaaa")
    expect(widget.sheet).to_contain_text("That todo is gone")
