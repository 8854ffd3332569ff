"""What a role allows. Row-level security would refuse the same, but without saying why."""

from duebook.domain.errors import Refused
from duebook.domain.text import quoted
from duebook.domain.todo import TodoList


def require_writer(todo_list: TodoList) -> None:
    if todo_list.role == "viewer":
        raise Refused(f"You can only view {quoted(todo_list.name)}. Its owner can make you an editor.", "view_only")


def require_owner(todo_list: TodoList) -> None:
    if todo_list.inbox:
        raise Refused("The Inbox cannot be renamed, archived, deleted or shared. Use another list.", "owner_only")
    if todo_list.role != "owner":
        raise Refused(f"Only the owner of {quoted(todo_list.name)} can do that.", "owner_only")
