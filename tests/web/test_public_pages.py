"""The pages that anyone can read."""

import re

import pytest

from duebook.mcp_server.catalogue import TOOLS
from tests.web.visitor import Visitor, text_of


@pytest.fixture
def reader(stack):
    with Visitor(stack) as visitor:
        yield visitor


def field_names(schema):
    for name, field in schema.get("items", schema).get("properties", {}).items():
        yield name
        yield from field_names(field)


def test_the_privacy_policy_covers_every_field_that_a_tool_returns(reader):
    page = reader.get("/privacy").text
    covered = " ".join(re.findall(r'data-fields="([^"]+)"', page)).split()
    covered += re.search(r"Its fields are named: ([^.]+)", page)[1].split(", ")
    returned = {name for tool in TOOLS.values() for name in field_names(tool.output)}
    assert "title" in returned and returned - set(covered) == set()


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
