"""A reload never acts again, and keeps what the page showed."""

import httpx
from playwright.sync_api import expect

from tests.support.auth_api import new_address
from tests.web.journey import PASSWORD, open_signed_in, press, sign_in
from tests.web.visitor import text_of


def posts_of(page):
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    return posts


def test_a_calendar_link_outlives_a_reload_and_is_replaced_only_after_asking(any_stack, page):
    open_signed_in(page, any_stack, new_address())
    page.goto(f"{any_stack.url}/account")
    press(page, "Get calendar link")
    link = page.get_by_label("Calendar link").input_value()
    assert link.rpartition("/")[2].removesuffix(".ics") not in page.url
    page.reload()
    expect(page.get_by_label("Calendar link")).to_have_value(link)

    page.get_by_role("link", name="Done").click()
    page.get_by_role("link", name="Replace link").click()
    expect(page.get_by_role("heading")).to_have_text("Replace your calendar link?")
    assert httpx.get(link).status_code == 200
    press(page, "Replace it")
    new_link = page.get_by_label("Calendar link").input_value()
    assert (httpx.get(link).status_code, httpx.get(new_link).status_code) == (404, 200)


def test_an_old_page_that_offers_a_link_does_not_replace_the_one_made_since(member):
    link = member.calendar_link()
    assert "Replace your calendar link?" in text_of(member.submit_and_follow("/account/calendar"))
    assert member.get(link).status_code == 200


def test_a_dead_calendar_link_is_not_shown_again(member):
    page = member.submit_and_follow("/account/calendar").url
    member.calendar_link()
    assert "replaced or turned off" in text_of(member.get(page, follow_redirects=True))


def test_a_secret_is_shown_to_no_other_browser_and_no_later_user(member, new_visitor):
    page = member.submit_and_follow("/account/calendar").url
    elsewhere = new_visitor().sign_in(member.email)
    assert "can no longer be shown" in text_of(elsewhere.get(page, follow_redirects=True))
    assert "/calendar/" not in text_of(member.sign_in(new_address()).get(page, follow_redirects=True))
    assert "duebook-flash" not in member.cookies


def test_many_flashes_never_overfill_the_cookie(member):
    links = [member.calendar_link() for _ in range(70)]
    assert len(set(links)) == 70 and 2000 < len(member.cookies["duebook-flash"]) <= 3000


def test_reloading_a_refused_form_sends_nothing(any_stack, page):
    open_signed_in(page, any_stack, new_address())
    page.goto(f"{any_stack.url}/account")
    page.get_by_label("Display name").fill("me")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_be_visible()
    expect(page).to_have_url(f"{any_stack.url}/account")
    posts = posts_of(page)
    assert page.reload().status == 200 and not posts


def test_reloading_after_a_wrong_password_guesses_no_more_and_keeps_the_way_on(any_stack, page, address):
    page.goto(f"{any_stack.url}/account/delete")
    sign_in(page, address, "a wrong password")
    expect(page.get_by_role("alert")).to_be_visible()
    page.wait_for_load_state()
    posts = posts_of(page)
    assert page.reload().status == 200 and not posts
    sign_in(page, address, PASSWORD)
    expect(page).to_have_url(f"{any_stack.url}/account/delete")
