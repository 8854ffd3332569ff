"""The working copy that one change edits. What ends up different is saved, and recorded for undo."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from copy import copy

from duebook.domain import limits
from duebook.domain.errors import Refused
from duebook.domain.text import fold_name, quoted
from duebook.domain.todo import Todo, TodoList, new_id
from duebook.domain.workspace import Workspace


def named(todo: Todo) -> str:
    return f"{quoted(todo.title, 60)} ({todo.id})"


def not_found(todo_id: str) -> Refused:
    return Refused(f"Todo {quoted(todo_id, 20)} was not found. Find its id with list_todos.")


def _alike(one: str, other: str) -> bool:
    """They differ only in their endings."""
    shorter, longer = sorted((fold_name(one), fold_name(other)), key=len)
    return len(longer) - len(shorter) <= 3 and longer.startswith(shorter[:-1] if len(shorter) > 3 else shorter)


class Draft:
    def __init__(self, workspace: Workspace, todos: Iterable[Todo] = ()) -> None:
        self.workspace = workspace
        self.stored_profile = copy(workspace.profile)
        self.stored_lists = {list_id: copy(todo_list) for list_id, todo_list in workspace.lists.items()}
        self.stored_todos = {todo.id: todo for todo in sorted(todos, key=lambda todo: todo.position or 0)}
        self.todos: dict[str, Todo] = {}
        # For the reply: the todos to show first, and sentences about what else happened.
        self.featured: dict[str, None] = {}
        self.remarks: dict[str, None] = {}
        # Lists whose history gets an entry even if nothing in them differs.
        self.noted_lists: list[str] = []
        self._subtasks: defaultdict[str | None, dict[str, Todo]] = defaultdict(dict)
        for todo in self.stored_todos.values():
            self.add(copy(todo))

    def differs(self) -> bool:
        stored = (self.stored_profile, self.stored_lists, self.stored_todos)
        return (self.workspace.profile, self.workspace.lists, self.todos) != stored

    def feature(self, todo: Todo) -> None:
        self.featured[todo.id] = None

    def remark(self, sentence: str) -> None:
        self.remarks[sentence] = None

    def remark_if_archived(self, home: TodoList) -> None:
        if home.archived:
            self.remark(f"{quoted(home.name)} is archived, so its todos show only when it is named.")

    def require(self, todo_id: str) -> Todo:
        if todo := self.todos.get(todo_id):
            return todo
        raise not_found(todo_id)

    def add(self, todo: Todo) -> Todo:
        self.todos[todo.id] = todo
        if todo.parent_id:
            self._subtasks[todo.parent_id][todo.id] = todo
        return todo

    def remove(self, todo: Todo) -> None:
        """For good, not to the trash. Undo brings it back."""
        del self.todos[todo.id]
        self._subtasks[todo.parent_id].pop(todo.id, None)

    def set_parent(self, todo: Todo, parent_id: str | None) -> None:
        self._subtasks[todo.parent_id].pop(todo.id, None)
        todo.parent_id = parent_id
        self.add(todo)

    def parent(self, todo: Todo) -> Todo | None:
        return self.todos.get(todo.parent_id) if todo.parent_id else None

    def subtasks(self, todo: Todo) -> list[Todo]:
        return list(self._subtasks[todo.id].values()) if todo.id in self._subtasks else []

    def descendants(self, todo: Todo) -> Iterator[Todo]:
        for subtask in self.subtasks(todo):
            yield subtask
            yield from self.descendants(subtask)

    def ancestors(self, todo: Todo) -> list[Todo]:
        """Nearest first. Refuses a cycle, and subtasks nested too deep."""
        line: list[Todo] = []
        above = self.parent(todo)
        while above:
            if above is todo:
                raise Refused(f"{named(todo)} cannot be a subtask of itself or of its own subtasks.")
            line.append(above)
            if len(line) > limits.SUBTASK_DEPTH:
                raise Refused(f"Subtasks nest at most {limits.SUBTASK_DEPTH} deep; {named(todo)} would lie deeper.")
            above = self.parent(above)
        return line

    def check_nesting(self, todo: Todo) -> None:
        """A subtask in the trash, which the user does not see, is detached rather than refused."""
        at_the_limit = len(self.ancestors(todo)) == limits.SUBTASK_DEPTH
        for subtask in self.subtasks(todo):
            if at_the_limit and subtask.trashed_at:
                self.set_parent(subtask, None)
            else:
                self.check_nesting(subtask)

    def parents_first(self, todos: Iterable[Todo]) -> list[Todo]:
        return sorted(todos, key=lambda todo: (len(self.ancestors(todo)), todo.position or 0))

    def list_named(self, name: str) -> TodoList:
        """The list of that name, which is made if there is none."""
        if found := self.workspace.find_list(name):
            return found
        todo_list = TodoList(new_id(), name)
        self.workspace.add_list(todo_list)
        # Models guess at names: "Grocery" for "Groceries".
        near = [old.name for old in self.stored_lists.values() if not old.deleted_at and _alike(old.name, name)]
        beside = f", beside {quoted(near[0])} (undo, if that one was meant)" if near else ""
        self.remark(f"New list: {quoted(name)}{beside}.")
        return todo_list
