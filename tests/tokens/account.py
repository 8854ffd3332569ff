"""An account whose list "Shop" is what a limited token may reach. All else in it has the word "hidden"."""

from types import SimpleNamespace

from tests.support.calls import add, edit, invite, share
from tests.support.connections import reused_connection

KINDS = {
    "full": {},
    "read_only": {"read_only": True},
    "one_list": {"only_list": "Shop"},
    "one_list_read_only": {"only_list": "Shop", "read_only": True},
    "inbox": {"only_list": "Inbox"},
}


def account(new_user):
    user, helper, friend = (new_user(timezone="UTC", name=name) for name in ("Ann", "Ben", "hidden friend"))
    share(user, "Shop", helper)
    todo = add(user, "Schema", list="Shop", due="today", tags=["db"])
    own = add(user, "Buy milk", due="today")

    other = add(user, "hidden todo", list="hidden list", due="today", tags=["hidden"], section="hidden section")
    trashed = add(user, "hidden trash", list="hidden list")
    user.call("delete_todos", ids=[trashed])
    share(user, "hidden list", friend)
    edit(user, trashed, status="restored")  # the friend never saw it, so its history goes to the Inbox
    edit(friend, other, comment="hidden comment")
    for home in ("Shop", "Inbox"):
        edit(
            user,
            add(user, "hidden title", list="hidden list", notes="hidden"),
            title="Moved",
            clear=["notes"],
            list=home,
        )
    user.call("save_list", list="Shop", folder="hidden folder")
    user.call("save_list", list="hidden list", folder="hidden folder", notes="hidden notes", muted=True)
    invite(user, "hidden list")
    user.call("save_filter", name="hidden filter", where={"list": "hidden list"})
    user.call("plan_day", todos=[other, todo])
    edit(user, other, spent=777, comment="hidden work")
    edit(user, other, timer="start")
    settings = user.call("update_settings", digest="07:00").data["change"]
    friend.call("save_list", list="hidden invitation")
    link = invite(friend, "hidden invitation")
    (hidden_list,) = (each for (each,) in user.sql("select id from duebook.lists where name = 'hidden list'"))
    ((shop,),) = user.sql("select id from duebook.lists where name = 'Shop'")
    change = user.call("update_todos", changes=[{"id": each, "priority": "high"} for each in (todo, own, other)])
    secrets = ("hidden", other, trashed, hidden_list)
    return SimpleNamespace(
        user=user,
        todo=todo,
        own=own,
        other=other,
        link=link,
        change=change.data["change"],
        secrets=secrets,
        list_id=hidden_list,
        shop_id=shop,
        settings=settings,
    )


def stored(stack, home):
    """All that the user can read, and so all that a call of theirs could change."""
    with reused_connection(stack.superuser_url) as database:
        tables = readable_tables(database)
    return sorted(home.user.sql(" union all ".join(f"select each::text from duebook.{table} each" for table in tables)))


def readable_tables(database):
    rows = database.execute("""
        select relname from pg_class where relnamespace = 'duebook'::regnamespace and relkind = 'r'
          and has_table_privilege('authenticated', oid, 'select')""")
    return [name for (name,) in rows]
