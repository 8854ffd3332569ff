"""An agent's hold on a todo. It lies outside history, and ends by itself."""

from datetime import timedelta

from duebook.domain.edits.draft import Draft
from duebook.domain.edits.lifecycle import require_live
from duebook.domain.errors import Refused
from duebook.domain.fields import CLAIM_COLUMNS, blank
from duebook.domain.overdue import open_blockers
from duebook.domain.permissions import require_writer
from duebook.domain.text import sha256_hex
from duebook.domain.todo import Todo

HUMAN = "human"  # the tag of todos that no agent is handed


def agent_key(user_id: str, agent: str) -> str:
    return sha256_hex(f"{user_id} {agent}")[:16]


def claim(draft: Draft, todo: Todo, agent: str, minutes: int) -> None:
    """Also renews the agent's own claim."""
    require_live(todo)
    if todo.completed_at:
        raise Refused.of("claim_closed", todo=todo)
    for each in (todo, *draft.ancestors(todo), *draft.descendants(todo)):
        _refuse_if_anothers(draft, each, agent)
    workspace = draft.workspace
    if (todo.claimed_by, todo.claimed_user) != (agent, workspace.profile.user_id):
        todo.lapsed_claim = todo.claimed_by and agent_key(todo.claimed_user or "", todo.claimed_by)
    todo.claimed_by, todo.claimed_user = agent, workspace.profile.user_id
    todo.claimed_until = workspace.now + timedelta(minutes=minutes)
    if blockers := open_blockers(todo, draft.todos):
        draft.warn("claim_blocked", blocker=blockers[0])
    draft.warn_if_out_of_sight(workspace.lists[todo.list_id])


def release(draft: Draft, todo: Todo, agent: str) -> None:
    _refuse_if_anothers(draft, todo, agent)
    blank(todo, CLAIM_COLUMNS)


def _refuse_if_anothers(draft: Draft, todo: Todo, agent: str) -> None:
    workspace = draft.workspace
    require_writer(workspace.lists[todo.list_id])
    holder = todo.claim_at(workspace.now)
    if holder and todo.claimed_until and (holder, todo.claimed_user) != (agent, workspace.profile.user_id):
        until = todo.claimed_until.astimezone(workspace.zone)
        has_lapsed = todo.lapsed_claim == agent_key(workspace.profile.user_id, agent)
        raise Refused.of("claim_lapsed" if has_lapsed else "claim_taken", todo=todo, agent=holder, until=until)
