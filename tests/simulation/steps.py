"""What a member may do. A step acts on the server and on the model, or raises NoOccasion before it does either."""

from contextlib import suppress
from datetime import datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from tests.simulation.household import HOME_ZONE, NAMES
from tests.simulation.model import SHARED
from tests.simulation.series import instant, midnight
from tests.simulation.todo import DAY
from tests.support.calls import attempt, share

ABROAD = [ZoneInfo(name) for name in ("America/New_York", "America/Los_Angeles", "Asia/Tokyo", "Asia/Kolkata")]
FORGOTTEN, FORGOTTEN_DAYS = "Italian", 36  # nobody touches it until it has stopped ringing
MEASURED, BLOCKER = "Stretch", "Buy a mat"  # the test itself ticks it each day, though its blocker stays open

STEPS = {}


class NoOccasion(Exception):
    pass


def need(value):
    if not value:
        raise NoOccasion
    return value


def step(weight):
    def register(function):
        STEPS[function] = weight
        return function

    return register


def set_up(home):
    """On a Saturday."""
    today = home.model.today("Ann")

    def at(days, hour, minute=0):
        return datetime.combine(today + DAY * days, time(hour, minute))

    daily, weekly = "FREQ=DAILY", "FREQ=WEEKLY"
    home.add("Ann", "Pills", at(1, 8), shared=False, repeat="FREQ=DAILY;BYHOUR=8,20")
    home.add("Ben", "Floss", at(0, 22), shared=False, repeat=daily, remind=30)
    home.add("Chloe", FORGOTTEN, at(1, 1, 30), shared=False, repeat=daily)
    home.add("Chloe", "Run", today, shared=False, repeat=daily)
    home.add("Ben", "Timesheet", at(1, 17), shared=False, repeat=weekly, if_missed="keep")
    home.add("Ann", "Dishes", at(0, 20), repeat=daily, rotate=NAMES)
    home.add("Ben", "Bins", today + DAY * 2, repeat=weekly, remind=240, rotate=NAMES[::-1], notify=("Ann",))
    home.add("Chloe", "Swimming", at(1, 16), repeat=f"{weekly};BYDAY=SU,WE", notify=("Ben",))
    home.add("Ben", "Rent", at(0, 9).replace(day=31), repeat="FREQ=MONTHLY", notify=("everyone",))
    home.add("Chloe", "Plants", at(1, 10), repeat=f"{daily};INTERVAL=3", repeat_from="completion", assignee="Ben")
    home.add("Ann", BLOCKER, today + DAY * 800)
    home.add("Ann", MEASURED, today, repeat=daily, blocked_by=[BLOCKER])


def pick(home, name, condition=lambda todo: True):
    """One of the todos that this member sees."""
    left_alone = {MEASURED, BLOCKER} | ({FORGOTTEN} if home.day <= FORGOTTEN_DAYS else set())
    todos = [todo for todo in home.model.visible_to(name) if todo.title not in left_alone and condition(todo)]
    return home.random.choice(need(todos))


def pick_due(home, name, condition=lambda todo: True):
    member, today = home.model.members[name], home.model.today(name)
    return pick(
        home, name, lambda todo: todo.day(todo.due, member) <= today and not todo.is_on_hold(today) and condition(todo)
    )


def pick_reminder(home, name):
    """One of the last two days, whose todo the member still sees and nobody has ticked or moved."""
    model = home.model
    home.reminders = [each for each in home.reminders if each.ring.at > model.now - DAY * 2]
    standing = {(todo.title, todo.occurrence, todo.due) for todo in model.visible_to(name) if todo.title != FORGOTTEN}
    found = [each for each in home.reminders if each.ring.to == name and (each.ring.title, *each[2:]) in standing]
    return home.random.choice(need(found))


def days_ahead(home, name, least, most):
    return home.model.today(name) + DAY * home.random.randint(least, most)


@step(22)
def tick(home, name):
    todo = pick_due(home, name)
    home.note(f"{name} ticks {todo.title}")
    home.users[name].call("complete_todo", id=home.ids[todo.title])
    home.model.tick(name, todo)


