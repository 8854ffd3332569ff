"""What is due and who hears what, by the manual in docs/using/. It shares no code with the server."""

from datetime import datetime, timedelta
from typing import NamedTuple

from tests.simulation.series import instant, midnight, reading
from tests.simulation.todo import DAY, MOST_MISSED, Member, Todo, TodoList

SHARED = "Home"


class Message(NamedTuple):
    to: str
    title: str
    kind: str


class Ring(NamedTuple):
    at: datetime
    to: str
    title: str
    kind: str = "reminder"
    date: datetime | None = None  # of the series; a snooze has none
    early: int = 0

    @property
    def key(self):
        """What stays the same when a change of zone moves it."""
        return self.to, self.title, self.date, self.early


class Work(NamedTuple):
    by: str
    todo: Todo
    completed: int = 0
    spent: int = 0


class Model:
    def __init__(self, now, zones):
        """The first member owns the shared list."""
        self.now = now
        self.members = {name: Member(name, zone) for name, zone in zones.items()}
        self.shared = TodoList(SHARED, next(iter(zones)), set(zones))
        self.private = {name: TodoList(f"{name}'s", name, {name}) for name in zones}
        self.todos = {}
        self.messages = []  # sent, and not yet compared
        self._rung, self._work = set(), []

    def today(self, name):
        return self.members[name].today(self.now)

    def visible_to(self, name):
        return [todo for todo in self.todos.values() if name in todo.list.members]

    def shown(self, todo, name):
        member, snooze = self.members[name], todo.snoozes.get(name)
        due = reading(todo.moment(todo.due, member), member.zone)
        fields = {
            "list": todo.list.name,
            "due": due.isoformat(timespec="minutes") if todo.zone else due.date().isoformat(),
            "assignee": todo.assignee,
            "spent": todo.spent,
            "missed": todo.missed(member, self.now),
            "streak": todo.streak > 1 and not todo.is_late(member, self.now) and todo.streak,
            "snoozed_until": snooze and snooze > self.now and f"{reading(snooze, member.zone):%Y-%m-%dT%H:%M}",
        }
        return {field: value for field, value in fields.items() if value}

    def agenda(self, name):
        """Today's titles, and how many of them are overdue."""
        member, todos = self.members[name], self.visible_to(name)
        titles = {todo.title for todo in todos if todo.is_in_today(member, self.today(name))}
        return titles, sum(todo.is_overdue(member, self.now) for todo in todos)

    def report(self, name):
        """How many todos each member completed and how many minutes they logged, in the lists that this one sees."""
        rows = {}
        for work in (work for work in self._work if name in work.todo.list.members):
            completed, spent = rows.get(work.by, (0, 0))
            rows[work.by] = completed + work.completed, spent + work.spent
        return rows

    def ordered(self, name):
        """The titles that have a place in this member's order of Today."""
        member, (titles, _) = self.members[name], self.agenda(name)
        in_today = (self.todos[title] for title in member.day_order if title in titles)
        return [todo.title for todo in in_today if todo.is_in_today(member, member.ordered_on)]

    # Reminders

    def _rings(self, todo):
        dates = [*todo.ringing_dates()]
        leads = [0] * bool(todo.zone) + [todo.remind] * bool(todo.remind)
        for member in map(self.members.get, sorted(todo.recipients())):
            for number, date in dates:
                for early in leads:
                    at = todo.moment(date, member) - timedelta(minutes=early)
                    kind = "last reminder" if number == MOST_MISSED and early == leads[0] else "reminder"
                    if not todo.is_on_hold(member.today(at)):
                        yield Ring(at, member.name, todo.title, kind, date, early)
        yield from (Ring(at, name, todo.title) for name, at in todo.snoozes.items() if name in todo.list.members)

    def _unrung(self):
        return (ring for todo in self.todos.values() for ring in self._rings(todo) if ring.key not in self._rung)

    def rings_to_come(self):
        return sorted((ring for ring in self._unrung() if ring.at > self.now), key=lambda ring: ring.at)

    def ring(self, rings):
        """Those of one moment, which name a todo once to each member."""
        self._rung.update(ring.key for ring in rings if ring.date)
        self.messages += {(ring.to, ring.title): Message(ring.to, ring.title, ring.kind) for ring in rings}.values()

    def _tell(self, names, todo, kind, *, but, even_if_muted=False):
        told = (set(names) & todo.list.members) - {but} - (set() if even_if_muted else todo.list.muted)
        self.messages += [Message(name, todo.title, kind) for name in told]

    # What members do

    def add(self, name, todo):
        self.todos[todo.title] = todo
        todo.own_date, todo.due_set_at = todo.due, self.now
        if todo.rotate:
            todo.turn = todo.assignee = todo.rotate[0]
        self.assign(name, todo, todo.assignee)

    def assign(self, name, todo, assignee):
        todo.assignee, todo.assigner = assignee, name
        self._tell([assignee], todo, "assigned", but=name, even_if_muted=True)

    def _pass_turn(self, name, todo):
        if todo.rotate:
            todo.pass_turn()
            self.assign(name, todo, todo.assignee)

    def tick(self, name, todo, made_at=None, interval_from=None):
        member, made_at = self.members[name], made_at or self.now
        todo.occurrence += 1
        self._work.append(Work(name, todo, completed=1))
        if not todo.series:
            del self.todos[todo.title]
            if name == todo.assignee:
                self._tell([todo.assigner], todo, "completed", but=name)
            return
        todo.streak = 0 if todo.is_late(member, made_at) else todo.streak + 1
        todo.commenters, todo.spent = set(), 0
        for each in self.members.values():
            each.day_order = [title for title in each.day_order if title != todo.title]
        self._move_on(name, todo, todo.date_after_tick(member, made_at, interval_from or made_at))
        self._pass_turn(name, todo)

    def skip(self, name, todo):
        self._move_on(name, todo, todo.date_after_skip(self.members[name], self.now))
        if todo.rotate:
            covering = todo.assignee
            todo.pass_turn()
            if todo.assignee != covering:
                self.assign(name, todo, todo.assignee)

    def _move_on(self, name, todo, date):
        todo.due, todo.own_date, todo.due_set_at, todo.snoozes = date, date, self.now, {}
        # The next occurrence rings at its own times, even one that rang for the last before a journey west.
        self._rung -= {ring.key for ring in self._rings(todo) if ring.at > self.now}
        if not todo.hold.covers(self.today(name)):
            todo.hold.start = None

    def set_skip_dates(self, name, todo, days):
        todo.skip_dates = set(days)
        if {todo.own_date.date(), todo.due.date()} <= todo.skip_dates:
            self._move_on(name, todo, todo.date_after_skip(self.members[name], self.now))

    def move(self, name, todo, day):
        """A day keeps the time of day."""
        member = self.members[name]
        if todo.zone:
            time = reading(todo.moment(todo.due, member), member.zone).time()
            todo.move_to(reading(instant(datetime.combine(day, time), member.zone), todo.zone), self.now)
        else:
            todo.move_to(midnight(day), self.now)
        if todo.hold.covers(day):
            todo.hold.set(None, self.today(name))

    def move_to_list(self, todo, target):
        todo.list = target
        if todo.assignee not in target.members:
            todo.assignee = None

    def comment(self, name, todo, mentioned=None):
        concerned = {todo.assignee, todo.author, *todo.commenters} - {mentioned}
        self._tell(concerned, todo, "comment", but=name)
        # It is written by an assistant, so it may name its own user.
        self._tell([mentioned], todo, "comment", but=None, even_if_muted=True)
        todo.commenters.add(name)

    def log_time(self, name, todo, minutes):
        todo.spent += minutes
        self._work.append(Work(name, todo, spent=minutes))

    def plan_day(self, name, todos):
        member, earlier = self.members[name], self.ordered(name)
        for todo in todos:
            if not todo.is_in_today(member, self.today(name)):
                self.move(name, todo, self.today(name))
        member.day_order = list(dict.fromkeys([todo.title for todo in todos] + earlier))
        member.ordered_on = self.today(name)

    def travel(self, name, zone):
        member, to_come = self.members[name], {ring.key for ring in self.rings_to_come()}
        too_early = {ring.key for ring in self._unrung() if not self._is_after_entry(ring)}
        for todo in self.visible_to(name):
            if todo.series and todo.zone == member.zone and todo.list.members == {name}:
                todo.zone = zone
        member.zone = zone
        past = [ring for ring in self._unrung() if ring.date and self.now - DAY < ring.at <= self.now]
        owed = to_come | {ring.key for ring in past if ring.key in too_early and self._is_after_entry(ring)}
        self.ring([ring for ring in past if ring.key in owed])

    def _is_after_entry(self, ring):
        return ring.at > self.todos[ring.title].due_set_at

    def leave(self, name):
        self.shared.members.remove(name)
        self.shared.muted.discard(name)
        for todo in (todo for todo in self.todos.values() if todo.list is self.shared):
            todo.notify = tuple(each for each in todo.notify if each != name)
            if todo.assignee == name:
                todo.assignee = None
                self._pass_turn(name, todo)
