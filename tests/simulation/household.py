"""Three members who use the real server and the model side by side, and the checks that the two agree."""

import random
import re
from datetime import UTC, date, datetime, timedelta
from itertools import groupby, takewhile
from typing import NamedTuple
from zoneinfo import ZoneInfo

from tests.simulation.model import SHARED, Message, Model, Ring
from tests.simulation.series import Series, midnight
from tests.simulation.todo import Todo
from tests.support.calls import add, edit, find, share
from tests.web.visitor import Visitor

HOME_ZONE = ZoneInfo("Europe/London")
NAMES = ("Ann", "Ben", "Chloe")
SHOWN = ("list", "due", "assignee", "missed", "streak", "snoozed_until", "spent")

_ENTRY = re.compile(r"^(\S.*)\n  (.*)\n  .*: (http\S+/reminder/\S+)$", re.MULTILINE)
_KINDS = {
    "assigned this to you": "assigned",
    "It is your turn": "assigned",
    "commented:": "comment",
    "From your assistant:": "comment",
    "completed this": "completed",
    "the last reminder": "last reminder",
}


class StoppedClock:
    """It moves only when it is set, so that a busy machine lives the same year as an idle one."""

    def __init__(self, now):
        self.now = now

    def __call__(self):
        return self.now


class Reminder(NamedTuple):
    """One that arrived, and the occurrence that was open then."""

    ring: Ring
    link: str
    occurrence: int
    due: datetime


class Household:
    def __init__(self, ringing, seed):
        self.ringing, self.random = ringing, random.Random(seed)
        self.model = Model(ringing.clock(), dict.fromkeys(NAMES, HOME_ZONE))
        self.users = {name: ringing.user(name, HOME_ZONE.key) for name in NAMES}
        self.browser = Visitor(ringing.stack)
        self.ids, self.log, self.taken = {}, [], set()
        self.day, self.reminders = 0, []
        self.unsent = {}  # the ticks that wait on the device of each member who is offline
        for name in NAMES[1:]:
            share(self.users[NAMES[0]], SHARED, self.users[name])

    def note(self, text):
        self.log.append(f"{self.model.now:%a %Y-%m-%d %H:%M}Z {text}")

    def add(self, name, title, due, *, shared=True, **fields):
        """`due` is a day or a clock reading, and `fields` are the tool's arguments."""
        model, is_timed = self.model, isinstance(due, datetime)
        todo = Todo(
            title,
            model.shared if shared else model.private[name],
            name,
            due if is_timed else midnight(due),
            model.members[name].zone if is_timed else None,
            **{field: fields[field] for field in ("remind", "notify", "rotate", "assignee") if field in fields},
        )
        if rule := fields.get("repeat"):
            todo.series = Series(rule, todo.due, fields.get("repeat_from") == "completion", fields.get("if_missed"))
        self.note(f"{name} adds {title}, due {due}, {fields}")
        self.ids[title] = add(self.users[name], title, list=todo.list.name, due=due.isoformat()[:16], **fields)
        model.add(name, todo)
        return todo

    def edit(self, name, todo, **fields):
        fields = {field: value.isoformat() if isinstance(value, date) else value for field, value in fields.items()}
        self.note(f"{name} changes {todo.title}: {fields}")
        return edit(self.users[name], self.ids[todo.title], **fields)

    def call(self, name, tool, /, **arguments):
        self.note(f"{name} calls {tool}: {arguments}")
        return self.users[name].call(tool, **arguments)

    def press(self, reminder, button):
        ring = reminder.ring
        self.note(f"{ring.to} presses {button} on {ring.title}, which rang at {ring.at}")
        self.browser.post(
            reminder.link, params={"press": button}, headers={"Accept": "application/json"}
        ).raise_for_status()

    def wait_until(self, moment):
        """Stops a second before each time that the model rings, so that an early reminder is seen too."""
        due = takewhile(lambda ring: ring.at <= moment, self.model.rings_to_come())
        for at, group in groupby(due, lambda ring: ring.at):
            rings = list(group)
            self._set_clock(at - timedelta(seconds=1))
            self.model.ring(rings)
            links = self._set_clock(at)
            for ring in rings:
                todo = self.model.todos[ring.title]
                self.reminders.append(Reminder(ring, links[ring.to, ring.title], todo.occurrence, todo.due))
        self._set_clock(moment)

    def _set_clock(self, moment):
        self.model.now = self.ringing.clock.now = moment.astimezone(UTC)
        return self.check_messages()

    def compare(self, what, server, model):
        assert server == model, f"{what} at {self.model.now}\nserver: {server}\nmodel:  {model}"

    def check_messages(self):
        """Gives the links of what arrived."""
        self.ringing.settle()
        arrived, links = [], {}
        for name, user in self.users.items():
            for email in self.ringing.mail.take(user):
                for title, detail, link in _ENTRY.findall(email.text.replace("\r\n", "\n")):
                    kind = next((kind for words, kind in _KINDS.items() if words in detail), "reminder")
                    arrived.append(Message(name, title, kind))
                    links[name, title] = link
                    self.note(f"{name} hears of {title}: {detail}")
        expected, self.model.messages = self.model.messages, []
        self.compare("messages", sorted(arrived), sorted(expected))
        return links

    def check_todos(self, name):
        todos = find(self.users[name], status="open")
        shown = {todo["title"]: {field: todo[field] for field in SHOWN if field in todo} for todo in todos}
        expected = {todo.title: self.model.shown(todo, name) for todo in self.model.visible_to(name)}
        for title in shown | expected:
            self.compare(f"{title} for {name}", shown.get(title), expected.get(title))
        assert len(todos) == len(shown)
        self.ids |= {todo["title"]: todo["id"] for todo in todos}

    def check_agenda(self, name):
        agenda = self.users[name].call("get_agenda", days=1)
        shown = {todo["title"] for todo in agenda.tasks}, agenda.data["overdue"]
        self.compare(f"{name}'s agenda", shown, self.model.agenda(name))
        planned = self.model.ordered(name)
        self.compare(f"{name}'s order", [todo["title"] for todo in agenda.tasks[: len(planned)]], planned)

    def check_report(self, name):
        rows = self.users[name].call("get_report", **{"from": "2027-01-01"}, to="+2d", by="member").data["rows"]
        shown = {row["name"]: (row["completed"], row["spent"]) for row in rows}
        self.compare(f"{name}'s report", shown, self.model.report(name))

    def check_day(self):
        for name in NAMES:
            self.check_todos(name)
            self.check_agenda(name)
        self.check_report(NAMES[self.day % len(NAMES)])
