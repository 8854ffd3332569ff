"""What a role allows. Row-level security would refuse the same, but without saying why."""

from duebook.domain.errors import Refused
from duebook.domain.todo import TodoList


def require_writer(todo_list: TodoList) -> None:
    if todo_list.role == "viewer":
        raise Refused.of("view_only", list=todo_list)


def require_owner(todo_list: TodoList) -> None:
    if todo_list.inbox:
        raise Refused.of("inbox_is_fixed")
    if todo_list.role != "owner":
        raise Refused.of("owner_only", list=todo_list)
