"""The add field: chips, pasted lines, and where a new todo goes. tests/quick_add/ covers the phrases."""

from playwright.sync_api import expect

from tests.widget.hosts import add_many, share, stored


def test_what_is_read_shows_as_chips_that_a_click_takes_back(app, user, ben):
    user.call("save_list", list="Home")
    share(user, ben, "Home")
    widget = app()
    widget.add_field.fill("Dentist friday 3pm #health")
    expect(widget.chips).to_have_text(["Friday 15:00", "health"])
    expect(widget.ui.locator("mark")).to_have_text(["friday 3pm", "#health"])
    widget.page.keyboard.press("Enter")
    expect(widget.toast).to_contain_text("Added")
    assert stored(user)["Dentist"].items() >= {"due": "2027-01-08T15:00", "tags": ["health"]}.items()

    widget.add_field.fill("Bins every monday #Home +Ben p1")
    expect(widget.chips).to_have_text(["Every week on Mon", "Home", "Ben", "High"])
    widget.button("Add").click()
    wanted = {"list": "Home", "assignee": "Ben", "priority": "high", "due": "2027-01-04"}
    bins = widget.until(lambda: stored(user).get("Bins"))
    assert {field: bins.get(field) for field in wanted} == wanted

    widget.add_field.fill("Sing tomorrow p2")
    widget.chips.filter(has_text="Tomorrow").click()
    expect(widget.chips).to_have_text(["Medium"])
    expect(widget.add_field).to_be_focused()
    widget.page.keyboard.press("Enter")
    assert "due" not in widget.until(lambda: stored(user).get("Sing tomorrow"))

    widget.add_field.fill("Buy sun cream")
    expect(widget.chips).to_have_count(0)


def test_chinese_is_read_and_shown_in_chinese(app, user):
    widget = app(locale="zh-CN")
    widget.add_field.fill("明天下午3点看牙医 #健康")
    expect(widget.chips).to_have_text(["明天 15:00", "健康"])
    widget.page.keyboard.press("Enter")
    assert widget.until(lambda: stored(user).get("看牙医"))["due"] == "2027-01-03T15:00"
    widget.add("买牛奶")
    widget.ui.locator("h1").click()
    widget.page.keyboard.press("/")
    widget.page.keyboard.insert_text("#健康")
    expect(widget.titles).to_have_text(["看牙医"])


def test_pasted_lines_are_a_todo_each_and_one_undo(app, user):
    widget = app()
    widget.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    widget.add_field.click()
    widget.page.evaluate("text => navigator.clipboard.writeText(text)", "- Eggs\r\n\r\n- [ ] Cake tomorrow\n3. Flour\n")
    widget.page.keyboard.press("Control+v")
    expect(widget.chips).to_have_text(["Tomorrow"])
    widget.button("Add 3 todos").click()
    expect(widget.toast).to_contain_text("Added 3 todos")
    assert {title: todo.get("due") for title, todo in stored(user).items()} == {
        "Cake": "2027-01-03",
        "Eggs": None,
        "Flour": None,
    }
    widget.undo()
    widget.until(lambda: not stored(user))


def test_a_pasted_line_that_is_ticked_is_added_ticked(web_app, user):
    widget = web_app()
    widget.add("- [x] Eggs\n- [ ] \n•Jam")
    widget.until(lambda: list(stored(user, status="completed")) == ["Eggs"])
    assert list(stored(user, status="open")) == ["Jam"]


def test_a_new_todo_is_in_sight_or_says_where_it_went(app, user):
    add_many(user, 150, due="+2d")
    widget = app()
    widget.add("Undated")
    expect(widget.row("Undated")).to_be_in_viewport(ratio=1)
    widget.go("Today")
    widget.add("Now")
    expect(widget.titles).to_have_text(["Now"])
    widget.add("Later friday")
    expect(widget.toast).to_contain_text("to Inbox · Friday")


def test_an_at_sign_assigns_a_member_of_the_list_and_is_otherwise_a_tag(web_app, user, ben):
    user.call("save_list", list="Home")
    share(user, ben, "Home")
    widget = web_app()
    widget.add("Ring @Ben")
    widget.add("Mop @ben @Benches #Home")
    mop = widget.until(lambda: stored(user).get("Mop"))
    assert (mop["assignee"], mop["tags"], stored(user)["Ring"]["tags"]) == ("Ben", ["Benches"], ["Ben"])
    widget.go("Home")
    widget.add_field.fill("Thank @Ben")
    widget.chips.filter(has_text="Ben").click()
    widget.page.keyboard.press("Enter")
    assert "assignee" not in widget.until(lambda: stored(user).get("Thank @Ben"))


def test_an_open_title_is_pointed_out_and_one_added_again_keeps_its_section(web_app, user):
    user.call("add_todo", title="Oat milk", list="Shop", section="Fridge")
    widget = web_app()
    widget.go("Shop")
    hint = widget.ui.get_by_text("Already in Shop")
    widget.add_field.fill("oat milk")
    expect(hint).to_be_visible()
    widget.box("Oat milk").click()
    expect(hint).to_have_count(0)
    widget.add("oat milk")
    assert widget.until(lambda: stored(user).get("oat milk"))["section"] == "Fridge"


def test_a_line_of_several_items_can_be_split(web_app, user):
    widget = web_app(locale="zh-CN")
    widget.add_field.fill("鸡蛋、黄油, 1,000 g flour")
    widget.button("拆分为 3 项待办").click()
    widget.page.keyboard.press("Enter")
    widget.until(lambda: set(stored(user)) == {"鸡蛋", "黄油", "1,000 g flour"})
