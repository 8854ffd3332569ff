"""One shared list, and a person in each relation to it."""

from types import SimpleNamespace

from tests.support.calls import add, edit, ids_by_title, invite, share

ROLES = ("owner", "editor", "viewer", "removed", "stranger")
READERS, WRITERS, OWNER = ROLES[:3], ROLES[:2], ROLES[:1]


def household(new_user):
    """Whatever the list holds has the word "secret" in it."""
    people = {role: new_user(timezone="UTC", name=role) for role in ROLES}
    owner = people["owner"]
    for role in ("editor", "viewer", "removed"):
        share(owner, "Home", people[role], "viewer" if role == "viewer" else "editor")
    ids = ids_by_title(owner.call("add_todo", title="secret todo", list="Home", due="today", subtasks=["secret sub"]))
    edit(owner, ids["secret todo"], comment="secret comment")
    edit(owner, ids["secret todo"], add_tags=["secret"], spent=30)
    owner.call("save_filter", name="Undated", where={"undated": True})
    trashed = add(owner, "secret trash", list="Home")
    owner.call("delete_todos", ids=[trashed])
    edit(owner, add(owner, "Moved out", list="Home"), list="Inbox")
    change = edit(people["removed"], ids["secret todo"], notes="secret notes").data["change"]
    owner.call("set_member", list="Home", member="removed", role="none")
    invite(owner, "Home")
    return SimpleNamespace(
        people=people, todo=ids["secret todo"], subtask=ids["secret sub"], trashed=trashed, change=change
    )


def stored(home):
    """All that the owner can see."""
    tables = ("todos", "comments", "lists", "changes", "invitations", "my_lists")
    rows = " union all ".join(f"select each::text from duebook.{table} each" for table in tables)
    return sorted(home.people["owner"].sql(rows))
