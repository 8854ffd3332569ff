"""Behind an edge that shows its own page in place of a 503."""

import httpx
import pytest
import yaml

from duebook.doctor import server_checks
from duebook.doctor.findings import Deployment, DoctorSettings, Fault
from tests.oauth.conftest import running_replica
from tests.support import REPOSITORY, free_port
from tests.support.auth_api import new_address
from tests.support.oauth_client import OAuthClient, oauth_error
from tests.support.proxies import digitalocean_edge, reverse_proxy
from tests.support.user import User
from tests.web.mocks import serving
from tests.web.visitor import Visitor, text_of

SPEC = yaml.safe_load((REPOSITORY / "deploy/digitalocean.yaml").read_text())


def broken_auth(request):
    if request.path == "/settings":
        return 200, {"external": {"email": True}, "disable_signup": False}, {}
    return 500 if "/otp" in request.path else 503, {"msg": "Error sending confirmation email"}, {}


def test_the_spec_turns_off_caching_and_rewriting():
    assert SPEC["disable_edge_cache"] is SPEC["disable_email_obfuscation"] is True


def test_with_the_specs_setting_people_and_clients_can_read_what_went_wrong(stack):
    (setting,) = (each["value"] for each in SPEC["services"][0]["envs"] if each["key"] == "DUEBOOK_PROXY_REPLACES_503")
    with (
        serving(broken_auth) as auth,
        running_replica(stack, supabase_auth_url=auth, duebook_proxy_replaces_503=setting == "true") as replica,
        reverse_proxy(replica.url, digitalocean_edge) as replica.url,
        Visitor(replica) as visitor,
    ):
        assert "No email was sent" in text_of(visitor.submit("/sign-up", email=new_address()))
        registration = OAuthClient(replica).try_to_register(client_name=new_address())
        assert oauth_error(registration) == (429, "temporarily_unavailable") and registration.headers["retry-after"]
        call = User(visitor, "/mcp", stack.token(new_address())).post("tools/list")
        assert call.status_code == 429 and "Try again" in call.json()["error"]["message"]


async def rewriting_edge(request, forward):
    response = await forward()
    if request.url.path == "/support":
        return type(response)('<a href="/cdn-cgi/l/email-protection#0a">[email protected]</a>')
    return response


@pytest.mark.parametrize(("edge", "fault"), [(digitalocean_edge, "replaces a 503"), (rewriting_edge, "rewrites email")])
def test_the_doctor_notices_such_an_edge(stack, edge, fault):
    port = free_port()
    with (
        running_replica(stack, public_url=f"http://127.0.0.1:{port}") as replica,
        reverse_proxy(replica.url, edge, port),
        httpx.Client() as http,
    ):
        deployment = Deployment(DoctorSettings(_env_file=None, **replica.settings.model_dump()), http)
        (found,) = (each.text for each in server_checks.check(deployment) if isinstance(each, Fault))
    assert fault in found
