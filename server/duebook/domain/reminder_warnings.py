"""What a write says about the times that it sets: where they will ring, or that they will not and what to do."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime

from duebook.domain.history.difference import Difference
from duebook.domain.history.record import Action
from duebook.domain.messages import Message
from duebook.domain.reminders import AvailableChannels, recipients_of, reminder_times
from duebook.domain.workspace import Workspace


def reminder_warnings(
    workspace: Workspace, difference: Difference, action: Action, channels: AvailableChannels
) -> Iterator[Message]:
    ringing: Counter[tuple[str, str]] = Counter()  # by list and recipient
    past: set[datetime] = set()
    lacks_time = False
    for stored, todo in (*((None, todo) for todo in difference.todos.new), *difference.todos.edited):
        if not (todo.due_at or todo.remind_at or todo.remind) or not todo.is_open:
            continue
        moments = reminder_times(todo)
        entered = moments - reminder_times(stored) if stored else moments
        past.update(moment for moment in entered if moment <= workspace.now and (stored or todo.added_by))
        recipients, home = recipients_of(todo, workspace), workspace.lists[todo.list_id]
        rings_as_before = stored and stored.is_open and recipients_of(stored, workspace) == recipients
        if any(moment > workspace.now for moment in (entered if rings_as_before else moments)):
            for recipient in recipients:  # The user's own todos are counted together, whatever their lists.
                is_own = recipient == workspace.profile.user_id and not home.archived
                ringing[workspace.inbox.id if is_own else home.id, recipient] += 1
        is_new_alarm = todo.remind != stored.remind if stored else todo.added_by
        lacks_time |= bool(todo.remind and not todo.due_at and is_new_alarm)

    for (list_id, recipient), count in ringing.items():
        subject = Message(
            "some_of_them" if action == "import" else "it" if difference.total == 1 else "some_todos", count=count
        )
        yield from _where_it_rings(subject, workspace, list_id, recipient, channels)
    if action == "import":
        if difference.todos.new and not ringing:
            yield Message("none_will_ring")
        return
    if any(profile.digest not in (None, stored.digest) for stored, profile in difference.settings.edited):
        yield from _where_it_rings(
            Message("the_digest"), workspace, workspace.inbox.id, workspace.profile.user_id, channels
        )
    if action == "undo" or difference.settings.edited:  # nobody entered these, and what a new zone makes past does ring
        return
    if past:
        yield Message("time_has_passed", time=max(past).astimezone(workspace.zone))
    if lacks_time:
        yield Message("remind_needs_time")


def _where_it_rings(
    subject: Message, workspace: Workspace, list_id: str, recipient: str, channels: AvailableChannels
) -> Iterator[Message]:
    home, profile = workspace.lists[list_id], workspace.profile
    allow = Message("allow_notifications_in_dev" if channels.is_local else "allow_notifications", site=channels.site)
    if not (channels.push_key or channels.email):
        yield Message("server_cannot_ring", subject=subject, site=channels.site)
    elif home.archived:
        yield Message("silent_in_archive", subject=subject, list=home)
    elif recipient != profile.user_id:
        yield Message("rings_for_member", subject=subject, name=workspace.member_names(home.id)[recipient])
    elif devices := channels.devices_of(profile):
        yield Message(
            "rings_on_devices_locally" if channels.is_local else "rings_on_devices", subject=subject, count=devices
        )
    elif channels.emails(profile):
        yield Message("rings_by_email" if channels.email == "sent" else "rings_as_printed_email", subject=subject)
        if channels.push_key:
            yield Message("how_a_device_rings", remedy=allow)
    else:
        by_email = Message("turn_email_on" if profile.email_confirmed else "confirm_email")
        remedies = [allow] * bool(channels.push_key) + [by_email] * bool(channels.email)
        yield Message("nothing_can_ring", subject=subject, remedies=remedies)
