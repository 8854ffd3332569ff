"""What only the app is told, in a result's `_meta`, which does not reach the model. It names everything by id."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from duebook.db.lists import Overview
from duebook.domain.edits.draft import Draft
from duebook.domain.errors import Refused
from duebook.domain.overdue import overdue_from, waits_until
from duebook.domain.todo import Todo
from duebook.domain.workspace import Workspace, member_handle
from duebook.mcp_server.outputs import BOOLEAN, INTEGER, STRING, WHOLE_TASK, array, record
from duebook.mcp_server.todo_lines import Presenter, Task

Json = dict[str, Any]

# scripts/widget_types.py writes the app's type from this.
APP_TASK = record(
    {name: WHOLE_TASK["properties"][name] for name in WHOLE_TASK["required"]} | {"list_id": STRING, "order": STRING},
    **{
        name: schema
        for name, schema in WHOLE_TASK["properties"].items()
        if name not in (*WHOLE_TASK["required"], "comments")
    },
    **dict.fromkeys(("assignee_id", "parent_title", "overdue_at", "section_order", "claimed_until"), STRING),
    **dict.fromkeys(("rotate_ids", "blocker_ids"), array(STRING)),
    **dict.fromkeys(("waiting", "overdue"), BOOLEAN),
    comment_count=INTEGER,
    comments=array(record(dict.fromkeys(("id", "by", "when", "text"), STRING), own=BOOLEAN)),
)


def app_task(presenter: Presenter, todo: Todo, task: Task) -> Task:
    """`task` is the todo as the model is shown it."""
    workspace, known = presenter.workspace, presenter.known
    members, parent = workspace.member_names(todo.list_id), known.get(todo.parent_id or "")
    overdue_at = overdue_from(todo, known, presenter.zone)
    facts = {
        "assignee_id": todo.assignee_id in members and member_handle(todo.assignee_id or ""),
        "rotate_ids": [member_handle(user_id) for user_id in todo.rotation if user_id in members],
        "blocker_ids": list(todo.blocked_by),
        "parent_title": parent and parent.title,
        "waiting": (todo.start or todo.someday or parent) and waits_until(todo, known) > presenter.today,
        "overdue": overdue_at and overdue_at <= workspace.now,
        "overdue_at": overdue_at and overdue_at.isoformat(),
        "section_order": todo.section and f"{todo.section_rank:f}",
        "claimed_until": "claimed_by" in task and todo.claimed_until and todo.claimed_until.isoformat(),
        "comment_count": todo.comment_count,
    }
    if shown := task.get("comments"):
        comments = zip(presenter.comments[todo.id][-len(shown) :], shown, strict=True)
        facts["comments"] = [
            each | {"id": comment.id, "own": comment.author_id == workspace.profile.user_id}
            for comment, each in comments
        ]
    # One that was only just added has no position yet, and comes last.
    order = "999999999999999" if todo.order is None else f"{todo.order:f}"
    return {**task, "list_id": todo.list_id, "order": order, **{name: value for name, value in facts.items() if value}}


def app_context(workspace: Workspace) -> Json:
    profile = workspace.profile
    lists = []
    for each in workspace.live_lists():
        roles = {member.user_id: member.role for member in each.members}
        members = [
            {"id": member_handle(user_id), "name": name, "role": roles.get(user_id, "owner")}
            for user_id, name in workspace.member_names(each.id).items()
        ]
        flags = {name: True for name in ("inbox", "archived") if getattr(each, name)}
        lists.append(
            {
                "id": each.id,
                "name": each.name,
                "open": each.open,
                "role": each.role,
                "revision": each.revision,
                "members": members,
                **flags,
            }
        )
    return {
        "lists": lists,
        "me": {"id": member_handle(profile.user_id), "name": profile.display_name, "has_name": profile.has_name},
        "now": workspace.now.isoformat(),
        "today": workspace.today.isoformat(),
        "timezone": workspace.zone.key,
        "has_feed": profile.has_feed,
    }


def overview_data(overview: Overview) -> Json:
    more: defaultdict[str, defaultdict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for section in overview.sections:
        more[section.list_id]["sections"].append(section.name)
    for link in overview.invitations:
        expires = link.expires_at.astimezone(overview.workspace.zone).isoformat()[:16]
        more[link.list_id]["invitations"].append({"id": link.id, "role": link.role, "expires": expires})
    data = app_context(overview.workspace)
    return data | {
        "lists": [each | more[each["id"]] for each in data["lists"]],
        "tags": [{"name": tag.name, "open": tag.open} for tag in overview.tags],
        "assigned_to_me": overview.assigned_to_me,
    }


def refuse_if_changed(was: Mapping[str, Any], draft: Draft, todo: Todo) -> None:
    """`was` holds fields as the app last showed them."""
    if "notes" in was:
        draft.need_notes(todo)
    presenter = Presenter(draft.workspace, draft.todos, in_full=True)
    now = app_task(presenter, todo, presenter.show(todo)[0])
    if fields := [name for name, value in was.items() if (now.get(name) or None) != (value or None)]:
        raise Refused(
            f"Todo {todo.id} was changed since, so this edit was not applied.", "changed_since", fields=fields
        )