@step(3)
def tick_for_yesterday(home, name):
    member, today = home.model.members[name], home.model.today(name)
    todo = pick_due(home, name, lambda todo: max(todo.day(todo.due, member), todo.day(todo.own_date, member)) < today)
    home.edit(name, todo, status="completed", on="yesterday")
    end_of_day = instant(midnight(today), member.zone) - timedelta(seconds=1)
    home.model.tick(name, todo, end_of_day, interval_from=todo.moment(midnight(today - DAY), member))


@step(8)
def press_done(home, name):
    reminder = pick_reminder(home, name)
    need(reminder.ring.date)
    home.press(reminder, "done")
    todo = home.model.todos[reminder.ring.title]
    rang_for = todo.moment(reminder.ring.date, home.model.members[name])
    home.model.tick(name, todo, rang_for, interval_from=home.model.now)


@step(4)
def snooze(home, name):
    reminder = pick_reminder(home, name)
    model = home.model
    tomorrow = instant(datetime.combine(model.today(name) + DAY, time(9)), model.members[name].zone)
    buttons = {
        "soon": model.now + timedelta(minutes=10),
        "snooze": model.now + timedelta(hours=1),
        "tomorrow": tomorrow,
    }
    button = home.random.choice(list(buttons))
    home.press(reminder, button)
    model.todos[reminder.ring.title].snoozes[name] = buttons[button]


@step(3)
def skip(home, name):
    todo = pick_due(home, name, lambda todo: todo.series)
    home.edit(name, todo, status="skipped")
    home.reminders = [each for each in home.reminders if each.ring.title != todo.title]
    home.model.skip(name, todo)


@step(4)
def move(home, name):
    todo = pick(home, name, lambda todo: todo.due.date() < home.model.today(name) + DAY * 7)
    home.edit(name, todo, due=(day := days_ahead(home, name, 0, 3)))
    home.model.move(name, todo, day)


@step(1)
def move_to_another_list(home, name):
    """Only one's own errands: the move of another's leaves a copy in the trash, which has its own tests."""
    model = home.model
    todo = pick(home, name, lambda todo: not todo.series and todo.author == name)
    need(name in model.shared.members)
    target = model.private[name] if todo.list is model.shared else model.shared
    home.edit(name, todo, list=target.name)
    model.move_to_list(todo, target)


@step(3)
def add_errand(home, name):
    model, chance = home.model, home.random
    need(sum(not todo.series for todo in model.todos.values()) < 6)
    shared = name in model.shared.members and chance.random() < 0.8
    fields = chance.choice([{}, {"remind": 60}, {"notify": ("everyone",)}])
    if shared and chance.random() < 0.6:
        fields["assignee"] = chance.choice(sorted(model.shared.members))
    day = days_ahead(home, name, 0, 3)
    due = chance.choice([day, datetime.combine(day, time(chance.randrange(24), 45))])
    home.add(name, f"Errand {len(home.log)}", due, shared=shared, **fields)


@step(2)
def assign(home, name):
    assignee = home.random.choice(sorted(home.model.shared.members))
    todo = pick(home, name, lambda todo: todo.list.name == SHARED and todo.assignee != assignee)
    home.edit(name, todo, assignee=assignee)
    home.model.assign(name, todo, assignee)


@step(4)
def comment(home, name):
    todo = pick(home, name, lambda todo: todo.list.name == SHARED)
    mentioned = home.random.choice([None, None, None, *NAMES])
    home.edit(name, todo, comment=f"Question {len(home.log)}" + (f" for @{mentioned}" if mentioned else ""))
    home.model.comment(name, todo, mentioned)


@step(1)
def put_on_hold(home, name):
    """Only as a pause, which ends after the occurrence's own date."""
    member, start = home.model.members[name], days_ahead(home, name, 2, 6)
    todo = pick(home, name, lambda todo: todo.day(max(todo.own_date, todo.due), member) < start - DAY)
    home.edit(name, todo, start=start)
    todo.hold.set(start, home.model.today(name))


@step(1)
def end_hold(home, name):
    todo = pick(home, name, lambda todo: todo.hold.covers(home.model.today(name)))
    home.edit(name, todo, clear=["start"])
    todo.hold.set(None, home.model.today(name))


@step(1.5)
def leave_out_days(home, name):
    todo = pick(home, name, lambda todo: todo.series)
    first, length = days_ahead(home, name, 0, 4), home.random.randint(1, 5)
    home.edit(name, todo, skip_dates=[f"{first}/{first + DAY * length}"])
    home.model.set_skip_dates(name, todo, [first + DAY * each for each in range(length + 1)])


