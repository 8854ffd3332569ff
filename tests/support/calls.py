"""Short forms of the commonest calls."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier


def add(user, title, **fields):
    """The new todo's id."""
    return user.call("add_todo", title=title, **fields).tasks[0]["id"]


def add_many(user, todos):
    for first in range(0, len(todos), 200):
        user.call("add_todos", todos=todos[first : first + 200])


def get(user, todo_id):
    """As a write would show it."""
    (todo,) = user.call("list_todos", ids=[todo_id]).tasks
    del todo["added_on"]
    return todo


def edit(user, todo_id, **fields):
    return user.call("update_todos", changes=[{"id": todo_id, **fields}])


def edit_refused(user, todo_id, **fields):
    return user.refused("update_todos", changes=[{"id": todo_id, **fields}])


def complete(user, todo_id):
    """The next occurrence, or None."""
    return next((todo for todo in user.call("complete_todo", id=todo_id).tasks if not todo["completed"]), None)


def note(reply):
    return reply.data.get("note", "")


def undo(user, reply):
    return user.call("undo", change=reply.data["change"])


def pages(user, tool="list_todos", **arguments):
    cursor = None
    while True:
        yield (page := user.call(tool, cursor=cursor, **arguments))
        if not (cursor := page.data.get("next_cursor")):
            return


def find(user, **conditions):
    return [todo for page in pages(user, limit=200, **conditions) for todo in page.tasks]


def titles(user, **conditions):
    return [todo["title"] for todo in find(user, **conditions)]


def ids_by_title(reply):
    return {todo["title"]: todo["id"] for todo in reply.tasks}


def list_names(user):
    return [each["name"] for each in user.call("get_agenda").data["lists"]]


def summaries(user, **conditions):
    return [change["summary"] for change in user.call("list_changes", **conditions).data["changes"]]


def invite(owner, list_name, role=None):
    return owner.call("share_list", list=list_name, role=role).data["link"]


def share(owner, list_name, guest, role=None):
    """The name under which the guest sees the list, which is made if need be."""
    owner.call("save_list", list=list_name)
    return guest.call("join_list", link=invite(owner, list_name, role)).data["list"]


def members_of(user, list_name):
    (found,) = (each for each in user.call("list_lists").data["lists"] if each["name"] == list_name)
    return found["members"]


def attempt(user, tool, **arguments):
    """The raw result, whether it is an error or not."""
    return user.rpc("tools/call", {"name": tool, "arguments": arguments})


def race(calls):
    """Starts all at once, and gives their results in order."""
    start = Barrier(len(calls))

    def run(call):
        start.wait()
        return call()

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(run, calls))
