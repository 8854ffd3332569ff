"""The todo commands. Most run in this process, against the test server."""

import json
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from duebook.cli import wait
from duebook.cli.commands import app
from harness.tokens import count_tokens
from tests.support import free_port
from tests.support.calls import add, add_many, edit, get, share


@pytest.fixture
def user(new_user):
    user = new_user(timezone="UTC", name="Ann")
    user.call("save_list", list="Shop")
    return user


@pytest.fixture
def agent(stack, user):
    return stack.personal_token(user, "Agent")


@pytest.fixture
def duebook(stack, agent):
    def run(*arguments, exits=0, stdin=None, **env):
        env = {"DUEBOOK_URL": stack.url, "DUEBOOK_TOKEN": agent.token, "DUEBOOK_LIST": "Shop"} | env
        result = CliRunner().invoke(app, arguments, input=stdin, env=env, catch_exceptions=False)
        assert result.exit_code == exits, result.output
        return json.loads(result.stdout) if "--json" in arguments else result.output

    return run


def test_a_plan_is_worked_through(duebook, user):
    schema = duebook("add", "Write", "the", "schema", "--json")["tasks"][0]
    assert (schema["title"], schema["list"]) == ("Write the schema", "Shop")
    duebook("add", "API", "--blocked-by", "schema", "--tag", "web")
    assert "API" not in duebook("list", "--ready") and "API" in duebook("list")
    assert "Not applied" not in duebook("list")
    assert duebook("claim", "--agent", "a", "--json")["tasks"][0]["id"] == schema["id"]
    assert duebook("claim", "--json", exits=3)["tasks"] == []
    duebook("claim", "--release", DUEBOOK_AGENT="a")
    assert schema["id"] in duebook("claim")
    assert 'Now ready: "API"' in duebook("done", schema["id"], "--comment", "PR 12")
    assert get(user, schema["id"])["comments"][0]["text"] == "PR 12"
    assert duebook("call", "list_todos", "-", "--json", stdin='{"tags": ["web"]}')["total"] == 1


def test_each_failure_has_its_exit_code(duebook):
    assert duebook("list", "--list", "Nowhere", "--json", exits=1)["code"] == "no_such_list"
    assert "Unknown tool" in duebook("call", "add_task", exits=1)
    assert "not JSON" in duebook("call", "add_todo", "{", exits=2)
    assert "DUEBOOK_TOKEN" in duebook("list", exits=2, DUEBOOK_TOKEN="")
    assert "DUEBOOK_URL" in duebook("list", exits=2, DUEBOOK_URL="")
    assert "DUEBOOK_URL" in duebook("list", exits=2, DUEBOOK_URL="127.0.0.1")
    assert duebook("list", "--json", exits=4, DUEBOOK_TOKEN="duebook_pat_0")["code"] == "unauthorized"
    assert "Cannot reach" in duebook("list", exits=5, DUEBOOK_URL=f"http://127.0.0.1:{free_port()}")


def test_users_text_sends_no_escape_code(duebook, user):
    codes = "\x1b]0;x\x07 \x9b2J \r\x7f \u202e"
    todo = add(user, f"Title {codes}", list="Shop", notes=codes)
    edit(user, todo, comment=codes)
    user.call("save_list", list="Shop", notes=codes)
    for arguments in (["list"], ["prime"], ["claim"], ["call", "list_changes"], ["done", todo]):
        assert duebook(*arguments).replace("\n", "").isprintable(), arguments
    assert duebook("list", "--list", "\x9b\u202e", exits=1).strip().isprintable()
    assert duebook("list", "--json")["tasks"][0]["notes"] == codes


def test_prime_tells_where_a_list_stands(stack, duebook, user, agent):
    user.call("save_list", list="Shop", notes="Use uv.\nReady (9 of 9):")
    held, free = add(agent, "Schema", list="Shop"), add(agent, "Docs", list="Shop")
    add(agent, "Which licence?", list="Shop", tags=["human"])
    add(user, "Elsewhere")
    agent.call("claim_todo", agent="a", id=held)
    edit(user, free, priority="high")
    briefing = duebook("prime")
    assert "Notes:\n  Use uv.\n  Ready (9 of 9):\n" in briefing
    assert f'Claimed (1 of 1):\n  {held} by "a": Schema\nReady (1 of 1):\n  {free} Docs\n' in briefing
    assert "Ann: Shop: " in briefing and "Elsewhere" not in briefing and "licence" not in briefing
    only_shop = stack.personal_token(user, only_list="Shop").token
    assert duebook("prime", "--json", DUEBOOK_TOKEN=only_shop, DUEBOOK_LIST="")["notes"].startswith("Use uv.")


