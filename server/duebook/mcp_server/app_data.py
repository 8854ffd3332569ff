"""What only the app is told, in a result's `_meta`, which does not reach the model.

It holds facts alone: instants, days and ids. The app derives what it displays, so a new zone or name outdates nothing.
"""

from collections import defaultdict
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import msgspec

from duebook.db.lists import Overview
from duebook.domain.edits.draft import Draft
from duebook.domain.edits.scheduling import in_former_zones
from duebook.domain.errors import Refused
from duebook.domain.requests import EVERYONE, SOMEDAY
from duebook.domain.todo import Todo
from duebook.domain.workspace import Workspace, member_handle
from duebook.mcp_server.outputs import BOOLEAN, INTEGER, STRING, WHOLE_TASK, array, record
from duebook.mcp_server.todo_lines import Presenter, Task

Json = dict[str, Any]

# What a model is told in names, or as it stands at this moment.
_DERIVED = {
    "list",
    "assignee",
    "rotate",
    "notify",
    "blocked_by",
    "completed_on",
    "completed_by",
    "added_on",
    "already_added",
    "more_comments",
}

# scripts/widget_types.py writes the app's type from this.
APP_TASK = record(
    {"id": STRING, "title": STRING, "completed": BOOLEAN, "list_id": STRING, "order": STRING},
    **{
        name: kind
        for name, kind in WHOLE_TASK["properties"].items()
        if name not in {*_DERIVED, *WHOLE_TASK["required"]}
    }
    | dict.fromkeys(("series_day", "completed_at", "claimed_until"), STRING)
    | dict.fromkeys(("assignee_id", "author_id", "completed_by_id", "next_id"), STRING)
    | dict.fromkeys(("rotate_ids", "notify_ids", "blocker_ids"), array(STRING))
    | {"comment_count": INTEGER, "comments": array(record(dict.fromkeys(("id", "author_id", "when", "text"), STRING)))},
)


def _instant(moment: datetime | None) -> str | None:
    return moment.astimezone(UTC).isoformat().replace("+00:00", "Z") if moment else None


def app_task(presenter: Presenter, todo: Todo, task: Task) -> Task:
    """`task` is the todo as the model is shown it."""
    shown = task.get("comments", ())
    facts = {
        "list_id": todo.list_id,
        # One that was only just added has no position yet, and comes last.
        "order": "999999999999999" if todo.order is None else f"{todo.order:f}",
        "due": _instant(todo.due_at),
        "series_day": todo.series and todo.series.scheduled.isoformat(),
        "remind_at": [_instant(moment) for moment in todo.remind_at],
        "completed_at": _instant(todo.completed_at),
        "completed_by_id": todo.completed_by and member_handle(todo.completed_by),
        "assignee_id": todo.assignee_id and member_handle(todo.assignee_id),
        "rotate_ids": [member_handle(user_id) for user_id in todo.rotation],
        "notify_ids": [EVERYONE] if todo.notify_everyone else [member_handle(user_id) for user_id in todo.notify],
        "snoozed_until": _instant((todo.snoozes or {}).get(presenter.workspace.profile.user_id)),
        "blocker_ids": list(todo.blocked_by),
        "next_id": todo.next_id,
        "author_id": todo.owner_id and member_handle(todo.owner_id),
        "claimed_by": todo.claimed_by,
        "claimed_until": _instant(todo.claimed_until),
        "comment_count": todo.comment_count,
        "comments": [
            {
                "id": each.id,
                "author_id": member_handle(each.author_id or ""),
                "when": _instant(each.made_at),
                "text": cut["text"],
            }
            for each, cut in zip(presenter.comments.get(todo.id, [])[-len(shown) :], shown, strict=False)
        ],
    }
    plain = {name: value for name, value in task.items() if name not in _DERIVED}
    return plain | {name: value for name, value in facts.items() if value}


def app_context(workspace: Workspace) -> Json:
    profile = workspace.profile
    lists = []
    for each in workspace.live_lists():
        roles = {member.user_id: member.role for member in each.members}
        members = [
            {"id": member_handle(user_id), "name": name, "role": roles.get(user_id, "owner")}
            for user_id, name in workspace.member_names(each.id).items()
        ]
        flags: Json = {name: True for name in ("inbox", "archived", "muted") if getattr(each, name)}
        start = SOMEDAY if each.someday else each.start and each.start.isoformat()
        flags |= {name: value for name, value in (("start", start), ("folder", each.folder)) if value}
        former = {member_handle(user_id): name for user_id, name in each.former_members.items()}
        facts = {name: getattr(each, name) for name in ("id", "name", "open", "done", "role", "revision", "sections")}
        lists.append(facts | flags | {"members": members, "former_members": former})
    return {
        "lists": lists,
        "deleted_lists": {each.id: each.name for each in workspace.lists.values() if each.deleted_at},
        "me": {"id": member_handle(profile.user_id), "name": profile.display_name, "has_name": profile.has_name},
        "now": workspace.now.isoformat(),
        "timezone": workspace.zone.key,
    }


def overview_data(overview: Overview) -> Json:
    more: defaultdict[str, defaultdict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for link in overview.invitations:
        expires = link.expires_at.astimezone(overview.workspace.zone).isoformat()[:16]
        more[link.list_id]["invitations"].append({"id": link.id, "role": link.role, "expires": expires})
    data, timer = app_context(overview.workspace), overview.workspace.timed_todo and overview.workspace.timer
    return data | {
        "lists": [
            each | more[each["id"]] | {"notes": overview.workspace.lists[each["id"]].notes} for each in data["lists"]
        ],
        "tags": [{"name": tag.name, "open": tag.open} for tag in overview.tags],
        "assigned_to_me": overview.assigned_to_me,
        "day_order": overview.day_order,
        "filters": [
            {"name": each.name, "where": msgspec.to_builtins(each.where)} for each in overview.workspace.filters
        ],
        "timer": timer and {"todo_id": timer.todo_id, "started_at": _instant(timer.started_at)},
    }


def refuse_if_changed(was: Mapping[str, Any], draft: Draft, todo: Todo) -> None:
    """`was` holds fields as the app last showed them."""
    if "notes" in was:
        draft.need_notes(todo)
    presenter = Presenter(draft.workspace, draft.todos, in_full=True)
    shown = presenter.show(todo)[0]
    facts = app_task(presenter, todo, shown)
    # A time that the app has not had back from the server yet is still on the user's clock.
    forms = [facts, facts | shown]
    # A change of zone moves a repeat's instant, and is no edit of it.
    forms += (facts | {"due": _instant(each.due_at)} for each in in_former_zones(todo, draft.ancestors(todo)))
    if fields := [name for name in was if all((form.get(name) or None) != (was[name] or None) for form in forms)]:
        raise Refused(f"Todo {todo.id} was changed since, so nothing was done.", "changed_since", fields=fields)
