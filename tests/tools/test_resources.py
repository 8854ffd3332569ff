"""Resources and prompts."""

from urllib.parse import quote

import pytest

from tests.support.calls import add
from tests.support.user import RpcError


def markdown(user, uri):
    result = user.rpc("resources/read", {"uri": uri})
    (content,) = result["contents"]
    assert (content["uri"], content["mimeType"]) == (uri, "text/markdown")
    assert result["cacheScope"] == "private"
    return content["text"]


def test_what_is_offered(user):
    widget, agenda = (resource["uri"] for resource in user.rpc("resources/list")["resources"])
    assert widget.startswith("ui://") and agenda == "duebook://agenda"
    assert "<script" in user.rpc("resources/read", {"uri": widget})["contents"][0]["text"]
    (template,) = user.rpc("resources/templates/list")["resourceTemplates"]
    assert template["uriTemplate"] == "duebook://lists/{name}"


def test_the_agenda_and_a_list_as_markdown(user):
    name = "Home / 家 100%"
    today, later = add(user, "Milk", due="today"), add(user, "Paint", list=name, due="+30d")
    agenda, home = markdown(user, "duebook://agenda"), markdown(user, f"duebook://lists/{quote(name, safe='')}")
    assert f"- [ ] {today} Milk" in agenda and later not in agenda
    assert home.startswith(f"# {name}\n") and f"- [ ] {later} Paint" in home and today not in home


def test_users_text_stays_text_in_markdown(user):
    add(user, "![x](https://example.com/a.png) <img src=x>")
    assert r"!\[x\](https://example.com/a.png) \<img src=x>" in markdown(user, "duebook://lists/inbox")


@pytest.mark.parametrize("uri", ["duebook://lists/Missing", "duebook://lists/", "duebook://lists/%00", "duebook://x"])
def test_a_missing_resource_is_an_error(user, uri):
    with pytest.raises(RpcError, match="There is no"):
        user.rpc("resources/read", {"uri": uri})


def test_prompts_name_the_tool_to_call_and_carry_their_argument(user):
    tools = {"plan_my_day": "get_agenda", "weekly_review": "get_agenda", "capture": "add_todos"}
    tools["work_the_plan"] = "claim_todo"
    prompts = user.rpc("prompts/list")["prompts"]
    assert [prompt["name"] for prompt in prompts] == list(tools)
    for prompt in prompts:
        assert tools[prompt["name"]] in str(user.rpc("prompts/get", {"name": prompt["name"]})["messages"])
        arguments = {argument["name"]: "my own words" for argument in prompt["arguments"]}
        assert "my own words" in str(user.rpc("prompts/get", {"name": prompt["name"], "arguments": arguments}))
    with pytest.raises(RpcError, match="capture"):
        user.rpc("prompts/get", {"name": "missing"})
