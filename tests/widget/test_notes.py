"""Notes and comments: Markdown, links, mentions, long threads, and what another app shares."""

from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.support.calls import add, edit, get, share
from tests.widget.hosts import stored

NOTES = """**Bold** [site](https://example.com/a) <b>raw</b> ann@example.com

- [bad](javascript:alert(1)) [file](file:///etc/hosts) [near](/account)
- ![cat](https://example.com/cat.png)"""


def test_only_web_and_mail_links_open_and_no_image_is_fetched(app, user):
    add(user, "Trip", notes=NOTES)
    widget = app()
    expect(widget.row("Trip")).to_contain_text("Bold site <b>raw</b>")
    widget.edit("Trip")
    notes = widget.sheet.locator(".markdown")
    expect(notes.locator("strong")).to_have_text("Bold")
    expect(notes.locator("li")).to_have_text(["bad file near", "cat"])
    expect(widget.ui.locator("img, b")).to_have_count(0)
    links = notes.locator("a").evaluate_all("links => links.map(link => link.href)")
    assert links == ["https://example.com/a", "mailto:ann@example.com", "https://example.com/cat.png"]
    notes.locator("strong").click()
    expect(widget.field("Notes")).to_be_focused()
    expect(widget.field("Notes")).to_have_value(NOTES)


def test_in_a_chat_the_host_opens_a_link(fullscreen, user):
    edit(user, add(user, "Trip"), comment="See https://example.com/b")
    widget = fullscreen()
    widget.edit("Trip")
    widget.sheet.get_by_role("link").click()
    assert widget.until(lambda: widget.page.evaluate("host.opened")) == ["https://example.com/b"]


def test_an_at_sign_offers_members(app, user, ben):
    share(user, "Home", ben)
    paint = add(user, "Paint", list="Home")
    widget = app()
    widget.edit("Paint")
    widget.field("Add a comment").fill("Ask @b")
    widget.button("Mention: Ben").click()
    widget.page.keyboard.type("first\n")
    assert widget.until(lambda: get(ben, paint).get("comments"))[0]["text"] == "Ask @Ben first"


def test_every_comment_of_a_long_thread_is_shown(web_app, user):
    todo = add(user, "Log")
    for number in range(30):
        edit(user, todo, comment=f"Entry {number} " + "lorem ipsum " * 400)
    assert get(user, todo)["more_comments"]
    widget = web_app()
    widget.edit("Log")
    expect(widget.sheet.locator(".comments li")).to_contain_text([f"Entry {number} " for number in range(30)])


def test_a_shared_page_starts_a_todo_also_offline(phone, user):
    widget = phone()
    target = widget.page.request.get(f"{widget.url}/files/manifest.json").json()["share_target"]
    assert (target["action"], target["method"]) == ("/app", "GET")
    shared = {target["params"]["title"]: "Lemon cake", target["params"]["text"]: "https://example.com/cake"}
    widget.cut_off()
    widget.page.goto(f"{widget.url}?{urlencode(shared)}")
    expect(widget.add_field).to_have_value("Lemon cake")
    expect(widget.page).to_have_url(widget.url)
    widget.button("Add").click()
    widget.reconnect()
    assert widget.until(lambda: stored(user).get("Lemon cake"))["notes"] == "https://example.com/cake"
