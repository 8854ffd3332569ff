"""Two members and their lists, kept in memory: the write path's pure steps with no database under them."""

from copy import copy
from datetime import UTC, datetime, timedelta
from itertools import count

from msgspec import json
from msgspec.structs import replace

from duebook.domain.edits.draft import Draft, Extras, Order
from duebook.domain.edits.invariants import enforce
from duebook.domain.edits.time_tracking import stop_timer_if_closed
from duebook.domain.history.difference import difference_of
from duebook.domain.history.record import Later, StoredPart, UndoTarget
from duebook.domain.history.undoing import revert
from duebook.domain.personal import PersonalSettings, PersonalValue
from duebook.domain.todo import Member, Todo, TodoList
from duebook.domain.workspace import Profile, Workspace

ANA, BEN = "ana", "ben"
START = datetime(2027, 1, 2, 12, tzinfo=UTC)


def through_json(value, shape):
    """As the database would give it back."""
    return json.decode(json.encode(value), type=shape)


class Household:
    """Each has an Inbox. Ana owns Home, which Ben can edit until he leaves."""

    def __init__(self):
        self.now, self._positions = START, count(1)
        self.profiles = {user: Profile(user, user.title(), "Europe/Berlin", False) for user in (ANA, BEN)}
        self.lists = {user: TodoList(user, "Inbox", inbox=True) for user in (ANA, BEN)} | {
            "home": TodoList("home", "Home")
        }
        self.roles = {ANA: {ANA: "owner"}, BEN: {BEN: "owner"}, "home": {ANA: "owner", BEN: "editor"}}
        self.todos, self.comments, self.parts = {}, {}, []
        self.personal = {ANA: {}, BEN: {}}

    def visible(self, user):
        return [todo for todo in self.todos.values() if user in self.roles[todo.list_id]]

    def state(self):
        """All that a member could notice, outside the trash."""
        live = {key: copy(todo) for key, todo in self.todos.items() if not todo.trashed_at}
        comments = {key: comment for key, comment in self.comments.items() if comment.todo_id in live}
        lists = {key: copy(each) for key, each in self.lists.items() if not each.deleted_at}
        return live, comments, lists, copy(self.personal)

    def draft(self, user):
        lists = []
        for key, roles in self.roles.items():
            if user in roles:
                members = (
                    tuple(Member(each, each.title(), role) for each, role in roles.items()) if key == "home" else ()
                )
                lists.append(copy(self.lists[key]))
                lists[-1].role, lists[-1].members = roles[user], members
        todos = list(map(copy, self.visible(user)))
        ids = {todo.id for todo in todos}
        order = Order([], next(self._positions))
        extras = Extras([each.id for each in lists], True, True, order, repeats=True, list_notes=True)
        comments = [comment for comment in self.comments.values() if comment.todo_id in ids]
        personal = PersonalSettings(dict(self.personal[user]))
        return Draft(Workspace(copy(self.profiles[user]), self.now, lists, personal=personal), todos, comments, extras)

    def write(self, user, edit, action="edit", undoes=None, reverts=False):
        """The change's id, or None if nothing differs. A refusal leaves everything as it was."""
        self.now += timedelta(minutes=7)
        draft = self.draft(user)
        edit(draft)
        if action != "undo":
            stop_timer_if_closed(draft, None)
        enforce(draft)
        difference = difference_of(draft)
        for todo in difference.todos.removed:
            del self.todos[todo.id]
        for todo in [*(todo for _, todo in difference.todos.edited), *difference.todos.new]:
            todo.position = todo.position or next(self._positions)
            self.todos[todo.id] = through_json(todo, Todo)
        for comment in difference.comments.removed:
            del self.comments[comment.id]
        self.comments |= {comment.id: comment for comment in difference.comments.new}
        for todo in self.todos.values():
            minutes = [each.minutes for each in self.comments.values() if each.todo_id == todo.id and each.minutes]
            todo.spent = sum(minutes) if minutes else None
        self.personal[user] = through_json(draft.workspace.personal, dict[str, PersonalValue])
        for each in [*difference.lists.new, *(now for _, now in difference.lists.edited)]:
            self.lists[each.id] = replace(each, role="owner", members=())
            self.roles.setdefault(each.id, {user: "owner"})
        self.profiles[user] = draft.workspace.profile
        place = next(self._positions)
        shared = {"id": f"c{place}", "place": place, "made_at": self.now, "author_id": user, "action": action}
        shared |= {"undoes": undoes, "reverts": reverts, "parts": len(difference.parts), "undone": False}
        self.parts += [StoredPart(part.list_id, part.before, part.after, **shared) for part in difference.parts]
        return shared["id"] if difference.parts else None

    def leave(self):
        del self.roles["home"][BEN]
        for todo in self.todos.values():
            if todo.list_id == "home" and todo.assignee_id == BEN:
                todo.assignee_id = None

    def history(self, user):
        """The parts that the user can see, oldest first."""
        parts = through_json([part for part in self.parts if user in self.roles[part.list_id]], list[StoredPart])
        reverted = {part.undoes: part.reverts for part in parts if part.undoes}
        for part in parts:
            part.undone = reverted.get(part.undoes or part.id, False) != part.reverts
        return parts

    def latest(self, user):
        """What a bare undo takes."""
        standing = (part for part in reversed(self.history(user)) if not (part.undoes or part.undone))
        return next((part.id for part in standing if part.author_id == user), None)

    def undo(self, user, change, *, bare=False):
        history = self.history(user)
        parts = [part for part in history if part.id == change]
        if not parts or parts[0].undone:
            return None
        first, touched = parts[0], {key for part in parts for key in part.before | part.after}
        later = [
            Later(key, column, part.id, part.author_id, part.list_id)
            for part in history
            if part.place > first.place and not (part.undoes or part.undone or part.action == "add")
            for key, values in (part.before | part.after).items()
            if key in touched
            for column in values
        ]
        others = [todo for todo in self.visible(user) if not todo.trashed_at and todo.id not in touched]
        in_use = {
            "lists_in_use": [todo.list_id for todo in others],
            "sections_in_use": [(todo.list_id, todo.section) for todo in others],
        }

        def edit(draft):
            revert(draft, UndoTarget(parts, later, **in_use), as_far_as_possible=bare)
            if bare or draft.differs() or first.undoes or any(part.before for part in parts):
                draft.noted_lists += (part.list_id for part in parts)

        return self.write(user, edit, "undo", first.undoes or first.id, not first.reverts)
