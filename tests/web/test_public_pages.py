"""The pages that anyone can read."""

import re

import pytest

from duebook.mcp_server.app_data import APP_TASK
from duebook.mcp_server.catalogue import TOOLS
from harness.tour import tour
from tests.web.visitor import Visitor, text_of

# Their keys are ids, or the arguments that the caller sent.
KEYED_BY_DATA = {"former_members", "deleted_lists", "later", "where", "arguments"}


@pytest.fixture
def reader(stack):
    with Visitor(stack) as visitor:
        yield visitor


def field_names(schema):
    for name, field in schema.get("items", schema).get("properties", {}).items():
        yield name
        yield from field_names(field)


def keys_in(value):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield key
            if key not in KEYED_BY_DATA:
                yield from keys_in(inner)
    elif isinstance(value, list):
        for inner in value:
            yield from keys_in(inner)


def fields_in_real_replies(new_user):
    """No output schema declares what the card gets in `_meta`, or forbids a field that it leaves out."""
    replies, owner, guest = [], new_user(), new_user()

    def caller(user):
        def call(_step, tool, arguments):
            replies.append(reply := user.call(tool, **arguments))
            replies.append(user.call("sync_todos", app=True, calendar_from="today"))
            return reply.data

        return call

    tour(caller(owner), caller(guest), 1, "Garden")
    return set(keys_in([[reply.data, reply.meta.get("duebook")] for reply in replies]))


def test_the_privacy_policy_covers_every_field_that_a_tool_returns(reader, new_user):
    page = reader.get("/privacy").text
    covered = " ".join(re.findall(r'data-fields="([^"]+)"', page)).split()
    covered += re.search(r"Its fields are named: ([^.]+)", page)[1].split(", ")
    returned = {name for tool in TOOLS.values() for name in field_names(tool.output)}
    returned |= {*field_names(APP_TASK), *fields_in_real_replies(new_user)}
    assert {"title", "day_order"} <= returned
    assert " ".join(sorted(returned - set(covered))) == ""


def test_the_front_page_gives_the_address_and_no_link_is_dead(stack, reader):
    pages = {path: reader.get(path).text for path in ("/", "/privacy", "/terms", "/support", "/sign-in", "/sign-up")}
    assert f'value="{stack.url}/mcp"' in pages["/"]
    for link in set(re.findall(r'(?:href|src)="(/[^"#]*)', "".join(pages.values()))):
        assert reader.get(link, follow_redirects=True).status_code == 200, link


def test_the_operators_settings_fill_the_pages_and_the_domain_challenge(run_stack, reader):
    assert reader.get("/.well-known/openai-apps-challenge").status_code == 404
    operator = {"duebook_operator": "Lists & Co", "duebook_support_email": "help@example.com"}
    with run_stack(**operator, duebook_openai_challenge="proof-123") as stack, Visitor(stack) as visitor:
        assert visitor.get("/.well-known/openai-apps-challenge").text == "proof-123"
        for path in ("/privacy", "/terms", "/support"):
            assert all(value in text_of(visitor.get(path)) for value in operator.values()), path
