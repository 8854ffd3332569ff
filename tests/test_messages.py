"""Every error and warning can be put in words for every reader."""

import ast
import re
from string import Formatter

import pytest

from duebook.domain.messages import Message, catalogue, in_english, templates
from duebook.domain.todo import Todo
from duebook.mcp_server.catalogue import TOOLS
from tests.support import REPOSITORY
from tests.support.calls import add, attempt, edit

PACKAGE = REPOSITORY / "server/duebook"
SOURCES = {path: ast.parse(path.read_text()) for path in PACKAGE.rglob("*.py")}
TOOL_NAME = re.compile(rf"\b({'|'.join(name for name in TOOLS if '_' in name)})\b")


def branches(node):
    if isinstance(node, ast.IfExp):
        return branches(node.body) + branches(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) else []


def uses():
    """Each code in the source, with the parameters that it is given."""
    for path, tree in SOURCES.items():
        for call in (
            node
            for node in ast.walk(tree)
            if isinstance(node, ast.Call) and node.args and path.parent.name != "reminders"
        ):
            if re.search(
                r"^Message$|^(Refused|Bad\w+|Unavailable)\.of$|draft\.warn$|self\.saying$", ast.unparse(call.func)
            ):
                for code in branches(call.args[0]):
                    yield f"{path.name}:{call.lineno}", code, {keyword.arg for keyword in call.keywords}


def placeholders(template):
    return {name.partition(".")[0] for _, name, _, _ in Formatter().parse(template) if name}


def test_every_code_has_a_wording_whose_parameters_it_is_given():
    for place, code, given in uses():
        assert code in templates("model"), f"{place}: {code} is in no catalogue"
        for reader in ("model", "en", "zh"):
            assert None in given or placeholders(templates(reader).get(code, "")) <= given, f"{place}: {code}, {reader}"


def test_all_that_the_app_may_show_has_both_languages():
    for group, chinese in catalogue("zh").items():
        assert chinese.keys() == catalogue("en")[group].keys()
    assert catalogue("en").keys() - catalogue("zh").keys() == {"confirmations"}
    assert catalogue("model")["variants"].keys() <= templates("en").keys()


def test_no_wording_is_unused():
    literals = {node.value for tree in SOURCES.values() for node in ast.walk(tree) if isinstance(node, ast.Constant)}
    sql = "".join(path.read_text() for path in (REPOSITORY / "schema").rglob("*.sql"))
    raised_in_sql, made_of_parts = set(re.findall(r"raise '(\w+)'", sql)), {"too_many_items"}
    assert templates("model").keys() - literals - raised_in_sql - made_of_parts == set()


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_person_is_told_of_no_tool_or_argument(language):
    for code, text in templates(language).items():
        assert not TOOL_NAME.search(text) and "`" not in text.replace("`duebook dev`", ""), code


def test_the_domain_and_the_services_name_no_tool():
    for path, tree in SOURCES.items():
        if path.relative_to(PACKAGE).parts[0] in ("domain", "services") and path.name != "fields.py":
            docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
            texts = (node for node in ast.walk(tree) if isinstance(node, ast.Constant) and node not in docstrings)
            assert [each.value for each in texts if TOOL_NAME.search(str(each.value))] == [], path.name


def test_users_text_cannot_leave_its_quotes_or_act_as_a_template():
    warning = Message("series_ended", todo=Todo("abcdefghij", "list", 'a" {todo.id}\n'))
    assert in_english([warning]) == [r'That was the last time for "a\" {todo.id}\n".']


def test_the_app_gets_warnings_and_errors_in_each_language(new_user):
    user = new_user(timezone="UTC")
    tax = add(user, "Tax", deadline="2027-01-05")
    late = user.call("update_todos", changes=[{"id": tax, "due": "2027-01-09"}], app=True)
    text = {"en": '"Tax" is now due after its deadline, 2027-01-05.', "zh": '"Tax" 的日期晚于其截止日期 2027-01-05。'}
    assert late.meta["duebook"]["warnings"] == [{"code": "due_after_deadline", "text": text}]
    assert late.data["note"] == f'"Tax" ({tax}) is now due after its deadline, 2027-01-05.'

    edit(user, tax, status="trashed")
    error = attempt(user, "complete_todo", id=tax, app=True)["_meta"]["duebook"]["error"]
    assert (error["code"], error["text"]["en"]) == ("in_trash", '"Tax" is in the trash. Restore it first.')
