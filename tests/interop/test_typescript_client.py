"""The official TypeScript client does the whole of OAuth by itself."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.oauth.conftest import member, member_at_replica, new_visitor, publish, replica  # noqa: F401
from tests.support.auth_api import REDIRECT_URI, session_of


@pytest.mark.parametrize("way", ["registration", "document"])
def test_it_connects_refreshes_and_asks_again_after_disconnect(any_stack, node_env, member_at_replica, publish, way):  # noqa: F811
    site, person = publish(client_name="TypeScript client", redirect_uris=[REDIRECT_URI]), member_at_replica
    command = ["node", Path(__file__).with_name("oauth_client.mjs"), any_stack.settings.mcp_url]
    command += [site.client_id] if way == "document" else []
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=node_env, **pipes) as client:

        def tell(line):
            print(line, file=client.stdin, flush=True)
            return json.loads(client.stdout.readline())

        def allow(said):
            assert "openid" not in said["open"]
            return tell(
                person.submit(person.get(said["open"]).headers["location"], action="approve").headers["location"]
            )

        first = allow(tell("First"))
        assert first["added"] == "First" and (first["client_id"] == site.client_id) == (way == "document")
        second = tell("Second")
        assert second["added"] == "Second" and second["refresh_token"] != first["refresh_token"]
        person.submit("/account/disconnect", id=str(session_of(second)))
        assert allow(tell("Third"))["added"] == "Third"
    assert client.returncode == 0
