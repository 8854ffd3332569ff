"""/api: its replies, its refusals and its description."""

import httpx
import pytest

from duebook.domain.limits import REQUEST_BYTES


@pytest.fixture(scope="module")
def script(stack, new_user):
    return stack.personal_token(new_user(timezone="UTC"))


def post(stack, holder, tool, body):
    return httpx.post(f"{stack.url}/api/{tool}", content=body, headers={"Authorization": f"Bearer {holder.token}"})


def test_a_reply_is_the_tools_structured_one(stack, script):
    added = script.api("add_todo", title="Café", due="tomorrow", list=None)
    assert added.status_code == 200 and added.json()["tasks"][0]["title"] == "Café" and added.json()["change"]
    assert post(stack, script, "list_todos", b"").json() == script.call("list_todos").data


@pytest.mark.parametrize(
    ("tool", "body", "status", "code", "words"),
    [
        ("add_todo", b"{", 400, "bad_request", "JSON object"),
        ("add_todo", b"[]", 400, "bad_request", "JSON object"),
        ("add_todo", b'{"title": "A", "minutes": "5"}', 400, "bad_request", "`minutes` must have the type"),
        ("add_todo", b'{"titel": "A"}', 422, "refused", "did you mean `title`"),
        ("add_todo", b'{"title": "A", "app": true}', 422, "refused", "Unknown argument"),
        ("add_todo", b'{"title": "A", "due": "soon"}', 422, "bad_date", "`due`"),
        ("list_todos", b'{"list": "Nowhere"}', 422, "no_such_list", "Nowhere"),
        ("update_settings", b"{}", 403, "token_not_allowed", "account page"),
        ("add_task", b"{}", 404, "unknown_tool", "openapi.json"),
    ],
)
def test_a_refusal_has_a_status_a_code_and_a_message(stack, script, tool, body, status, code, words):
    response = post(stack, script, tool, body)
    assert (response.status_code, response.json()["code"]) == (status, code) and words in response.json()["message"]


def test_a_body_is_bounded_and_only_a_post_calls(stack, script):
    assert post(stack, script, "add_todo", b" " * (REQUEST_BYTES + 1)).status_code == 413
    response = httpx.get(f"{stack.url}/api/list_todos")
    assert (response.status_code, response.headers["allow"], response.json()["code"]) == (
        405,
        "POST",
        "method_not_allowed",
    )


def test_a_revoked_token_gets_401_whatever_it_sends(stack, new_user):
    script = stack.personal_token(user := new_user(), read_only=True)
    assert script.api("add_todo", title="A").status_code == 403
    user.sql("delete from duebook.personal_tokens")
    for response in (script.api("list_todos"), script.api("add_todo", title="A"), script.api("list_todos", wrong=1)):
        assert (response.status_code, response.headers["www-authenticate"]) == (401, "Bearer")


def test_tokens_and_assistants_share_one_rate_limit(run_stack):
    with run_stack(duebook_rate_limit="3/hour") as stack:
        script = stack.personal_token(user := stack.new_user())
        user.call("list_todos")
        script.call("list_todos")
        assert script.api("list_todos").status_code == 200
        refused = script.api("list_todos")
        assert (refused.status_code, refused.json()["code"]) == (429, "rate_limited") and refused.headers["retry-after"]
        assert user.post("tools/list").status_code == 429
