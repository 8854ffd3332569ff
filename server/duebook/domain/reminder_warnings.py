"""What a write says about the times that it sets: where they will ring, or that they will not and what to do."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime

from duebook.domain.history.difference import Difference
from duebook.domain.history.record import Action
from duebook.domain.reminders import AvailableChannels, moments_of
from duebook.domain.text import count_of, quoted
from duebook.domain.todo import Todo
from duebook.domain.workspace import Profile, Workspace

_NO_CHANNEL = "not ring: this server sends no reminders"


def reminder_warnings(
    workspace: Workspace, difference: Difference, action: Action, channels: AvailableChannels
) -> Iterator[str]:
    fates: Counter[str] = Counter()
    past: set[datetime] = set()
    lacks_time = False
    for stored, todo in (*((None, todo) for todo in difference.todos.new), *difference.todos.edited):
        if not (todo.due_at or todo.remind_at or todo.remind) or not todo.is_open:
            continue
        moments = moments_of(todo)
        entered = moments - moments_of(stored) if stored else moments
        past.update(moment for moment in entered if moment <= workspace.now and (stored or todo.added_by))
        rings_anew = moments if stored and _rings_otherwise(stored, todo) else entered
        if any(moment > workspace.now for moment in rings_anew):
            fates[_fate(todo, workspace, channels)] += 1
        is_new_alarm = todo.remind != stored.remind if stored else todo.added_by
        lacks_time |= bool(todo.remind and not todo.due_at and is_new_alarm)

    if action == "import":
        yield from (f"{count:,} of them will {fate}." for fate, count in fates.items())
        if difference.todos.new and not fates:
            yield "None of them will ring, as no open one has a time that is still to come."
        return
    for fate, count in fates.items():
        yield f"{'It' if difference.total == 1 else count_of(count, 'todo')} will {fate}."
    if any(profile.digest not in (None, stored.digest) for stored, profile in difference.settings.edited):
        yield f"The digest will {_own_fate(workspace.profile, channels)}."
    if action == "undo" or difference.settings.edited:  # nobody entered these, and what a new zone makes past does ring
        return
    if past:
        latest = max(past).astimezone(workspace.zone).strftime("%Y-%m-%dT%H:%M")
        yield f"{latest} has passed, so nothing will ring then."
    if lacks_time:
        yield "`remind` will not ring without a time in `due`. Give it one, or send `remind_at`."


def _recipient(todo: Todo) -> str | None:
    return todo.assignee_id or todo.owner_id


def _rings_otherwise(stored: Todo, todo: Todo) -> bool:
    return not stored.is_open or _recipient(stored) != _recipient(todo)


def _fate(todo: Todo, workspace: Workspace, channels: AvailableChannels) -> str:
    """The rest of a sentence that begins "It will"."""
    home = workspace.lists[todo.list_id]
    if not (channels.push_key or channels.email):
        return f"{_NO_CHANNEL}. A calendar can, with the link from {channels.site}/account"
    if home.archived:
        return f"not ring while {quoted(home.name)} is archived"
    owners = (member.user_id for member in home.members if member.role == "owner")
    recipient = _recipient(todo) or next(owners, workspace.profile.user_id)
    if recipient == workspace.profile.user_id:
        return _own_fate(workspace.profile, channels)
    if name := workspace.member_names(home.id).get(recipient):
        return f"ring for {quoted(name)}, as their settings allow"
    return "not ring until it is assigned, as whoever added it is not in this list"


def _own_fate(profile: Profile, channels: AvailableChannels) -> str:
    if devices := channels.devices_of(profile):
        when = ", while Duebook runs on this machine" if channels.is_local else ""
        return f"ring on {count_of(devices, 'device')}{when}"
    allow = f"allow notifications at {channels.site}/app{' while `duebook dev` runs' if channels.is_local else ''}"
    if channels.emails(profile):
        how = "by email" if channels.email == "sent" else "only as an email that `duebook dev` prints"
        return f"ring {how}. To have a device ring, {allow}" if channels.push_key else f"ring {how}"
    remedies = [allow] if channels.push_key else []
    if channels.email:
        remedies.append(
            "turn `email_reminders` on" if profile.email_confirmed else "confirm the account's email address"
        )
    return f"not ring. To be reminded, {', or '.join(remedies)}" if remedies else _NO_CHANNEL
