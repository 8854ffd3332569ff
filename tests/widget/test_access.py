"""Screen readers, keyboards, input methods and languages."""

import pytest
from playwright.sync_api import expect

from tests.widget.hosts import SOURCE, install_packages, stored
from tests.widget.sample import add_household, add_month, add_week
from tests.widget.screens import every_screen

RUN_AXE = """axe.run({resultTypes: ["violations"]})
  .then(({violations}) => violations.map(each => [each.id, each.nodes.map(node => node.html)]))"""


@pytest.fixture
def violations(node):
    install_packages(node)
    axe = (SOURCE / "node_modules/axe-core/axe.min.js").read_text(encoding="utf-8")

    def of(widget):
        if not widget.frame.evaluate("!!window.axe"):
            widget.frame.evaluate(f"() => {{ {axe} }}")
        return widget.frame.evaluate(RUN_AXE)

    return of


@pytest.mark.slow
@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_no_violation_on_any_screen(app, user, ben, violations, theme):
    add_week(user)
    add_household(user, ben)
    add_month(user, ben)
    widget = app(color_scheme=theme)
    found = {name: violations(widget) for name in every_screen(widget, user, ben)}
    assert {name: each for name, each in found.items() if each} == {}


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_no_violation_in_a_chat(chat, user, violations, theme):
    add_week(user)
    widget = chat(theme=theme)
    assert violations(widget) == []
    widget.show(view="today")
    widget.box("Call Mum").click()
    assert violations(widget) == []
    widget.button("Show all").click()
    expect(widget.entry("Travel")).to_be_visible()
    assert violations(widget) == []


def test_everything_works_from_the_keyboard(web_app, user):
    user.call("add_todos", todos=[{"title": title} for title in ("One", "Two", "Three")])
    widget = web_app()
    keys = widget.page.keyboard

    def press(*names):
        for name in names:
            keys.press(name)

    press("ArrowDown", "x", "j", "Enter")
    expect(widget.field("Title")).to_have_value("Two")
    press("Tab", "Tab", "Tab", "Tab", "End")
    keys.type(" more\n")
    expect(widget.row("Two more").locator(".body")).to_be_focused()

    press("d", "ArrowDown", "Enter")
    expect(widget.row("Two more")).to_contain_text("Tomorrow")
    expect(widget.row("Two more").locator(".body")).to_be_focused()
    press("Delete")
    expect(widget.titles).to_have_text(["One", "Three"])
    expect(widget.row("One").locator(".body")).to_be_focused()
    press("Control+z", "n")
    keys.type("Four\n")
    widget.until(lambda: set(stored(user)) == {"One", "Two more", "Three", "Four"})
    assert stored(user)["One"]["completed"]

    press("Tab", "/")
    keys.type("three")
    expect(widget.titles).to_have_text(["Three"])


def test_tab_and_enter_alone_reach_lists_chips_sharing_and_activity(app, user):
    user.call("add_todo", title="Milk", list="Shop")
    widget = app()
    keys = widget.page.keyboard

    def choose(target, key="Enter"):
        expect(target).to_be_visible()
        for _ in range(60):
            if target.evaluate("element => element === document.activeElement"):
                return keys.press(key)
            keys.press("Tab")
        pytest.fail(f"Tab never reaches {target}")

    def go(name):
        if widget.narrow:
            choose(widget.button("Lists"))
        choose(widget.entry(name))

    go("Shop")
    choose(widget.add_field, "End")
    keys.type("Plan tomorrow")
    choose(widget.chips)
    expect(widget.add_field).to_be_focused()
    keys.press("Enter")
    widget.until(lambda: "Plan tomorrow" in stored(user))
    choose(widget.button("Share"))
    choose(widget.button("Create link"))
    expect(widget.field("Invitation link")).to_be_visible()
    keys.press("Escape")
    expect(widget.button("Share")).to_be_focused()
    go("Activity")
    choose(widget.button("Undo", widget.ui.locator(".change").first))
    widget.until(lambda: list(stored(user)) == ["Milk"])


def test_enter_that_accepts_an_input_methods_suggestion_does_not_submit(web_app, user):
    widget = web_app()
    field = widget.ui.get_by_label("Add a todo")
    field.click()
    devtools = widget.page.context.new_cdp_session(widget.page)
    devtools.send("Input.imeSetComposition", {"text": "mai cai", "selectionStart": 7, "selectionEnd": 7})
    expect(field).to_have_value("mai cai")
    devtools.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13})
    devtools.send("Input.insertText", {"text": "买菜"})
    # Safari sends that Enter after the composition has ended.
    devtools.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
    expect(field).to_have_value("买菜")
    widget.page.keyboard.press("Enter")
    assert list(widget.until(lambda: stored(user))) == ["买菜"]


def test_simplified_chinese(chat, user):
    user.call("add_todo", title="准备搬家", due="tomorrowT09:00", repeat="FREQ=WEEKLY;INTERVAL=2;BYDAY=SU")
    widget = chat(locale="zh-CN", displayMode="fullscreen").show()
    expect(widget.ui.locator("html")).to_have_attribute("lang", "zh-Hans")
    expect(widget.row("准备搬家")).to_contain_text("明天 9:00")
    expect(widget.row("准备搬家")).to_contain_text("每 2 周的周日")
    widget.go("收件箱")
    widget.edit("准备搬家")
    expect(widget.field("重复")).to_have_value("FREQ=WEEKLY")


def test_a_right_to_left_title_reads_right_to_left(chat, user):
    user.call("add_todos", todos=[{"title": "לקנות חלב!"}, {"title": "Milk"}])
    card = chat().show()
    expect(card.titles.first).to_have_css("direction", "rtl")
    expect(card.titles.last).to_have_css("direction", "ltr")
