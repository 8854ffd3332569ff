"""What a write says about the times that it sets: where they will ring, or that they will not and what to do."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime

from duebook.domain.edits.draft import Draft
from duebook.domain.history.difference import Difference
from duebook.domain.history.record import Action
from duebook.domain.messages import Message
from duebook.domain.overdue import is_on_hold
from duebook.domain.reminders import AvailableChannels, recipients_of, reminder_times
from duebook.domain.repeats.series import later_times
from duebook.domain.todo import Todo, TodoList
from duebook.domain.workspace import Profile, Workspace


def reminder_warnings(
    draft: Draft, difference: Difference, action: Action, channels: AvailableChannels
) -> Iterator[Message]:
    workspace = draft.workspace
    now, zone, user_id = workspace.now, workspace.zone, workspace.profile.user_id
    ringing: Counter[tuple[str, tuple[str, ...]]] = Counter()  # by list and recipients
    past: set[datetime] = set()
    on_hold, lacks_due = 0, False
    for stored, todo in (*((None, todo) for todo in difference.todos.new), *difference.todos.edited):
        if (snooze := (todo.snoozes or {}).get(user_id)) and stored and snooze != (stored.snoozes or {}).get(user_id):
            ringing[workspace.default_list.id, (user_id,)] += 1  # even if its time has passed: it then rings at once
        if not (todo.due_at or todo.remind_at or todo.remind is not None) or not todo.is_open:
            continue
        moments = reminder_times(todo, zone)
        entered = moments - reminder_times(stored, zone) if stored else moments
        past.update(moment for moment in entered if moment <= now and (stored or todo.added_by))
        recipients, home = recipients_of(todo, workspace), workspace.lists[todo.list_id]
        rings_as_before = stored and stored.is_open and recipients_of(stored, workspace) == recipients
        news = entered if rings_as_before else moments
        to_come = {moment for moment in news if moment > now}
        held = {
            each
            for each in to_come - set(todo.remind_at)
            if is_on_hold(todo, draft.todos, draft.workspace.lists[todo.list_id], each.astimezone(zone).date())
        }
        on_hold += bool(held)
        if to_come - held or (news and not held and _rings_again(todo, workspace)):
            # Private todos are counted together, whatever their lists.
            ringing[
                home.id if len(home.members) > 1 or home.archived else workspace.default_list.id, tuple(recipients)
            ] += 1
        is_new_alarm = todo.remind != stored.remind if stored else todo.added_by
        lacks_due |= bool(todo.remind and not (todo.due_at or todo.due_on) and is_new_alarm)

    def subject(count: int) -> Message:
        return Message(
            "some_of_them" if action == "import" else "it" if difference.total == 1 else "some_todos", count=count
        )

    for (list_id, user_ids), count in ringing.items():
        yield from _for_whom(subject(count), workspace, workspace.lists[list_id], user_ids, channels)
    if on_hold:
        yield Message("silent_on_hold", subject=subject(on_hold))
    if action == "import":
        if difference.todos.new and not (ringing or on_hold):
            yield Message("none_will_ring")
        return
    if any(profile.digest not in (None, stored.digest) for stored, profile in difference.settings.edited):
        yield _where_it_rings(Message("the_digest"), workspace.profile, channels)
    if action == "undo" or difference.settings.edited:  # nobody entered these, and what a new zone makes past does ring
        return
    if past:
        yield Message("time_has_passed", time=max(past).astimezone(zone))
    if lacks_due:
        yield Message("remind_needs_due")


def _rings_again(todo: Todo, workspace: Workspace) -> bool:
    return bool(todo.due_at or todo.remind is not None) and any(later_times(todo, workspace.zone, workspace.now))


def _for_whom(
    subject: Message, workspace: Workspace, home: TodoList, user_ids: tuple[str, ...], channels: AvailableChannels
) -> Iterator[Message]:
    if not (channels.push_key or channels.email) or not (home.archived or len(home.members) > 1):
        yield _where_it_rings(subject, workspace.profile, channels)
    elif home.archived:
        yield Message("silent_in_archive", subject=subject, list=home)
    else:
        names = workspace.member_names(home.id)
        yield Message("rings_for_members", subject=subject, names=[names[user_id] for user_id in user_ids])
        if workspace.profile.user_id in user_ids:
            yield _where_it_rings(Message("your_reminder"), workspace.profile, channels)


def _where_it_rings(subject: Message, profile: Profile, channels: AvailableChannels) -> Message:
    if not (channels.push_key or channels.email):
        return Message("server_cannot_ring", subject=subject, site=channels.site)
    if devices := channels.devices_of(profile):
        return Message(
            "rings_on_devices_locally" if channels.is_local else "rings_on_devices", subject=subject, count=devices
        )
    if channels.emails(profile):
        return Message("rings_by_email" if channels.email == "sent" else "rings_as_printed_email", subject=subject)
    allow = Message("allow_notifications_in_dev" if channels.is_local else "allow_notifications", site=channels.site)
    by_email = Message("turn_email_on" if profile.email_confirmed else "confirm_email")
    remedies = [allow] * bool(channels.push_key) + [by_email] * bool(channels.email)
    return Message("nothing_can_ring", subject=subject, remedies=remedies)
