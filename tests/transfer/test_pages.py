"""Upload, preview, download and the calendar link, as a person meets them."""

import base64
import json
import os
import re
import zlib
from pathlib import Path

import pytest
from playwright.sync_api import expect

from duebook.domain import limits
from duebook.domain.file_formats import EXPORT_FILE_TYPES
from duebook.web import progress
from tests.formats import samples
from tests.formats.helpers import BERLIN
from tests.web.visitor import Visitor, own_network, text_of


@pytest.fixture
def signed_in(new_user, browser_of, page, stack):
    user = new_user(BERLIN)
    cookies = browser_of(user).cookies
    page.context.add_cookies([{"name": name, "value": value, "url": stack.url} for name, value in cookies.items()])
    page.set_extra_http_headers(own_network())
    page.goto(f"{stack.url}/account")
    return user


def picture(page, name):
    if folder := os.environ.get("DUEBOOK_SCREENSHOTS"):
        for width in (390, 1280):
            page.set_viewport_size({"width": width, "height": 800})
            page.screenshot(path=Path(folder, f"{name}-{width}.png"), full_page=True)


def choose(page, name, content):
    page.get_by_label("File", exact=True).set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})
    page.get_by_role("button", name="Preview").click()


def upload(visitor, content, **fields):
    return visitor.post("/account/import", data={"csrf_token": visitor.csrf_token} | fields, files={"file": content})


def test_upload_preview_import_and_undo(signed_in, page):
    page.get_by_role("link", name="Import a file").click()
    picture(page, "import")
    signed_in.call("add_todo", title="File the tax return", due="2027-04-02", list="House")
    text = samples.TODOIST + "task,<img src=x> stays text,,4,1,,,,,,,,\n"
    choose(page, "House.csv", text.replace("\n", "\r\n").encode("cp1252"))
    new, old = (page.locator("section", has_text=heading) for heading in ("New: 4", "Already there, and left out: 1"))
    expect(new).to_contain_text("<img src=x> stays text")
    expect(new).to_contain_text("due 2 Jan 2027, 15:00 · every week on Sat")
    expect(old).to_contain_text("File the tax return")
    picture(page, "import-preview")
    assert signed_in.call("list_todos").data["total"] == 1

    page.get_by_role("button", name="Import 4 todos").click()
    expect(page.get_by_role("status")).to_have_text("Imported 4 todos from Todoist: 4 open.")
    picture(page, "imported")
    assert signed_in.call("list_todos", list="House").data["total"] == 5

    signed_in.call("update_todos", changes=[{"find": "Mow the lawn", "notes": "My own notes"}])
    page.get_by_role("button", name="Undo this import").click()
    expect(page.get_by_role("listitem")).to_contain_text('1 todo changed or added since, "Mow the lawn"')
    picture(page, "import-undo")
    assert signed_in.call("list_todos").data["total"] == 5
    page.get_by_role("button", name="Undo the import").click()
    expect(page.get_by_role("status")).to_contain_text("undone")
    assert signed_in.call("list_todos").data["total"] == 1


def test_the_preview_names_the_encoding_and_the_order_of_dates_and_both_can_be_changed(signed_in, page):
    page.get_by_role("link", name="Import a file").click()
    choose(page, "dates.csv", "title,due\nSüt al ağaç,03/04/2027\n".encode("cp1254"))
    expect(page.get_by_role("alert")).to_contain_text("Line 2: 03/04/2027")
    expect(page.get_by_label("Order of dates")).to_be_focused()
    picture(page, "import-refused")
    page.get_by_label("Order of dates").select_option("mdy")
    page.get_by_role("button", name="Preview").click()  # without choosing the file again
    expect(page.get_by_text("due 4 Mar 2027")).to_be_visible()
    expect(page.get_by_label("Encoding").locator("option:checked")).to_contain_text("(Windows-125")
    page.get_by_label("Order of dates").select_option("dmy")
    expect(page.get_by_text("due 3 Apr 2027")).to_be_visible()
    page.get_by_label("Encoding").select_option("cp1254")
    expect(page.get_by_text("guessed")).to_have_count(0)
    page.get_by_role("button", name="Import 1 todo").click()
    expect(page.get_by_role("status")).to_contain_text("Imported 1 todo")
    page.reload()
    expect(page.get_by_role("heading", name="Choose a file")).to_be_visible()
    assert [(task["title"], task["due"]) for task in signed_in.call("list_todos").tasks] == [
        ("Süt al ağaç", "2027-04-03")
    ]


def test_progress_shows_and_a_broken_connection_keeps_the_file(signed_in, page):
    page.get_by_role("link", name="Import a file").click()
    held = []
    page.route("**/account/import", lambda route: held.append(route), times=1)
    choose(page, "a.md", b"- [ ] a\n")
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_role("button", name="Preview")).to_be_disabled()
    picture(page, "import-progress")
    held[0].abort()
    expect(page.get_by_text("The connection broke")).to_be_visible()
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("button", name="Import 1 todo")).to_be_visible()


