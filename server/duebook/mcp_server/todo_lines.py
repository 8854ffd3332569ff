"""A todo as replies show it: once as data, once as a line of text."""

from collections.abc import Iterable, Mapping
from datetime import date, datetime
from functools import lru_cache
from typing import Any

from duebook.db.pages import Page
from duebook.domain import limits
from duebook.domain.edits.draft import Draft
from duebook.domain.fields import PLAIN_FIELDS
from duebook.domain.overdue import is_overdue
from duebook.domain.repeats.rule import DAY_NAMES, describe_repeat
from duebook.domain.repeats.series import current_streak, missed_dates
from duebook.domain.requests import EVERYONE, SOMEDAY
from duebook.domain.text import person, quoted
from duebook.domain.todo import Comment, Todo
from duebook.domain.workspace import Workspace
from duebook.mcp_server.budget import ROOM, tokens_in

Task = dict[str, Any]

# The priority stands among the usual facts instead.
_PLAIN = tuple((field.name, field.wording or "") for field in PLAIN_FIELDS if field.name != "priority")


@lru_cache(4096)
def day_in_words(day: date) -> str:
    """With its weekday, which models are bad at working out."""
    return f"{DAY_NAMES[day.weekday()]} {day}"


class Presenter:
    def __init__(
        self,
        workspace: Workspace,
        known: Mapping[str, Todo] | None = None,
        comments: Iterable[Comment] = (),
        *,
        in_full: bool = False,
        with_age: bool = False,
    ) -> None:
        """`known` holds the parents and blockers of what is shown.

        `in_full` shows whole notes, and all comments that fit.
        """
        self.workspace, self.known = workspace, known or {}
        self.zone = workspace.zone
        self.today = workspace.today
        self.comments: dict[str, list[Comment]] = {}
        for comment in comments:
            if not comment.minutes:
                self.comments.setdefault(comment.todo_id, []).append(comment)
        self._in_full, self._with_age = in_full, with_age

    @classmethod
    def of_pages(
        cls, workspace: Workspace, pages: list[Page], *, in_full: bool = False, with_age: bool = False
    ) -> "Presenter":
        known = {todo.id: todo for page in pages for todo in page.related}
        comments = {comment.id: comment for page in pages for comment in page.comments}
        return cls(workspace, known, comments.values(), in_full=in_full, with_age=with_age)

    @classmethod
    def of_draft(cls, draft: Draft, *, in_full: bool = False) -> "Presenter":
        return cls(draft.workspace, draft.todos, draft.comments.values(), in_full=in_full and draft.extras.whole_notes)

    def moment(self, when: date | datetime) -> str:
        return when.astimezone(self.zone).isoformat()[:16] if isinstance(when, datetime) else when.isoformat()

    def show(self, todo: Todo, progress: tuple[int, int] | None = None) -> tuple[Task, str]:
        """The line starts with the id and holds no line break, so no user's text can pose as another line."""
        list_name = self.workspace.lists[todo.list_id].name
        task: Task = {"id": todo.id, "title": todo.title, "completed": todo.completed_at is not None, "list": list_name}
        # The usual facts read well without commas, each of which is a token.
        usual = ""
        if day := todo.due_day(self.zone):
            words = f"{DAY_NAMES[day.weekday()]} {self.moment(todo.due_at)}" if todo.due_at else day_in_words(day)
            task["due"], usual = words.partition(" ")[2], f" due {words}"
        if todo.deadline:
            task["deadline"] = todo.deadline.isoformat()
            usual += f" deadline {day_in_words(todo.deadline)}"
        # No later day can be overdue, and most are later.
        may_be_overdue = todo.deadline or (day and day <= self.today)
        if may_be_overdue and is_overdue(
            todo, self.known, self.workspace.lists[todo.list_id], self.workspace.now, self.zone
        ):
            usual += " overdue"
        if todo.priority:
            task["priority"] = todo.priority
            usual += f" {todo.priority}"
        if todo.tags:
            task["tags"] = list(todo.tags)
            usual += " #" + " #".join(todo.tags)
        if todo.section:
            task["section"] = todo.section
            list_name += f" / {todo.section}"
        facts = [f"{list_name},{usual}" if usual else list_name]
        # Most todos have none of these parts, and passing over them saves a tenth of a list's CPU.
        if todo.start or todo.someday or todo.repeat or todo.remind_at or todo.snoozes:
            self._show_timing(todo, task, facts)
        for name, wording in _PLAIN:
            if value := getattr(todo, name):
                task[name] = value
                facts.append(wording.format(value))
        if todo.parent_id or progress or todo.blocked_by:
            self._show_relations(todo, progress, task, facts)
        if todo.assignee_id or todo.rotation or todo.notify or todo.notify_everyone or todo.claimed_until:
            self._show_people(todo, task, facts)
        if todo.completed_at or todo.trashed_at or todo.spent or self._with_age:
            self._show_state(todo, task, facts)
        if todo.notes:
            facts.append(self._show_notes(task, todo.notes))
        if todo.comment_count and todo.id in self.comments:
            facts.append(self._show_comments(todo, task, ROOM - tokens_in(" ".join(facts)) - 2000))
        return task, f"{todo.id} {todo.title} ({', '.join(facts)})"

    def _show_timing(self, todo: Todo, task: Task, facts: list[str]) -> None:
        if todo.start or todo.someday:
            task["start"] = todo.start.isoformat() if todo.start else SOMEDAY
            facts.append(f"starts {day_in_words(todo.start)}" if todo.start else SOMEDAY)
        if todo.repeat:
            self._show_repeat(todo, todo.repeat, task, facts)
        if todo.remind_at:
            task["remind_at"] = [self.moment(moment) for moment in todo.remind_at]
            facts.append(f"rings at {' and '.join(task['remind_at'])}")
        snooze = (todo.snoozes or {}).get(self.workspace.profile.user_id)
        if snooze and snooze > self.workspace.now and todo.is_open:
            task["snoozed_until"] = self.moment(snooze)
            facts.append(f"snoozed until {task['snoozed_until']}")

    def _show_repeat(self, todo: Todo, rule: str, task: Task, facts: list[str]) -> None:
        task["repeat"] = rule
        facts.append(describe_repeat(rule, todo.repeat_from_completion))
        if (series := todo.series) and series.at and series.zone not in (None, self.zone.key):
            facts[-1] += f" {series.zone} time" if "BYHOUR" in rule else f" at {series.at:%H:%M} {series.zone} time"
        if todo.repeat_from_completion:
            task["repeat_from"] = "completion"
        if todo.skip_dates:
            task["skip_dates"] = [f"{first}" if first == last else f"{first}/{last}" for first, last in todo.skip_dates]
            facts.append(f"except {' '.join(task['skip_dates'])}")
        if todo.if_missed:
            task["if_missed"] = todo.if_missed
            facts.append(f"{todo.if_missed}s missed dates")
        if missed := missed_dates(todo, self.today, self.zone):
            task["missed"] = missed
            facts.append(f"{missed} more missed")
        if todo.is_open and (streak := current_streak(todo, self.today, self.zone)) >= 2:
            task["streak"] = streak
            facts.append(f"streak {streak}")

    def _show_relations(self, todo: Todo, progress: tuple[int, int] | None, task: Task, facts: list[str]) -> None:
        if todo.parent_id:
            task["parent"] = todo.parent_id
            facts.append(f"subtask of {todo.parent_id}")
        if progress:
            task["subtasks_done"], task["subtasks_total"] = progress
            facts.append(f"{progress[0]}/{progress[1]} subtasks done")
        if blockers := [each for each in todo.blocked_by if (blocker := self.known.get(each)) and blocker.is_open]:
            task["blocked_by"] = blockers
            facts.append(f"blocked by {' '.join(blockers)}")

    def _show_people(self, todo: Todo, task: Task, facts: list[str]) -> None:
        members = self.workspace.member_names(todo.list_id)
        if assignee := self.workspace.name_in(todo.list_id, todo.assignee_id):
            task["assignee"] = assignee
            facts.append(f"assigned to {person(assignee)}")
        if turns := [members[user_id] for user_id in todo.rotation if user_id in members]:
            task["rotate"] = turns
            facts.append(f"in turn {' then '.join(map(person, turns))}")
        if names := [EVERYONE] if todo.notify_everyone else [members[each] for each in todo.notify if each in members]:
            task["notify"] = names
            facts.append(f"also reminds {' and '.join(names if todo.notify_everyone else map(person, names))}")
        if agent := todo.claim_at(self.workspace.now):
            task["claimed_by"] = agent
            facts.append(f"claimed by {quoted(agent)}")

    def _show_state(self, todo: Todo, task: Task, facts: list[str]) -> None:
        if self._with_age and todo.added_at:
            task["added_on"] = self.moment(todo.added_at)[:10]
            facts.append(f"added {task['added_on']}")
        if todo.completed_at:
            task["completed_on"] = self.moment(todo.completed_at)[:10]
            facts.append(f"{'cancelled' if todo.cancelled else 'completed'} {task['completed_on']}")
            if todo.cancelled:
                task["cancelled"] = True
            is_shared = len(self.workspace.lists[todo.list_id].members) > 1
            if todo.completed_by and (is_shared or todo.completed_by != self.workspace.profile.user_id):
                task["completed_by"] = self.workspace.author_name(todo.list_id, todo.completed_by)
                facts[-1] += f" by {person(task['completed_by'])}"
        if todo.spent:
            task["spent"] = todo.spent
            facts.append(f"{todo.spent} min spent")
        if todo.trashed_at:
            task["trashed"] = True
            facts.append("in trash")

    def _show_notes(self, task: Task, notes: str) -> str:
        task["notes"] = shown = notes if self._in_full else notes[: limits.SHOWN_NOTES_CHARACTERS]
        if shown == notes:
            return f"notes: {quoted(shown, len(shown))}"
        task["more_notes"] = True
        return f"notes, cut: {quoted(shown, len(shown))}"

    def _show_comments(self, todo: Todo, task: Task, room: int) -> str:
        """The latest always. In full it is whole, with as many before it as there is room for."""
        shown: list[dict[str, str]] = []
        phrases: list[str] = []
        most = limits.SHOWN_NOTES_CHARACTERS
        for comment in reversed(self.comments[todo.id]):
            text, room = comment.text, room - tokens_in(comment.text) - 60
            if shown and (room < 0 or not self._in_full):
                break
            if not self._in_full and len(text) > most:
                text = f"{text[:most]}…"
            by, when = self.workspace.author_name(todo.list_id, comment.author_id), self.moment(comment.made_at)
            shown.append({"by": by, "when": when, "text": text})
            phrases.append(f"{quoted(by)} {when}: {quoted(text, len(text))}")
        task["comments"] = shown[::-1]
        if is_part := len(shown) < todo.comment_count:
            task["more_comments"] = True
        return f"comments{f', {len(shown)} of {todo.comment_count}' if is_part else ''}: {'; '.join(reversed(phrases))}"
