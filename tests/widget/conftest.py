import pytest

from tests.widget.hosts import DESKTOP, PHONE, Chat, WebApp


@pytest.fixture
def user(new_user):
    return new_user("UTC", "Ana")


@pytest.fixture
def open_widget(browser):
    """Opens a host in a browser of its own. No script may fail, and nothing may break the CSP."""
    widgets = []

    def open_in(host, *arguments, browser_options=None, **options):
        context = browser.new_context(**{"locale": "en-GB", "reduced_motion": "reduce"} | (browser_options or {}))
        context.set_default_timeout(15_000)
        widgets.append(host(context.new_page(), *arguments, **options))
        return widgets[-1]

    yield open_in
    for widget in widgets:
        widget.page.context.close()
    assert [error for widget in widgets for error in widget.errors] == []


@pytest.fixture
def chat(open_widget, node, user):
    return lambda as_user=user, **options: open_widget(Chat, node, as_user, **options)


@pytest.fixture
def fullscreen(chat, user):
    return lambda as_user=user, **arguments: chat(as_user, displayMode="fullscreen").show(**arguments)


@pytest.fixture
def web_app(open_widget, stack, user):
    return lambda as_user=user, **browser_options: open_widget(WebApp, stack, as_user, browser_options=browser_options)


@pytest.fixture(params=[PHONE, DESKTOP], ids=["phone", "desktop"])
def app(request, web_app):
    """/app at each width."""
    return lambda *as_user, **options: web_app(*as_user, **request.param | options)


@pytest.fixture
def phone(web_app):
    return lambda *as_user, **options: web_app(*as_user, **PHONE | options)


@pytest.fixture
def ben(new_user):
    return new_user("UTC", "Ben")
