"""`duebook wait`"""

import math
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, NamedTuple

import typer

from duebook.cli.options import AgentOption, JsonOption, ListOption
from duebook.cli.tool_client import Exit, Json, ToolClient, tool_client
from duebook.domain.errors import Unavailable

_POLL_SECONDS = 2
_SHOWN = 20


class _Snapshot(NamedTuple):
    etag: str
    ready: dict[str, Json]
    holders: dict[str, str]  # agents' labels by todo
    history: dict[str, Json]  # by id, back to the snapshot before


def command(
    in_list: ListOption = None,
    timeout: Annotated[float | None, typer.Option(min=0, metavar="SECONDS", help="Then exit with 3.")] = None,
    agent: AgentOption = None,
    as_json: JsonOption = False,
) -> None:
    """Wait until someone else makes a todo ready, or comments."""
    deadline = time.monotonic() + (math.inf if timeout is None else timeout)
    with tool_client(as_json) as client:
        before = _read(client, in_list, None)
        while (left := deadline - time.monotonic()) > 0:
            time.sleep(min(_POLL_SECONDS, left))
            with suppress(Unavailable):  # a wait outlasts a restart of the server
                if _etag(client, before.etag) == before.etag:
                    continue
                now = _read(client, in_list, before)
                changes = [change for key, change in now.history.items() if key not in before.history]
                # Otherwise its todos and its history may not match, and the next round reads both again.
                is_consistent = _etag(client, now.etag) == now.etag
                ready = _made_ready(before, now, changes, agent) if is_consistent else []
                if (commented := _commented(client, changes)) or ready:
                    client.print(_report(ready, commented), {"ready": ready, "commented": commented})
                    return
                before = now if is_consistent else before
        client.print("Nothing new before the timeout.", {"ready": [], "commented": []})
    raise typer.Exit(Exit.NOTHING)


def _etag(client: ToolClient, known: str | None) -> str:
    return str(client.data("sync_todos", etag=known)["etag"])


def _pages(client: ToolClient, tool: str, **arguments: object) -> Iterator[Json]:
    cursor = None
    while True:
        yield (page := client.call(tool, {**arguments, "cursor": cursor}))
        if not (cursor := page["structuredContent"].get("next_cursor")):
            return


def _todos(client: ToolClient, **conditions: object) -> dict[str, Json]:
    pages = _pages(client, "list_todos", sort="plan", limit=200, **conditions)
    return {todo["id"]: todo for page in pages for todo in page["structuredContent"]["tasks"]}


def _read(client: ToolClient, name: str | None, before: _Snapshot | None) -> _Snapshot:
    etag = _etag(client, None)
    ready = _todos(client, list=name, ready=True, mine=True, without_tags=["human"])
    holders = {key: todo["claimed_by"] for key, todo in _todos(client, list=name, claimed=True).items()}
    history: dict[str, Json] = {}
    for page in _pages(client, "list_changes", list=name, app=True):
        history |= {change["change"]: change for change in page["_meta"]["duebook"]["changes"]}
        if not before or history.keys() & before.history.keys():
            break
    return _Snapshot(etag, ready, holders, history)


def _events(change: Json) -> list[Json]:
    return [event for part in change["parts"] for event in part.get("did", ())]


def _made_ready(before: _Snapshot, now: _Snapshot, changes: list[Json], agent: str | None) -> list[Json]:
    """History does not hold claims, so one that has ended counts unless it had the waiting agent's label."""
    own = [change for change in changes if change.get("this_credential")]
    new = now.ready.keys() - before.ready.keys()
    new -= {todo_id for change in own for event in _events(change) for todo_id in event.get("ids", ())}
    new -= {todo_id for todo_id, label in before.holders.items() if label == agent}
    if len(own) == len(changes):
        new &= before.holders.keys()
    return [todo for todo_id, todo in now.ready.items() if todo_id in new]


def _commented(client: ToolClient, changes: list[Json]) -> list[Json]:
    """Each todo with its comments."""
    events = (event for change in changes if not change.get("this_credential") for event in _events(change))
    ids = [todo_id for event in events if event["verb"] == "commented" for todo_id in event.get("ids", ())]
    return client.data("list_todos", ids=list(dict.fromkeys(ids))[:_SHOWN])["tasks"] if ids else []


def _report(ready: list[Json], commented: list[Json]) -> str:
    from duebook.domain.text import quoted

    lines = [f"Ready: {todo['id']} {todo['title']}" for todo in ready[:_SHOWN]]
    lines += [f"And {len(ready) - _SHOWN} more are ready."] if len(ready) > _SHOWN else []
    for todo in commented:
        latest = (f"{quoted(each['by'])}: {quoted(each['text'], 2000)}" for each in todo.get("comments", ())[-3:])
        lines += [f"Commented: {todo['id']} {todo['title']}", *(f"  {line}" for line in latest)]
    return "\n".join(lines)