def test_the_user_says_which_column_is_which(signed_in, page):
    page.get_by_role("link", name="Import a file").click()
    choose(page, "dom.csv", "Zadanie,Termin,Ważność\nKup mleko,3/2/2027,high\n".encode())
    page.get_by_label("Zadanie").select_option(label="Title")
    page.get_by_label("Termin").select_option(label="Due")
    picture(page, "import-columns")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("could be day/month")).to_be_visible()
    page.get_by_label("Order of dates").select_option("dmy")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("due 3 Feb 2027")).to_be_visible()
    page.get_by_label("Ważność").select_option(label="Priority")
    expect(page.get_by_text("high priority")).to_be_visible()
    picture(page, "import-columns-preview")
    page.get_by_role("button", name="Import 1 todo").click()
    expect(page.get_by_role("heading", name="Imported")).to_be_visible()
    (todo,) = signed_in.call("list_todos").tasks
    assert (todo["title"], todo["due"], todo["priority"]) == ("Kup mleko", "2027-02-03", "high")


def test_the_server_tells_how_far_it_is(new_user, browser_of, monkeypatch):
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN", 0.005)
    visitor = browser_of(new_user())
    visitor.headers["Accept"] = "application/x-ndjson"
    *steps, last = map(json.loads, upload(visitor, ("a.md", b"- [ ] a\n" * 20_000)).iter_lines())
    checked = [step["done"] for step in steps if step.get("total") == 20_000]
    assert checked and checked == sorted(checked)
    assert "Import 20,000 todos" in last["page"]


def test_download_and_calendar_link(signed_in, page):
    signed_in.call("add_todo", title="=Café", due="2027-01-05")
    page.get_by_label("Export everything as").select_option("csv")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == "duebook-2027-01-02.csv"
    assert '"\'=Café"' in Path(download.value.path()).read_text(encoding="utf-8-sig")

    page.get_by_role("button", name="Get calendar link").click()
    link = page.get_by_label("Calendar link").input_value()
    picture(page, "calendar-link")
    assert "SUMMARY:=Café" in page.request.get(link).text()
    expect(page.get_by_role("link", name="Open in your calendar app")).to_have_attribute("href", f"webcal{link[4:]}")


def hidden_fields(page):
    fields = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page.text))
    return {name: value for name, value in fields.items() if name != "csrf_token"}


def test_without_scripts_each_step_needs_nothing_but_its_form_and_no_reload_acts(new_user, browser_of):
    user = new_user()
    refused = upload(browser_of(user), ("a.csv", b"title,due\nMilk,3/4/2027\nEggs,\n"), list="Shop")
    preview = browser_of(user).submit("/account/import", **hidden_fields(refused), list="Shop", date_order="dmy")
    assert "Nothing is imported yet" in text_of(preview)
    elsewhere, fields = browser_of(user), hidden_fields(preview) | {"date_order": "dmy"}
    done = elsewhere.submit_and_follow("/account/import", **fields)
    assert "Imported 2 todos" in text_of(done) and text_of(elsewhere.get(done.url)) == text_of(done)
    assert "No new todos" in text_of(elsewhere.submit_and_follow("/account/import", **fields))
    assert user.call("list_todos", list="Shop").data["total"] == 2
    assert "is undone" in text_of(elsewhere.submit_and_follow("/account/import/undo", **hidden_fields(done)))
    assert user.call("list_todos").tasks == []


def test_another_file_than_was_previewed_is_previewed(new_user, browser_of):
    answer = upload(browser_of(new_user()), ("b.md", b"- [ ] b"), previewed="a.md")
    assert "Nothing is imported yet" in text_of(answer)


@pytest.mark.parametrize("size", [limits.IMPORT_BYTES + 1, 2 * limits.IMPORT_BYTES])
def test_a_file_over_the_limit_is_refused(new_user, browser_of, size):
    response = upload(browser_of(new_user()), ("big.txt", b"x" * size))
    assert response.status_code == 400 and "at most 20 MB" in text_of(response)


@pytest.mark.parametrize(
    "carried",
    [b"not base64!", base64.b64encode(zlib.compress(b"- [ ] a\n")[:-3]), base64.b64encode(zlib.compress(bytes(2**26)))],
    ids=["garbled", "cut off", "too large unpacked"],
)
def test_a_damaged_confirmation_is_refused(new_user, browser_of, carried):
    response = browser_of(new_user()).submit("/account/import", carried=carried.decode())
    assert response.status_code == 400 and "did not arrive whole" in text_of(response)


def test_the_pages_need_a_session_and_the_forms_token(new_user, browser_of, stack):
    with Visitor(stack) as stranger:
        assert {stranger.get(path).status_code for path in ("/account/import", "/account/export")} == {303}
    assert upload(browser_of(new_user()), ("a.md", b"- [ ] a"), csrf_token="wrong").status_code == 403


@pytest.mark.parametrize("name", EXPORT_FILE_TYPES)
def test_every_download_can_be_imported_again(new_user, browser_of, name):
    old, new = new_user(BERLIN), new_user(BERLIN)
    assert browser_of(new).get("/account/export", params={"format": name}).status_code == 200
    old.call("add_todo", title="=1+1", list="Sums", due="2027-02-01T09:00", repeat="FREQ=WEEKLY", subtasks=["Check"])
    response = browser_of(old).get("/account/export", params={"format": name})
    assert response.headers["content-disposition"].startswith("attachment")
    parent, subtask = new.call("import_todos", text=response.text).tasks
    assert (parent["title"], parent["list"], parent["due"]) == ("=1+1", "Sums", "2027-02-01T09:00")
    assert (parent["repeat"], subtask["parent"]) == ("FREQ=WEEKLY", parent["id"])
