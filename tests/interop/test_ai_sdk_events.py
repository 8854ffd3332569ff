"""An agent made of `@ai-sdk/mcp` wakes for a person's todo, which both Python and that SDK verify."""

import json
import subprocess
from datetime import UTC, datetime
from pathlib import Path

from duebook.web.pages.web_app import PROTOCOL
from tests.events.receiver import webhook_receiver
from tests.reminders.conftest import _ringing, ringing  # noqa: F401
from tests.support.auth_api import session_of
from tests.support.oauth_client import OAuthClient
from tests.web.visitor import text_of


def test_it_subscribes_answers_without_a_loop_and_is_cut_off_by_disconnect(ringing, node_env):  # noqa: F811
    ringing.clock.set(datetime.now(UTC))  # the SDK compares a subscription's expiry with its own clock
    ann = ringing.user("Ann")
    ann.call("save_list", list="Research")
    browser = ringing.browser(ann)
    tokens = OAuthClient(ringing.stack).register().connect(browser)

    def add_in_the_app(title):
        call = {"name": "add_todo", "arguments": {"title": title, "list": "Research", "app": True}}
        headers = {"X-CSRF-Token": browser.csrf_token, "X-App-Protocol": str(PROTOCOL)}
        assert not browser.post("/app/call", json=call, headers=headers).raise_for_status().json().get("isError")
        ringing.settle()

    with webhook_receiver() as receiver:
        hook = receiver.hook()
        command = ["node", Path(__file__).with_name("subscribing_agent.mjs"), ringing.stack.settings.mcp_url]
        command += [tokens["access_token"], hook.url, hook.secret]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, env=node_env, **pipes) as agent:
            assert agent.stdout.readline() == "subscribed\n"
            add_in_the_app("Heat pumps")
            (attempt,) = hook.attempts
            todo = attempt.event["data"]["tasks"][0]["id"]
            assert (attempt.event["name"], attempt.event["data"]["tasks"][0]["by"]) == ("todo.added", "Ann")

            received = attempt.received
            request = {"url": receiver.url + received.path, "headers": dict(received.headers)}
            print(json.dumps(request | {"body": received.body.decode()}), file=agent.stdin, flush=True)
            assert agent.stdout.readline() == "204\n"
            (comment,) = ann.call("list_todos", ids=[todo]).tasks[0]["comments"]
            assert comment["text"] == "Looked into Heat pumps"
            ringing.settle()
            assert len(hook.attempts) == 1

            ann.call("update_todos", changes=[{"id": todo, "comment": "Thanks"}])
            ringing.settle()
            assert [event["name"] for event in hook.take()] == ["todo.added", "todo.commented"]

            assert "Test client When a todo is added in Research" in text_of(browser.get("/account"))
            browser.submit("/account/disconnect", id=str(session_of(tokens)))
            add_in_the_app("Solar panels")
            assert hook.attempts == [] and "hooks.test" not in browser.get("/account").text
        assert agent.returncode == 0
