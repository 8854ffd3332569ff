"""The table itself keeps a subtask in its parent's list."""

import pytest
from psycopg.errors import CheckViolation

from tests.support.calls import add, edit, get

MOVE = "update duebook.todos set list_id = (select id from duebook.lists where name = 'Work') where id = any (%s)"


@pytest.fixture
def family(new_user):
    user = new_user("UTC")
    parent = add(user, "Parent")
    return user, parent, add(user, "Subtask", parent=parent), add(user, "Elsewhere", list="Work")


def test_sql_cannot_part_a_subtask_from_its_parents_list(family):
    user, parent, subtask, elsewhere = family
    for statement, parameters in [
        (MOVE, [[parent]]),
        (MOVE, [[subtask]]),
        ("update duebook.todos set parent_id = %s where id = %s", [parent, elsewhere]),
    ]:
        with pytest.raises(CheckViolation):
            user.sql(statement, parameters)
    assert user.sql(MOVE, [[parent, subtask]]) == 2


def test_a_tool_moves_a_parent_with_its_subtasks(family):
    user, parent, subtask, _ = family
    edit(user, parent, list="Work")
    assert get(user, subtask)["list"] == "Work"


def test_a_subtask_that_is_left_in_the_trash_loses_its_parent(family):
    user, parent, subtask, _ = family
    user.call("delete_todos", ids=[subtask])
    user.sql(MOVE, [[parent]])
    assert user.sql("select parent_id from duebook.todos where id = %s", [subtask]) == [(None,)]
