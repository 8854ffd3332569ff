"""A walk through every screen of /app, for axe and for pictures. It names nothing in one language."""

from playwright.sync_api import expect

from tests.widget.hosts import SHOWN, change


def every_screen(widget, user, partner):
    """Yields each screen's name while it shows. The account holds the sample week, household and month."""
    ui, keys, sheet = widget.ui, widget.page.keyboard, widget.sheet

    def press(icon, within=ui):
        within.locator(f"button:visible:has(> .i-{icon})").first.click()

    def go(icon=None, name=None):
        widget.show_lists()
        (widget.entry(name) if name else ui.locator(f".entry:has(.i-{icon})").first).click()
        expect(ui.locator(SHOWN).first).to_be_visible()

    def close():
        keys.press("Escape")
        expect(sheet).to_have_count(0)

    expect(widget.entry("health")).to_be_attached()
    go("today")
    yield "today"
    widget.add_field.fill("Dentist friday 3pm #health p1")
    yield "chips"
    widget.add_field.fill("Eggs\nCake tomorrow\nFlour #Groceries")
    yield "pasted"
    widget.add_field.fill("")
    press("select")
    widget.box("Call Mum").click()
    yield "selecting"
    press("upcoming", ui.locator(".bulk"))
    yield "reschedule"
    close()
    keys.press("Escape")

    widget.edit("Water the plants")
    yield "editor"
    sheet.locator("[type=date]").first.fill("2027-01-05")
    sheet.locator(".actions").scroll_into_view_if_needed()
    yield "editor-end"
    sheet.locator(".primary").click()
    yield "this-one-or-all"
    sheet.get_by_role("button").first.click()
    widget.edit("Pack for Lisbon")
    yield "subtasks"
    close()
    go("upcoming")
    yield "upcoming"
    go("calendar")
    for place, name in ((1, "month"), (0, "week")):
        ui.locator(".segments button").nth(place).click()
        ui.locator("[data-day='2027-01-03'] .date").click()
        expect(ui.locator(".later-dates .item")).to_be_visible()
        yield name
    go(name="Website")
    yield "list-page"
    widget.edit("Build the homepage")
    expect(sheet.locator(".comments a")).to_be_visible()
    yield "notes-and-comments"
    press("start", sheet.locator(".fields"))
    expect(ui.locator(".running")).to_be_attached()
    yield "timer"
    close()
    ui.locator(".segments button").nth(1).click()
    yield "board"
    ui.locator(".running .button").click()
    ui.locator(".segments button").nth(2).click()
    expect(widget.row("Pick the fonts")).to_be_visible()
    yield "completed-in-list"
    for icon, name in (("notes", "list-settings"), ("copy", "use-again")):
        press("more", ui.locator("header"))
        press(icon, sheet)
        yield name
        close()
    for name, icon in (("on-hold", None), ("someday", "someday"), ("filter", "filter"), ("report", "report")):
        go(icon, None if icon else "Italian")
        yield name
    widget.show_lists()
    ui.locator(".caption .button").last.click()
    yield "new-filter"
    close()
    widget.entry("Work").click()
    yield "blocked-and-claimed"
    widget.show_lists()
    yield "lists"
    widget.entry("Groceries").click()
    widget.box("Lemons").click()
    yield "sections"

    press("share", ui.locator("header"))
    press("link", sheet)
    expect(sheet.locator("input[readonly]")).to_be_visible()
    yield "sharing"
    press("close", sheet)
    yield "remove-member"
    sheet.get_by_role("button").last.click()
    close()
    for icon, name in ((None, "options"), ("edit", "rename"), ("trashed", "delete-list")):
        press("more", ui.locator("header"))
        if icon:
            press(icon, sheet)
        yield name
        close()

    widget.cut_off()
    widget.edit("Feta")
    press("edit", sheet)
    sheet.locator(".notes").fill("Two packs")
    sheet.locator(".primary").click()
    expect(widget.banner).to_be_visible()
    yield "offline"
    change(partner, "Feta", notes="Goat's, if they have it")
    widget.reconnect()
    expect(widget.refusals).to_be_visible()
    yield "refused"
    widget.refusals.get_by_role("button").last.click()

    user.call("delete_todos", where={"query": "piano"})
    for icon in ("activity", "completed", "trashed"):
        go(icon)
        expect(ui.locator(".row, .change").first).to_be_visible()
        yield icon
    keys.press("/")
    keys.insert_text("nothing like it")
    expect(ui.locator(".empty")).to_be_visible()
    yield "no-matches"
