"""ChatGPT hands a file over by its address (`openai/fileParams`)."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import pytest

from duebook.domain import limits
from tests.formats import samples
from tests.formats.helpers import zipped
from tests.formats.workbooks import xlsx
from tests.support.https import https_site

FAR_CORNER = '<row r="1048576"><c r="Z1048576"><v>1</v></c></row>'
ANSWERS = {
    "/backup": (200, {}, zipped({"House [1].csv": samples.TODOIST})),
    "/project": (200, {}, samples.TODOIST.encode("utf-16")),
    "/expired": (403, {}, b"title\nAccess denied\n"),
    "/moved": (302, {"Location": "/backup"}, b""),
    "/huge": (200, {}, b"a" * (limits.IMPORT_BYTES + 1)),
    "/stray-cell": (200, {}, xlsx({"Sheet1": [["Task"], ["a"]]}, more_rows=FAR_CORNER)),
}


@pytest.fixture(scope="module")
def site():
    with https_site(lambda received: ANSWERS[received.path], host="files.test") as site:
        yield site


def attached(url, **more):
    return {"download_url": url, "file_id": "file_1"} | more


def test_the_tool_says_which_argument_is_a_file(new_user):
    tool = next(each for each in new_user().rpc("tools/list")["tools"] if each["name"] == "import_todos")
    assert tool["_meta"]["openai/fileParams"] == ["file"]
    schema = tool["inputSchema"]["properties"]["file"]
    assert list(schema["properties"]) == ["download_url", "file_id", "mime_type", "file_name"]
    assert schema["required"] == ["download_url", "file_id"]


@pytest.mark.parametrize(("path", "more"), [("/backup", {}), ("/project", {"file_name": "House.csv", "mime_type": ""})])
def test_an_attached_file_is_fetched_without_credentials_and_imported(new_user, site, path, more):
    reply = new_user().call("import_todos", file=attached(site.url + path, **more))
    assert [task["list"] for task in reply.tasks] == ["House"] * 4
    assert not {"authorization", "cookie"} & {name.lower() for name in site.requests[-1].headers}


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/expired", "answered 403"),
        ("/moved", "answered 302"),
        ("/huge", "longer than"),
        ("/stray-cell", "too much memory"),
    ],
)
def test_a_file_that_cannot_be_had_or_read_imports_nothing(new_user, site, path, cause):
    user = new_user()
    assert cause in user.refused("import_todos", file=attached(site.url + path))
    assert user.call("list_todos").tasks == []


def test_one_user_has_only_a_few_files_on_their_way_at_once(new_user):
    user, other, arrived, go_on = new_user(), new_user(), Barrier(5), Event()

    def slowly(received):
        if received.path == "/slow":
            arrived.wait(30)
            go_on.wait(30)
        return 200, {}, b"- [ ] a"

    with https_site(slowly, host="files.test") as site, ThreadPoolExecutor(4) as threads:
        calls = [threads.submit(user.call, "import_todos", file=attached(site.url + "/slow")) for _ in range(4)]
        arrived.wait(30)
        assert "Try again" in user.refused("import_todos", file=attached(site.url))
        assert other.call("import_todos", file=attached(site.url)).data["total"] == 1
        go_on.set()
        assert sum(call.result().data["total"] for call in calls) == 1


def test_only_https_is_fetched(new_user, site):
    connections = site.connections
    assert "could not be fetched" in new_user().refused(
        "import_todos", file=attached(site.url.replace("https", "http"))
    )
    assert site.connections == connections


def test_it_takes_text_or_a_file(new_user, site):
    user = new_user()
    assert "either" in user.refused("import_todos")
    assert "either" in user.refused("import_todos", text="- [ ] a", file=attached(site.url + "/backup"))
