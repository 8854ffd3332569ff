"""The working copy that one change edits. What ends up different is saved, and recorded for undo."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from decimal import Decimal
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from duebook.domain import limits
from duebook.domain.errors import Refused
from duebook.domain.messages import Message
from duebook.domain.names import names_alike
from duebook.domain.requests import ById, ListRef
from duebook.domain.todo import Comment, Todo, TodoList, new_id
from duebook.domain.workspace import Workspace

# What a draft holds only when asked for, as most changes never look at it.
Extra = Literal["whole_notes", "order", "links", "repeats", "list_notes", "personal", "former_sections"]


class NotLoaded(Exception):
    """The draft lacks something. The change starts again with that loaded, so no caller has to foresee it."""

    def __init__(self, extra: Extra, list_ids: Collection[str] = ()) -> None:
        self.extra, self.list_ids = extra, list_ids


class Order(Struct):
    ranks: list[tuple[str, Decimal]]  # by list: its first, and the one after each loaded todo
    end: Decimal  # beyond every rank so far, and at least 1 before any position to come


class Extras(Struct):
    list_ids: Collection[str] = ()  # the lists that these cover
    whole_notes: bool = True
    links: bool = False  # every todo that waits or is waited for is in the draft
    order: Order | None = None
    repeats: bool = False  # every open repeat is in the draft
    partly_hidden: frozenset[str] = frozenset()  # todos that went to the trash before some member joined
    list_notes: bool = False
    with_timers: frozenset[str] = frozenset()  # todos with another's timer, if the draft has a next occurrence
    from_app: bool = False
    former_sections: dict[str, dict[str, str | None]] | None = None  # by list, what became of each old name


class Draft:
    def __init__(
        self,
        workspace: Workspace,
        todos: Iterable[Todo] = (),
        comments: Iterable[Comment] = (),
        extras: Extras | None = None,
    ) -> None:
        self.workspace = workspace
        self.extras = extras or Extras()
        self.stored_profile = replace(workspace.profile)
        self.stored_personal = dict(workspace.personal)
        self.stored_lists = {list_id: replace(todo_list) for list_id, todo_list in workspace.lists.items()}
        self.stored_todos = {todo.id: todo for todo in sorted(todos, key=lambda todo: todo.position or 0)}
        self.stored_comments = {comment.id: comment for comment in comments}
        self.todos: dict[str, Todo] = {}
        self.comments = dict(self.stored_comments)
        # For the reply: the todos to show first, and what else happened.
        self.featured: dict[str, None] = {}
        self.warnings: dict[tuple[str, ...], Message] = {}
        # Lists whose history gets an entry even if nothing in them differs.
        self.noted_lists: list[str] = []
        # Next occurrences made here, whose hashes are taken once nothing else can alter them.
        self.new_occurrences: set[str] = set()
        # Todos that an edit added, which its history must not take for next occurrences.
        self.added_in_edit: set[str] = set()
        # The originals' ids, by those of the copies that moving them left in the trash.
        self.trash_copies: dict[str, str] = {}
        # Each with its list, its old name and its new one. Saved filters follow.
        self.renamed_sections: list[tuple[str, str, str]] = []
        # What a viewer changed for themselves, as stored and as it is now. It is saved apart, outside history.
        self.viewed_edits: list[tuple[Todo, Todo]] = []
        self._subtasks: defaultdict[str | None, dict[str, Todo]] = defaultdict(dict)
        for todo in self.stored_todos.values():
            self.add(replace(todo))
        self._comments_on: defaultdict[str, dict[str, Comment]] = defaultdict(dict)
        for comment in self.comments.values():
            self._comments_on[comment.todo_id][comment.id] = comment

    def need(self, extra: Extra, *list_ids: str) -> None:
        """Of these lists. One that this change makes, or brings back from the trash empty, has nothing to load."""
        stored = [
            list_id
            for list_id in list_ids
            if (home := self.stored_lists.get(list_id)) and (not home.deleted_at or list_id in self.extras.list_ids)
        ]
        is_loaded = getattr(self.extras, extra) not in (None, False)
        if stored and not (is_loaded and all(list_id in self.extras.list_ids for list_id in stored)):
            raise NotLoaded(extra, stored)

    def need_notes(self, todo: Todo) -> None:
        """To be called before its notes are read or rewritten."""
        stored = self.stored_todos.get(todo.id)
        if not self.extras.whole_notes and stored and len(stored.notes or "") > limits.SHOWN_NOTES_CHARACTERS:
            raise NotLoaded("whole_notes")

    def need_personal(self) -> None:
        """With the todos that they name. Otherwise a draft holds only the timer, and that only if it holds any todo."""
        self.workspace.require_all_lists()
        if not self.workspace.knows_personal:
            raise NotLoaded("personal")

    def has_timer(self, todos: Iterable[Todo]) -> bool:
        """Whether anybody's timer runs on one of these, which are a next occurrence and its subtasks."""
        own = self.workspace.timer
        return any(todo.id in self.extras.with_timers or (own and own.todo_id == todo.id) for todo in todos)

    def changed_todos(self) -> list[Todo]:
        return [todo for todo in self.todos.values() if todo != self.stored_todos.get(todo.id)]

    def open_counts(self) -> Counter[str]:
        """How many todos are open in each list, by id, as the draft now stands."""
        counts = Counter({list_id: each.open for list_id, each in self.stored_lists.items()})
        counts.subtract(todo.list_id for todo in self.stored_todos.values() if todo.is_open)
        counts.update(todo.list_id for todo in self.todos.values() if todo.is_open)
        return counts

    def differs(self) -> bool:
        if self.workspace.personal != self.stored_personal:
            return True
        stored = (self.stored_profile, self.stored_lists, self.stored_todos, self.stored_comments)
        return (self.workspace.profile, self.workspace.lists, self.todos, self.comments) != stored

    def set_aside(self, todo: Todo) -> None:
        if todo != self.stored_todos[todo.id]:
            self.viewed_edits.append((self.stored_todos[todo.id], todo))
            self.stored_todos[todo.id] = replace(todo)

    def feature(self, todo: Todo) -> None:
        self.featured[todo.id] = None

    def warn(self, code: str, /, **params: Any) -> None:
        key = (code, *(value.id if isinstance(value, Todo | TodoList) else str(value) for value in params.values()))
        self.warnings[key] = Message(code, **params)

    def warn_if_out_of_sight(self, home: TodoList) -> None:
        if home.archived:
            self.warn("list_is_archived", list=home)
        elif home.is_on_hold(self.workspace.today):
            self.warn("list_is_on_hold", list=home)

    def require(self, todo_id: str) -> Todo:
        if todo := self.todos.get(todo_id):
            return todo
        raise Refused.of("todo_gone", id=todo_id[:20])

    def add(self, todo: Todo) -> Todo:
        self.todos[todo.id] = todo
        if todo.parent_id:
            self._subtasks[todo.parent_id][todo.id] = todo
        return todo

    def remove(self, todo: Todo) -> None:
        """For good, not to the trash. Undo brings it back."""
        self.need_notes(todo)
        del self.todos[todo.id]
        self._subtasks[todo.parent_id].pop(todo.id, None)

    def add_comment(self, comment: Comment) -> None:
        self.comments[comment.id] = self._comments_on[comment.todo_id][comment.id] = comment
        self._count(comment, 1)

    def remove_comment(self, comment: Comment) -> None:
        del self.comments[comment.id], self._comments_on[comment.todo_id][comment.id]
        self._count(comment, -1)

    def _count(self, comment: Comment, sign: int) -> None:
        todo = self.todos[comment.todo_id]
        if comment.minutes:
            todo.spent = (todo.spent or 0) + sign * comment.minutes
        else:
            todo.comment_count += sign

    def comments_on(self, todo: Todo) -> Iterable[Comment]:
        """Of the stored ones, a draft holds only the latest."""
        return self._comments_on[todo.id].values()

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
                raise Refused.of("own_subtask", todo=todo)
            line.append(above)
            if len(line) > (most := limits.SUBTASK_DEPTH):
                raise Refused.of("too_deep", most=most, todo=todo)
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

    def list_named(self, wanted: ListRef) -> TodoList:
        """The list of that name, which is made if there is none. An id never makes one."""
        if isinstance(wanted, ById):
            return self.workspace.require_list(wanted)
        if found := self.workspace.find_list(wanted):
            return found
        self.workspace.refuse_if_ambiguous(wanted)
        return self.make_list(wanted)

    def make_list(self, name: str) -> TodoList:
        todo_list = TodoList(new_id(), name)
        self.workspace.add_list(todo_list)
        # Models guess at names: "Grocery" for "Groceries".
        near = [old.name for old in self.stored_lists.values() if not old.deleted_at and names_alike(old.name, name)]
        self.warn("new_list_beside" if near else "new_list", list=todo_list, other=near and near[0])
        return todo_list