@step(2.5)
def travel(home, name):
    is_home = home.model.members[name].zone == HOME_ZONE
    need(not is_home or home.random.random() < 0.5)
    zone = home.random.choice(ABROAD) if is_home else HOME_ZONE
    home.call(name, "update_settings", timezone=zone.key)
    home.model.travel(name, zone)


@step(0.5)
def leave(home, name):
    need(name in home.model.shared.members - {home.model.shared.owner})
    home.call(name, "set_member", list=SHARED, member="me", role="none")
    home.model.leave(name)


@step(4)
def rejoin(home, name):
    need(name not in home.model.shared.members)
    home.note(f"{name} joins again")
    share(home.users[home.model.shared.owner], SHARED, home.users[name])
    home.model.shared.members.add(name)


@step(0.7)
def mute_or_unmute(home, name):
    shared = home.model.shared
    need(name in shared.members)
    shared.muted ^= {name}
    home.call(name, "save_list", list=SHARED, muted=name in shared.muted)


@step(0.6)
def hold_list_or_resume(home, name):
    model, today = home.model, home.model.today(name)
    owned = home.random.choice([each for each in (model.private[name], model.shared) if each.owner == name])
    start = None if owned.hold.covers(today) else days_ahead(home, name, 2, 3)
    home.call(name, "save_list", list=owned.name, **{"start": str(start)} if start else {"clear": ["start"]})
    owned.hold.set(start, today)


@step(2)
def plan_day(home, name):
    today = home.model.today(name)
    first = pick_due(home, name)
    other = pick(
        home, name, lambda todo: todo is not first and not todo.is_on_hold(today) and todo.due.date() < today + DAY * 3
    )
    todos = home.random.sample([first, other], 2)
    home.note(f"{name} plans {[todo.title for todo in todos]}")
    home.users[name].call("plan_day", todos=[home.ids[todo.title] for todo in todos])
    home.model.plan_day(name, todos)


@step(2)
def log_time(home, name):
    todo, minutes = pick(home, name), home.random.randint(5, 90)
    home.edit(name, todo, spent=minutes, **home.random.choice([{}, {"on": "yesterday"}, {"comment": "Half of it"}]))
    home.model.log_time(name, todo, minutes)


class UnsentTick(NamedTuple):
    title: str
    occurrence: int
    due: datetime
    made_at: datetime
    arguments: dict


@step(2.5)
def tick_offline(home, name):
    """The member stays offline, and their device keeps the call that the app would make."""
    unsent, now = home.unsent.get(name, []), home.model.now
    todo = pick_due(home, name, lambda todo: todo.title not in {each.title for each in unsent})
    home.note(f"{name} ticks {todo.title} offline")
    (seen,) = home.users[name].call("list_todos", ids=[home.ids[todo.title]], app=True).meta["duebook"]["tasks"]
    change = {"id": seen["id"], "status": "completed"}
    if todo.series:
        change |= {"through": now.isoformat(), "was": {"due": seen["due"]}}
    arguments = {"changes": [change], "app": {"day": str(home.model.today(name)), "key": f"k{len(home.log)}"}}
    home.unsent[name] = [*unsent, UnsentTick(todo.title, todo.occurrence, todo.due, now, arguments)]


def come_online(home, name):
    """A tick settles the occurrence that was on screen, and no other."""
    for tick in home.unsent.pop(name):
        home.note(f"{name}'s device sends the tick of {tick.title}")
        result = attempt(home.users[name], "update_todos", **tick.arguments)
        todo = home.model.todos.get(tick.title)
        is_open = todo and todo.occurrence == tick.occurrence and name in todo.list.members
        if is_open and (todo.due == tick.due or not todo.series):
            assert not result.get("isError"), result
            home.model.tick(name, todo, tick.made_at)
        home.check_messages()


def act(home, name):
    """Takes a step for which there is an occasion. A step that was never taken is likelier, so a short run has all."""
    steps = {tick_offline: 2, come_online: 1} if name in home.unsent else dict(STEPS)
    while True:
        weights = [weight if each in home.taken else 100 for each, weight in steps.items()]
        (chosen,) = home.random.choices(list(steps), weights)
        del steps[chosen]
        with suppress(NoOccasion):
            chosen(home, name)
            home.taken.add(chosen)
            return
