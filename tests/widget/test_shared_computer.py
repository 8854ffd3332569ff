"""A browser shows only the todos of whoever is signed in on it."""

import pytest
from playwright.sync_api import expect

from tests.support import wait_until
from tests.support.calls import add
from tests.widget.hosts import WebApp, end_sessions, stored

RECORD_TEXT = """new MutationObserver(() => window.painted(document.body?.textContent ?? ""))
  .observe(document, {subtree: true, childList: true})"""


def leave_unsent_change(web_app, user):
    """Gives the browser, offline and with no tab open."""
    add(user, "Secret")
    widget = web_app()
    widget.cut_off()
    widget.never_answer("add_todos", reaches_server=False)  # a closing tab gets its network back for a moment
    widget.add("Unsent")
    widget.until(lambda: widget.page.evaluate("localStorage['duebook-unsent']"))
    widget.page.close()
    return widget.page.context


@pytest.mark.parametrize("offline", [False, True], ids=["online", "offline"])
@pytest.mark.parametrize("ending", ["expired", "learnt on another page"])
def test_once_the_session_is_over_nothing_is_painted_and_unsent_changes_wait(web_app, user, stack, ending, offline):
    browser, painted = leave_unsent_change(web_app, user), []
    browser.expose_function("painted", painted.append)
    browser.add_init_script(RECORD_TEXT)
    page = browser.new_page()
    if ending == "expired":
        browser.clear_cookies()
    else:
        end_sessions(stack, user)
        browser.set_offline(False)
        page.goto(f"{stack.url}/account")
    browser.set_offline(offline)
    page.goto(f"{stack.url}/app", wait_until="commit")
    wait_until(lambda: page.wait_for_timeout(1) or not page.url.endswith("/app"))
    assert painted and not any("Secret" in text or "Unsent" in text for text in painted)
    assert list(stored(user)) == ["Secret"]

    browser.set_offline(False)
    again = WebApp(browser.new_page(), stack, user)
    again.until(lambda: set(stored(user)) == {"Secret", "Unsent"})


def test_an_open_tab_goes_blank_offline_when_the_session_expires(web_app, user):
    add(user, "Secret")
    widget = web_app()
    widget.cut_off()
    widget.page.context.clear_cookies()
    expect(widget.titles).to_have_count(0)


def test_signing_in_over_unsent_changes_asks_first(web_app, user, ben, stack):
    browser, questions = leave_unsent_change(web_app, user), []
    browser.clear_cookies()
    browser.set_offline(False)
    page = browser.new_page()
    page.on("dialog", lambda dialog: questions.append(dialog.message) or dialog.dismiss())
    page.goto(stack.sign_in_link(ben.email))
    page.get_by_role("button").click()
    assert "not been saved" in questions[0]
    again = WebApp(browser.new_page(), stack, user)
    again.until(lambda: "Unsent" in stored(user))