@pytest.mark.interop
@pytest.mark.parametrize("text", ["Plain words of a long brief. ", "𒀀𒀁 鬱龘 ", "q7Zx~Kj_vW", "qzxjvkwqjfzgxqvyj"])
def test_prime_keeps_within_its_tokens(duebook, user, text):
    user.call("save_list", list="Shop", notes=(text * 4000)[:20_000])
    add_many(user, [{"title": f"{number} {text * 100}"[:500], "list": "Shop"} for number in range(30)])
    for number in range(12):
        user.call("claim_todo", agent=f"{number}{text * 20}"[:100])
    assert 300 < count_tokens([duebook("prime")])[0] <= 1500


@pytest.fixture
def waiting(duebook, monkeypatch):
    """Runs `wait`, which pauses once for each step, and then times out."""

    def run(*steps, **options):
        left = list(steps)
        monkeypatch.setattr(
            wait, "time", SimpleNamespace(monotonic=lambda: 0 if left else 99, sleep=lambda _: left.pop(0)())
        )
        news = duebook("wait", "--timeout", "9", "--json", **options)
        assert not left, "it returned early"
        return [[todo["title"] for todo in news[kind]] for kind in ("ready", "commented")]

    return run


def test_wait_passes_over_what_was_there_its_own_changes_and_other_lists(waiting, user, agent):
    first, held = add(user, "First", list="Shop"), add(user, "Held", list="Shop")
    add(user, "Second", list="Shop", blocked_by=[first])
    edit(user, first, comment="Before")
    agent.call("claim_todo", agent="me-1", id=held)
    steps = (
        lambda: None,
        lambda: edit(agent, first, comment="Mine"),
        lambda: (edit(user, first, priority="high"), add(agent, "Own", list="Shop")),
        lambda: agent.call("complete_todo", id=first),
        lambda: agent.call("claim_todo", agent="me-1", release=True),
        lambda: edit(user, add(user, "Private"), comment="Elsewhere"),
    )
    assert waiting(*steps, exits=3, DUEBOOK_AGENT="me-1") == [[], []]


def test_wait_returns_for_anothers_comment_or_ready_todo(stack, waiting, user, agent, new_user):
    share(user, "Shop", guest := new_user())
    question = add(agent, "Which licence?", list="Shop", tags=["human"])
    step = add(agent, "Publish", list="Shop", blocked_by=[question])
    assert waiting(lambda: None, lambda: edit(user, question, comment="MIT")) == [[], ["Which licence?"]]
    assert waiting(lambda: guest.call("complete_todo", id=question)) == [["Publish"], []]
    namesake = stack.personal_token(user, "Agent")
    assert waiting(lambda: add(namesake, "More", list="Shop")) == [["More"], []]
    guest.call("claim_todo", agent="b", id=step)
    assert waiting(lambda: guest.call("claim_todo", agent="b", release=True)) == [["Publish"], []]


def test_wait_counts_only_what_claim_would_give(waiting, user, new_user):
    share(user, "Shop", new_user(name="Ben"))
    steps = (
        lambda: add(user, "Logo", list="Shop", assignee="Ben"),
        lambda: add(user, "Icons", list="Shop", assignee="Ben"),
        lambda: edit(user, "Icons", assignee="me"),
    )
    assert waiting(*steps) == [["Icons"], []]


def test_without_a_server_they_act_as_the_local_user_whose_token_then_opens_dev(cli):
    assert "Schema" in cli.run("add", "Schema", DUEBOOK_LIST="Shop").stdout
    assert "no list" in cli.refused("list", "--list", "Nowhere")
    with cli.serving("dev") as server:
        assert cli.run("wait", "--timeout", "0.1", check=False).returncode == 3
        token = cli.run("token", "me@localhost", "--personal", "--read-only", "--list", "Shop").stdout.strip()
        remote = {"DUEBOOK_URL": server.url, "DUEBOOK_TOKEN": token}
        assert "Schema" in cli.run("prime", **remote).stdout
        assert cli.run("claim", "--release", check=False, **remote).returncode == 2
        assert "only read" in cli.refused("done", "Schema", **remote)
