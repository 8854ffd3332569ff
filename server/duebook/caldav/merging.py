"""Applying to a todo what a client changed since the version that it had, and nothing else."""

from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from duebook.caldav import series
from duebook.caldav.parsing import Sent
from duebook.caldav.rendering import alarm_text, is_reminded
from duebook.caldav.values import ORDER_SCALE, SPELLING, Alarm, Stamp, Values, mark
from duebook.domain import limits
from duebook.domain.dates import DueSpec
from duebook.domain.edits import editing, lifecycle, placing, scheduling
from duebook.domain.edits.draft import Draft
from duebook.domain.errors import BadRepeat, Refused
from duebook.domain.repeats.rule import with_parts
from duebook.domain.repeats.series import start_series
from duebook.domain.requests import Edit
from duebook.domain.todo import Todo

# Fields whose absence from a write means nothing: Apple Reminders has none of the first, and a client that drops the
# stamp drops whatever it does not know.
UNKNOWN_TO_APPLE = frozenset(("tags", "parent", "start", "skipped"))
MAYBE_DROPPED = UNKNOWN_TO_APPLE | {"priority", "repeat", "alarms", "extras"}

_CANNOT_RUN = "Duebook cannot run this repeat rule: "


class Merge:
    """Three ways: what the client sent, what it had (`base`), and what the todo shows now (`current`)."""

    def __init__(self, draft: Draft, sent: Sent, base: Stamp, current: Values, silent: frozenset[str]) -> None:
        self._draft, self._workspace, self._sent = draft, draft.workspace, sent
        self._base, self._current, self._silent = base, current, silent
        self.values = replace(sent.values, extras=dict(sent.values.extras))  # as the client has it from now on

    def is_set(self, field: str) -> bool:
        value = getattr(self.values, field)
        return value is not None and not self._base.has(field, value)

    def is_cleared(self, field: str) -> bool:
        """A value that the client never saw is not cleared."""
        was_seen = self._base.has(field, getattr(self._current, field))
        return was_seen and getattr(self.values, field) is None and field not in self._silent

    def _added(self, field: str) -> list[Any]:
        return [each for each in getattr(self.values, field) if not self._base.has(field, each)]

    def _removed(self, field: str) -> list[Any]:
        sent = {mark(field, each) for each in getattr(self.values, field)}
        held = () if field in self._silent else getattr(self._current, field)
        return [each for each in held if self._base.has(field, each) and mark(field, each) not in sent]

    def apply(self, todo: Todo, *, with_dates: bool) -> None:
        """All but its place and its status. The dates are left where they are about another occurrence."""
        values = self.values
        edit = Edit(was={"notes": None}, add_tags=tuple(self._added("tags")), remove_tags=tuple(self._removed("tags")))
        edit.title = values.title if self.is_set("title") else None
        edit.notes = values.notes if self.is_set("notes") else None
        edit.plain = {"priority": values.priority} if self.is_set("priority") else {}
        clearable = ("notes", "priority", "repeat", *(("due", "start") if with_dates else ()))
        edit.clear = tuple(filter(self.is_cleared, clearable))
        if "RRULE" in values.extras and not self._base.has("extras", values.extras["RRULE"]):
            edit.clear += ("repeat",)  # for a rule that Duebook cannot run
        if "notes" in edit.clear:
            self._draft.need_notes(todo)
        if with_dates and values.due and self.is_set("due"):
            edit.due = due_spec(values.due)
            edit.clear += () if isinstance(values.due, datetime) else ("time",)
        if with_dates and self.is_set("start"):
            edit.start = values.start
        editing.apply_edit(self._draft, todo, edit)
        if values.repeat and self.is_set("repeat"):
            self._set_rule(todo, values.repeat, with_dates=with_dates)
        self._note_rule(todo)
        if values.order is not None and self.is_set("order"):
            todo.rank = Decimal(values.order) / ORDER_SCALE
        self._merge_alarms(todo, with_dates=with_dates)
        if todo.repeat:
            series.unskip(todo, self._removed("skipped"))
            series.skip(self._draft, todo, self._added("skipped"))

    def _set_rule(self, todo: Todo, rule: str, *, with_dates: bool) -> None:
        workspace, due = self._workspace, self.values.due
        if not with_dates and todo.repeat and _is_same_but_for_count(rule, todo.repeat):
            return  # a client counts down as it moves on

        def begin(target: Todo) -> None:
            is_new = not target.repeat
            scheduling.set_repeat(target, rule, None, workspace)
            if is_new and isinstance(due, datetime) and isinstance(due.tzinfo, ZoneInfo) and due.tzinfo.key != "UTC":
                start_series(target, workspace.today, due.tzinfo, due.time(), workspace.now)

        try:
            begin(replace(todo))
        except BadRepeat:
            editing.apply_edit(self._draft, todo, Edit(clear=("repeat",)))
            self.values.repeat, self.values.extras["RRULE"] = None, f"RRULE:{rule}"
        else:
            begin(todo)

    def _note_rule(self, todo: Todo) -> None:
        """The notes tell of a rule that is only kept, for as long as it is."""
        rule = self.extras().get("RRULE")
        if rule != self._current.extras.get("RRULE"):
            self._draft.need_notes(todo)
            lines = [line for line in (todo.notes or "").split("\n") if not line.startswith(_CANNOT_RUN)]
            todo.notes = "\n".join(lines).strip() or None
            if rule:
                line = _CANNOT_RUN + " ".join(rule.replace("RRULE:", "").split())[:200]
                editing.apply_edit(self._draft, todo, Edit(append_notes=line))

    def _merge_alarms(self, todo: Todo, *, with_dates: bool) -> None:
        """An alarm that cannot be the todo's reminder stays an extra, which rings on the user's own devices."""
        values, may_set = self.values, is_reminded(todo, self._workspace)
        alarms = [(self._as_reminder(todo, each.rings), each) for each in self._sent.alarms]
        values.alarms = tuple(rings for rings, _ in alarms if rings is not None)
        for rings in self._removed("alarms"):
            if isinstance(rings, datetime) and with_dates:
                todo.remind_at = tuple(each for each in todo.remind_at if each != rings)
                todo.remind_at_exact = tuple(each for each in todo.remind_at_exact if each != rings)
            elif rings == todo.remind:
                todo.remind = None
        reminders = []
        for rings, alarm in alarms:
            is_extra = rings is None or (alarm.key in self._current.extras and not self._base.has("alarms", rings))
            if (
                rings is None
                or is_extra
                or not (self._base.has("alarms", rings) or (may_set and self._remind(todo, rings)))
            ):
                values.extras[alarm.key] = alarm.text
                continue
            reminders.append(rings)
            if rings == alarm.rings and {*alarm.text.split("\n")} != {
                *alarm_text(rings, values.title or "").split("\n")
            }:
                values.extras[SPELLING + mark("alarms", rings)] = alarm.text
        values.alarms = tuple(reminders)

    def _as_reminder(self, todo: Todo, rings: Alarm | None) -> Alarm | None:
        """Apple writes each alarm as an instant, ours too, and moves it along with a repeat."""
        due = self.values.due
        if not (isinstance(rings, datetime) and isinstance(due, datetime)) or self._base.has("alarms", rings):
            return rings
        lead = (due.replace(tzinfo=due.tzinfo or self._workspace.zone) - rings) // timedelta(minutes=1)
        follows_due = lead == 0 or self._base.has("alarms", lead) or (todo.repeat and 0 < lead <= limits.MINUTES)
        return lead if follows_due else rings

    def _remind(self, todo: Todo, rings: Alarm) -> bool:
        """Whether the todo now has this reminder."""
        if isinstance(rings, datetime):
            if len(moments := {*todo.remind_at, rings}) <= limits.REMINDERS:
                todo.remind_at = tuple(sorted(moments))
            return rings in todo.remind_at
        if rings == 0:  # a time rings anyway, and a day must not ring at midnight
            return todo.due_at is not None
        if todo.due_at or todo.due_on:
            todo.remind = todo.remind or rings
        return todo.remind == rings

    def extras(self) -> dict[str, str]:
        sent = self.values.extras

        def stays(key: str, text: str) -> bool:
            field = "alarms" if key.startswith("VALARM") else "repeat" if key == "RRULE" else "extras"
            if key.startswith(SPELLING) or (key == "RRULE" and self.values.repeat):
                return False
            return key in sent or field in self._silent or not self._base.has("extras", text)

        held = {key: text for key, text in self._current.extras.items() if stays(key, text)}
        return held | {key: text for key, text in sent.items() if not self._base.has("extras", text)}

    def set_status(self, todo: Todo) -> None:
        if not self.is_set("status"):
            return
        if self.values.status == "completed":
            series.complete(self._draft, todo, self._sent.completed_at)
        elif self.values.status == "cancelled":
            lifecycle.cancel(self._draft, todo)
        elif todo.completed_at:
            editing.apply_edit(self._draft, todo, Edit(status="open"))


def put_under(draft: Draft, todo: Todo, parent: Todo) -> bool:
    """False where Duebook allows no such subtask, as under a completed parent or too deep."""
    before = todo.parent_id
    if parent is todo or todo in draft.ancestors(parent):
        return False
    try:
        placing.put_under(draft, todo, parent)
    except Refused:
        draft.set_parent(todo, before)
        return False
    return True


def due_spec(due: date) -> DueSpec:
    if not isinstance(due, datetime):
        return DueSpec(due)
    exact = due.astimezone(ZoneInfo("UTC")) if due.tzinfo else due
    return DueSpec(exact.date(), exact.timetz())


def _is_same_but_for_count(one: str, other: str) -> bool:
    return mark("repeat", with_parts(one, COUNT=None)) == mark("repeat", with_parts(other, COUNT=None))
