"""The account that is being exported, with the look-ups that the formats' writers share."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from datetime import datetime
from urllib.parse import quote
from zoneinfo import ZoneInfo

from duebook.domain.import_types import FORMER_MEMBER
from duebook.domain.requests import EVERYONE
from duebook.domain.todo import Comment, Todo
from duebook.domain.workspace import ME, Workspace
from duebook.formats.pipeline.date_parser import day_range_text
from duebook.formats.pipeline.field_parser import DECLARED_FIELDS, join_tags
from duebook.formats.pipeline.subtask_tree import outline

_COUNT = re.compile(r"(?<=COUNT=)\d+")


class ExportContext:
    """One account being written out."""

    def __init__(
        self,
        workspace: Workspace,
        todos: list[Todo],
        comments: Iterable[Comment] = (),
        next_changed: Set[str] = frozenset(),
    ) -> None:
        self.workspace = workspace
        self.all_todos = todos  # in the lists' own order, the trash included
        self.next_changed = next_changed  # completed todos whose next occurrence has been changed since
        self.zone = workspace.zone
        self._live = {todo.id: todo for todo in todos if todo.trashed_at is None}
        self.ids = {todo.id for todo in todos}
        self.blocking = {blocker for todo in self._live.values() for blocker in todo.blocked_by}
        self._comments: defaultdict[str, list[Comment]] = defaultdict(list)
        self._time_entries: defaultdict[str, list[Comment]] = defaultdict(list)
        for comment in comments:
            (self._time_entries if comment.minutes else self._comments)[comment.todo_id].append(comment)

    def blockers(self, todo: Todo) -> list[str]:
        return [blocker for blocker in todo.blocked_by if blocker in self._live]

    def todos(self) -> Iterator[tuple[Todo, int]]:
        """All outside the trash, each with its depth and followed by its subtasks."""
        below: defaultdict[str | None, list[Todo]] = defaultdict(list)
        for todo in self._live.values():
            below[todo.parent_id if todo.parent_id in self._live else None].append(todo)
        return (each for top in below[None] for each in outline(top, below))

    def list_name(self, list_id: str) -> str:
        return self.workspace.lists[list_id].name

    def _person(self, todo: Todo, user_id: str | None) -> str | None:
        if user_id == self.workspace.profile.user_id:
            return ME
        return self.workspace.name_in(todo.list_id, user_id)

    def author(self, todo: Todo, user_id: str | None) -> str:
        return self._person(todo, user_id) or FORMER_MEMBER

    def assignee(self, todo: Todo) -> str | None:
        return self._person(todo, todo.assignee_id)

    def rotation(self, todo: Todo) -> tuple[str, ...]:
        """From whose turn it is."""
        if not todo.rotation:
            return ()
        turn = todo.rotation.index(todo.assignee_id) if todo.assignee_id in todo.rotation else todo.turn
        return tuple(filter(None, (self._person(todo, each) for each in todo.rotation[turn:] + todo.rotation[:turn])))

    def notified(self, todo: Todo) -> tuple[str, ...]:
        names = filter(None, (self._person(todo, each) for each in todo.notify))
        return (EVERYONE, *names) if todo.notify_everyone else tuple(names)

    def comments(self, todo: Todo) -> list[tuple[str, Comment]]:
        """Each with its author's name."""
        return [(self.author(todo, each.author_id), each) for each in self._comments.get(todo.id, ())]

    def time_entries(self, todo: Todo) -> list[tuple[str, Comment]]:
        return [(self.author(todo, each.author_id), each) for each in self._time_entries.get(todo.id, ())]

    def comment_texts(self, todo: Todo) -> list[str]:
        """As `read_field` takes them: the time, then the text, after the author's name if that is somebody else."""
        return [f"{self.clock(each.made_at)} {with_author(by, each)}" for by, each in self.comments(todo)]

    def clock(self, moment: datetime) -> str:
        return moment.astimezone(self.zone).isoformat(timespec="minutes")

    def local_due(self, todo: Todo) -> datetime | None:
        """A timed todo's due, on the clocks that its rule is read by."""
        zone = ZoneInfo(todo.series.zone) if todo.series and todo.series.zone else self.zone
        return todo.due_at.astimezone(zone) if todo.due_at else None

    def fields(self, todo: Todo) -> dict[str, str]:
        """The fields that `read_field` takes, where the todo has them."""
        local = self.local_due(todo)
        values = {
            "due": local.date() if local else todo.due_on,
            "time": local and f"{local.hour:02}:{local.minute:02}",
            "timezone": local and local.tzinfo,
            "deadline": todo.deadline,
            "start": "someday" if todo.someday else todo.start,
            "priority": todo.priority,
            "repeat": remaining_rule(todo),
            "repeat_from": todo.repeat_from_completion and "completion",
            "if_missed": todo.if_missed,
            "skip_dates": ",".join(map(day_range_text, todo.skip_dates)),
            "notify": join_tags(self.notified(todo)),
            "remind": todo.remind,
            "remind_at": ",".join(map(self.clock, todo.remind_at)),
            "minutes": todo.minutes,
            "blocked_by": ",".join(self.blockers(todo)),
            "streak": todo.streak,
            "rotate": join_tags(self.rotation(todo)),
            "assignee": self.assignee(todo),
            "completed_on": todo.completed_at and todo.completed_at.astimezone(self.zone).date(),
        } | {name: getattr(todo, name) for name in DECLARED_FIELDS}
        if local and local.fold:  # the second of two equal clock readings needs its offset
            values["due"] = local.isoformat(timespec="minutes")
        return {name: str(value) for name, value in values.items() if value}


def with_author(by: str, comment: Comment) -> str:
    text = comment.text.replace("\r\n", "\n").replace("\r", "\n")
    return text if by == ME else f"{by}: {text}"


def remaining_rule(todo: Todo) -> str | None:
    """The rule as it stands from this occurrence on, for files that cannot say how far the series has come."""
    if not todo.repeat or not todo.series or todo.series.number == 1:
        return todo.repeat
    made = todo.series.number - 1
    return _COUNT.sub(lambda count: str(max(1, int(count[0]) - made)), todo.repeat)


def percent_encoded(text: str, unsafe: re.Pattern[str]) -> str:
    return unsafe.sub(lambda match: quote(match[0], safe=""), text)
