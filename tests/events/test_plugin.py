"""What the Claude Code plugin runs, and what its skill tells an agent to run."""

import json
import re
import shlex

from duebook import __version__
from tests.support import REPOSITORY

PLUGIN = REPOSITORY / "server/duebook/plugin"


def test_it_has_the_packages_version():
    assert json.loads((PLUGIN / ".claude-plugin/plugin.json").read_text())["version"] == __version__


def test_the_skills_commands_save_a_plan_and_ask_a_person_and_the_hook_shows_it(stack, new_user, cli):
    person = new_user("UTC", "Ann")
    person.call("save_list", list="Shop", notes="Prices are in cents")
    token = stack.personal_token(person, "Agent", only_list="Shop").token
    names = {"LABEL": "api-7f3k"}

    def run(command):
        _, *arguments = shlex.split(re.sub("|".join(names), lambda found: names[found[0]], command))
        return cli.run(*arguments, DUEBOOK_URL=stack.url, DUEBOOK_TOKEN=token, DUEBOOK_LIST="Shop").stdout

    def id_from(command):
        return json.loads(run(f"{command} --json"))["tasks"][0]["id"]

    skill = (PLUGIN / "skills/work-the-plan/SKILL.md").read_text()
    save_plan, ask, comment_and_block, release = re.findall(r"^ *(duebook .*)", skill, re.MULTILINE)
    run(save_plan)
    names["TASK"] = id_from("duebook claim --agent LABEL")
    names["QUESTION"] = id_from(ask)
    run(comment_and_block)
    run(release)
    assert [todo["title"] for todo in person.call("list_todos", ready=True).tasks] == ["Which payment provider?"]
    person.call("complete_todo", id=names["QUESTION"], comment="Stripe")

    (start,) = json.loads((PLUGIN / "hooks/hooks.json").read_text())["hooks"]["SessionStart"]
    assert {"startup", "compact"} <= set(start["matcher"].split("|"))
    briefing = run(start["hooks"][0]["command"])
    assert "Prices are in cents" in briefing and f"{names['TASK']} Schema" in briefing
