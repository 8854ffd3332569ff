"""A field that is forgotten in one of its places fails here. docs/changing/add-a-field.md has the recipe."""

import pytest

from duebook.db.columns import column_lists
from duebook.domain.fields import FIELD_OF_COLUMN, GIVEN_COLUMNS, PLAIN_FIELDS, UNRECORDED_COLUMNS
from duebook.domain.todo import Todo
from scripts import widget_types
from tests.support.calls import add, complete, edit, get, undo

SAMPLES = {"minutes": (5, 7), "priority": ("high", "low"), "name": ("Oslo", "Rome"), "title": ("One", "Two")}
KEPT_BY_THE_DATABASE = {"open_until", "revision", "changed_at", "bytes", "charged_to", "trashed_position"}


def test_every_stored_field_has_a_row_in_the_table():
    assert set(Todo.__struct_fields__) == {*FIELD_OF_COLUMN, *UNRECORDED_COLUMNS, *GIVEN_COLUMNS}


def test_every_stored_field_has_a_column_and_every_column_a_field(new_user):
    columns = new_user().sql(
        "select attname::text from pg_attribute"
        " where attrelid = 'duebook.todos'::regclass and attnum > 0 and not attisdropped"
    )
    assert {name for (name,) in columns} - KEPT_BY_THE_DATABASE == {*GIVEN_COLUMNS, *column_lists()["written_columns"]}


def test_the_apps_types_are_current():
    assert widget_types.FILE.read_text(encoding="utf-8") == widget_types.render(), (
        "Run: uv run python scripts/widget_types.py"
    )


@pytest.mark.parametrize("field", PLAIN_FIELDS, ids=lambda field: field.name)
def test_a_plain_field_is_saved_shown_repeated_copied_cleared_and_undone(new_user, field):
    user, name, (first, second) = new_user(timezone="UTC"), field.name, SAMPLES[field.takes]
    todo = add(user, "Plain", repeat="FREQ=DAILY", **{name: first})
    assert get(user, todo)[name] == first and field.wording.format(first) in user.call("list_todos").text
    changed = edit(user, todo, **{name: second})
    assert get(user, todo)[name] == second and undo(user, changed).tasks[0][name] == first
    assert complete(user, todo)[name] == get(user, add(user, "Copy", copy_of=todo))[name] == first
    edit(user, todo, clear=[name])
    assert name not in get(user, todo)
