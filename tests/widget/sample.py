"""A believable week, for pictures and for checks of how things look."""

from duebook.directory.samples import SAMPLE_TODOS


def add_week(user):
    user.call("add_todos", todos=SAMPLE_TODOS)
    user.call("complete_todo", title="Passport and tickets")
