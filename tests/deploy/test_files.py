"""The files that an operator starts from stay true to the code."""

import json
import re

import pytest
import trustme
import yaml

from duebook.doctor.findings import DoctorSettings
from tests.support import REPOSITORY
from tests.support.real_auth import COMPOSE

EXAMPLE = (REPOSITORY / ".env.example").read_text()
SETTINGS = {name.upper(): field for name, field in DoctorSettings.model_fields.items()}


def test_the_example_explains_every_setting_and_no_other():
    source = "".join(path.read_text() for path in (REPOSITORY / "server").rglob("*.py"))
    read_directly = set(re.findall(r'"(DUEBOOK_[A-Z0-9_]+)"', source))
    explained = set(re.findall(r"^# .* .*\n(?:# )?([A-Z0-9_]+)=", EXAMPLE, re.MULTILINE))
    assert explained == SETTINGS.keys() | read_directly


def test_the_example_shows_the_real_defaults():
    shown = dict(re.findall(r"^# ([A-Z0-9_]+)=(.+)", EXAMPLE, re.MULTILINE))
    defaults = {
        name: field.get_default(call_default_factory=True)
        for name, field in SETTINGS.items()
        if not field.is_required()
    }
    assert shown == {name: str(default) for name, default in defaults.items() if default}


def test_the_example_is_valid_as_it_stands():
    assert DoctorSettings.load(_env_file=REPOSITORY / ".env.example").mcp_url == "https://todo.example.com/mcp"


def test_compose_publishes_on_loopback_only_and_never_postgres():
    services = COMPOSE["services"]
    assert {port.split(":")[0] for service in services.values() for port in service.get("ports", [])} == {"127.0.0.1"}
    assert "ports" not in services["db"]
    assert "DUEBOOK_ADMIN_DATABASE_URL" not in services["server"]["environment"]


def test_the_app_spec_gives_the_server_valid_settings_and_no_admin_login():
    spec = yaml.safe_load((REPOSITORY / "deploy/digitalocean.yaml").read_text())
    (server,), (migrate,) = spec["services"], spec["jobs"]
    assert {each["key"] for each in spec["envs"] + server["envs"] + migrate["envs"]} <= SETTINGS.keys()
    values = {each["key"].lower(): each["value"] for each in spec["envs"] + server["envs"] if each["value"]}
    settings = DoctorSettings.load(
        _env_file=None, **values | {"duebook_database_ca": trustme.CA().cert_pem.bytes().decode()}
    )
    assert settings.duebook_admin_database_url is None and settings.duebook_client_ip_header == "do-connecting-ip"
    assert f" PORT={server['http_port']} " in (REPOSITORY / "Dockerfile").read_text()
    assert settings.public_url == f"https://{spec['domains'][0]['domain']}"


def test_the_image_is_built_from_all_that_the_ignore_file_lets_in():
    copied = re.findall(r"^COPY (?!--from)(.+) \S+$", (REPOSITORY / "Dockerfile").read_text(), re.MULTILINE)
    let_in = re.findall(r"^!(.+)", (REPOSITORY / ".dockerignore").read_text(), re.MULTILINE)
    assert sorted(" ".join(copied).split()) == sorted(let_in)
    assert all((REPOSITORY / name).exists() for name in let_in)


def test_the_supabase_project_shares_the_migrations():
    assert (REPOSITORY / "supabase/migrations").resolve() == (REPOSITORY / "migrations").resolve()


@pytest.mark.parametrize("template", [".env.example", "deploy/digitalocean.yaml", "docs/running/deploy.md"])
def test_every_template_verifies_the_databases_certificate(template):
    text = (REPOSITORY / template).read_text()
    assert set(re.findall(r"\?sslmode=([\w-]+)", text)) == {"verify-full"} and "DUEBOOK_DATABASE_CA" in text


def test_compose_the_supabase_project_and_the_guide_use_the_same_emails():
    config = json.loads(re.sub(r"^ *//.*", "", (REPOSITORY / "supabase/config.jsonc").read_text(), flags=re.MULTILINE))
    auth, guide = COMPOSE["services"]["auth"]["environment"], (REPOSITORY / "docs/running/deploy.md").read_text()
    emails = list((REPOSITORY / "server/duebook/web/static/emails").iterdir())
    assert len(emails) == 3 and config["auth"]["site_url"] == auth["GOTRUE_SITE_URL"]
    for email in emails:
        assert REPOSITORY / config["auth"]["email"]["template"][email.stem]["content_path"] == email
        assert auth[f"GOTRUE_MAILER_TEMPLATES_{email.stem.upper()}"].endswith(f"/static/emails/{email.name}")
        assert str(email.relative_to(REPOSITORY)) in guide


def test_the_guide_sets_up_smtp_before_the_templates_which_a_free_project_locks_until_then():
    guide = (REPOSITORY / "docs/running/deploy.md").read_text()
    assert guide.index("Emails > SMTP") < guide.index("Emails > Templates")
    assert guide.index("duebook migrate\n") < guide.index("Auth Hooks")  # the hook's function must exist
