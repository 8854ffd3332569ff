"""Who may see each mark. It is worked out from what the lists hold after each step, and uses no policy or history.

A membership earns the marks that lie in its list's todos while it lasts, but only if they came there on purpose.
"""

import re
from dataclasses import dataclass, field

MARK = re.compile(r"zq\d+x")

_MEMBERS = """
    select user_id::text, list_id from duebook.members join duebook.lists l on l.id = list_id
    where l.deleted_at is null or role = 'owner'"""
_LISTS = "select id, name, deleted_at is not null from duebook.lists where id = any (%s)"
_TODOS = """
    select id, list_id, title, trashed_at is not null,
      concat_ws(' ', title, notes, tags, array(select text from duebook.comments where todo_id = t.id))
    from duebook.todos t where list_id = any (%s) order by position"""


def marks_in(text):
    return set(MARK.findall(text))


@dataclass(eq=False)
class Membership:
    """From joining to leaving. Joining again begins another."""

    marks: set = field(default_factory=set)


@dataclass
class Row:
    id: str
    list_id: str
    title: str
    is_trashed: bool
    text: str
    readers: frozenset = frozenset()  # memberships


class Audience:
    def __init__(self, sql, people):
        self._sql, self._ids = sql, [person.id for person in people]
        self._memberships, self._suspended, self._own = {}, {}, {person.id: set() for person in people}
        self.todos, self._list_ids = {}, set()
        self.follow(people[0], "start", set())

    def allowed(self, person):
        held = (each.marks for (user_id, _), each in self._memberships.items() if user_id == person.id)
        return self._own[person.id].union(*held)

    def readable(self, person):
        held = {each for (user_id, _), each in self._memberships.items() if user_id == person.id}
        return [todo for todo in self.todos.values() if todo.readers & held]

    def follow(self, actor, intent, written):
        """Takes in a step, in which `actor` wrote some new marks.

        Only these intents show others anything else: "join", "place" (in a list or under a parent that the actor
        named), "restore" (within its own list) and "undo".
        """
        known = self.allowed(actor) | written
        joined = self._follow_memberships(actor, intent)
        earlier, self.todos = self.todos, {}
        for todo in (Row(*row) for row in self._sql(_TODOS, [list(self._list_ids)])):
            self.todos[todo.id] = todo
            was, marks = earlier.get(todo.id), marks_in(todo.text)
            has_moved = was and was.list_id != todo.list_id
            stays_in_trash = was and was.is_trashed and todo.is_trashed
            if stays_in_trash and not (has_moved and intent == "undo"):
                todo.readers = was.readers
            else:
                todo.readers = frozenset(self._of_list(todo.list_id).values())
            if stays_in_trash and (has_moved or was.text != todo.text):
                # What one does within the trash is kept in one's own history.
                self._own[actor.id] |= (marks | marks_in(was.text)) & known
            is_meant = intent in ("place", "undo") or (intent == "restore" and not has_moved)
            for user_id, membership in self._of_list(todo.list_id).items():
                if membership in todo.readers:
                    shown = marks if membership in joined else known if is_meant or user_id == actor.id else written
                    membership.marks |= marks & shown
        for list_id, name, _ in self._sql(_LISTS, [list(self._list_ids)]):
            for membership in self._of_list(list_id).values():
                membership.marks |= marks_in(name)

    def _of_list(self, list_id):
        return {user_id: each for (user_id, home), each in self._memberships.items() if home == list_id}

    def _follow_memberships(self, actor, intent):
        """Returns those that began."""
        now = set(self._sql(f"select * from ({_MEMBERS}) m where user_id = any (%s)", [self._ids]))
        new_lists = {list_id for _, list_id in now} - self._list_ids
        self._list_ids |= new_lists
        deleted = {list_id for list_id, _, is_deleted in self._sql(_LISTS, [list(self._list_ids)]) if is_deleted}
        for key in self._memberships.keys() - now:
            self._suspended[key] = self._memberships.pop(key)
        joined = set()
        for user_id, list_id in now - self._memberships.keys():
            if intent == "undo" and (user_id, list_id) in self._suspended:
                membership = self._suspended[user_id, list_id]
            else:
                assert list_id in new_lists or (intent, user_id) == ("join", actor.id), "someone came in uninvited"
                joined.add(membership := Membership())
            self._memberships[user_id, list_id] = membership
        self._suspended = {key: each for key, each in self._suspended.items() if key[1] in deleted}
        return joined
