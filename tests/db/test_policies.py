"""Every table by direct SQL, as an owner, an editor, a viewer, a removed member and a stranger."""

import json

import psycopg
import pytest
from psycopg.errors import InsufficientPrivilege

from tests.db.helpers import request_of
from tests.support.calls import add
from tests.tools.household import OWNER, READERS, ROLES, WRITERS, household

NOBODY = ()
NEW_TODO = """
    insert into duebook.todos (id, list_id, position, search, title, tags, tag_keys, repeat_from_completion,
      due_shift, start_shift, added_at)
    values ('new', %(list)s, 0, '', '', '{}', '{}', false, 0, 0, now())"""
NEW_CHANGE = """
    insert into duebook.changes (list_id, made_at, position, id, parts, author_id, action, reverts, summary,
      before, after)
    values (%(list)s, now(), 0, 'new', 1, {author}, 'edit', false, '', '{{}}', '{{}}')"""
REMOVE = "select duebook.end_membership(jsonb_build_object('list_id', %(list)s::text, 'member_id', {member}::text))"
NEW_COMMENT = "insert into duebook.comments values ('new', %(todo)s, {author}, 'x', 'x', now(), false)"
SET_ROLE = """
    select duebook.set_role(
      jsonb_build_object('list_id', %(list)s::text, 'member_id', {member}::text, 'role', '{role}'))"""
SEE_EACH_OTHER = """
    create policy see_each_other on duebook.members for select to authenticated
    using (list_id in (select duebook.my_list_ids('viewer')))"""
OTHER_MEMBERS = "select from duebook.members where user_id <> duebook.me()"

STATEMENTS = {
    "select from duebook.todos where list_id = %(list)s": READERS,
    "select from duebook.changes where list_id = %(list)s": READERS,
    "select from duebook.recent_changes where list_id = %(list)s": READERS,
    "select from duebook.comments where todo_id = %(todo)s": READERS,
    "select from duebook.tombstones where list_id = %(list)s": READERS,
    "select from duebook.time_entries where list_id = %(list)s": READERS,
    "select from duebook.personal_settings where list_id = %(owners_inbox)s": OWNER,
    "update duebook.personal_settings set value = '1' where list_id = %(owners_inbox)s": OWNER,
    "delete from duebook.personal_settings where list_id = %(owners_inbox)s": OWNER,
    "insert into duebook.personal_settings values (%(owners_inbox)s, 'new', '1')": OWNER,
    "insert into duebook.personal_settings values (%(list)s, 'new', '1')": NOBODY,
    "update duebook.comments set minutes = 1": NOBODY,
    "select from duebook.former_members": NOBODY,
    "select from duebook.lists where id = %(list)s": READERS,
    "select from duebook.my_lists where id = %(list)s": READERS,
    "select from duebook.members where list_id = %(list)s": READERS,
    "select from json_array_elements((duebook.list_members(%(list)s)).members)": READERS,
    "select from duebook.invitations where list_id = %(list)s": OWNER,
    "select from duebook.profiles where user_id = %(owner)s": OWNER,
    OTHER_MEMBERS: NOBODY,
    "select from duebook.deployment": NOBODY,
    "select from duebook.session_audiences": NOBODY,
    "select from auth.users": NOBODY,
    NEW_TODO: WRITERS,
    "update duebook.todos set title = 'x' where list_id = %(list)s": WRITERS,
    "update duebook.todos set list_id = %(inbox)s where list_id = %(list)s": WRITERS,
    "update duebook.todos set list_id = %(list)s where list_id = %(inbox)s": WRITERS,
    "update duebook.todos set list_id = %(owners_inbox)s where list_id = %(list)s": OWNER,
    "delete from duebook.todos where list_id = %(list)s": WRITERS,
    NEW_CHANGE.format(author="duebook.me()"): WRITERS,
    NEW_CHANGE.format(author="%(owner)s"): OWNER,
    NEW_COMMENT.format(author="duebook.me()"): WRITERS,
    NEW_COMMENT.format(author="%(owner)s"): OWNER,
    "update duebook.comments set text = 'x'": NOBODY,
    "delete from duebook.comments where todo_id = %(todo)s": OWNER,  # who wrote it
    "delete from duebook.tombstones": NOBODY,
    "update duebook.lists set revision = 0, open_count = 0": NOBODY,
    SET_ROLE.format(member="%(viewer)s", role="editor"): OWNER,
    SET_ROLE.format(member="%(viewer)s", role="owner"): NOBODY,
    SET_ROLE.format(member="%(owner)s", role="viewer"): NOBODY,
    "select where duebook.cancel_invitations(jsonb_build_object('list_id', %(list)s::text))::text <> '0'": OWNER,
    "update duebook.changes set summary = ''": NOBODY,
    "delete from duebook.changes": NOBODY,
    "update duebook.lists set name = 'x' where id = %(list)s": OWNER,
    "update duebook.lists set deleted_at = now() where id = %(list)s": OWNER,
    "update duebook.lists set name = 'x' where id = %(inbox)s": NOBODY,
    "update duebook.lists set sections = '{x}' where id = %(list)s": WRITERS,
    "update duebook.members set muted = true where list_id = %(list)s": READERS,
    "update duebook.members set muted = true where user_id <> duebook.me()": NOBODY,
    "update duebook.lists set notes = 'x' where id = %(list)s": WRITERS,
    "update duebook.lists set someday = true where id = %(list)s": OWNER,
    "update duebook.members set folder = 'x' where list_id = %(list)s": READERS,
    "update duebook.members set joined_position = null": NOBODY,
    "update duebook.lists set shared = false": NOBODY,
    "insert into duebook.lists (id, name, name_key) values ('new', '', '')": NOBODY,
    "delete from duebook.lists": NOBODY,
    "insert into duebook.members values (duebook.me(), %(list)s, 'owner', '', '')": NOBODY,
    "update duebook.members set role = 'owner'": NOBODY,
    "delete from duebook.members": NOBODY,
    REMOVE.format(member="%(viewer)s"): ("owner", "viewer"),
    REMOVE.format(member="%(owner)s"): NOBODY,
    "insert into duebook.invitations values ('x', %(list)s, 'editor', 'infinity')": NOBODY,
    "update duebook.invitations set used = false": NOBODY,
    "delete from duebook.invitations": NOBODY,
    """select duebook.invite(jsonb_build_object('list_id', %(list)s::text, 'role', 'editor', 'secret_hash', '00'))""": (
        OWNER
    ),
    "update duebook.profiles set display_name = 'x' where user_id = %(owner)s": OWNER,
    "update duebook.profiles set user_id = %(owner)s": NOBODY,
    "insert into duebook.profiles values (gen_random_uuid(), 'x')": NOBODY,
    "delete from duebook.profiles": NOBODY,
}


@pytest.fixture(scope="module")
def home(new_user):
    return household(new_user)


def inbox_of(person):
    return person.sql("select id from duebook.lists where inbox")[0][0]


@pytest.mark.parametrize("members_see_each_other", [False, True])
@pytest.mark.parametrize("role", ROLES)
def test_what_each_role_reaches(stack, clock, home, role, members_see_each_other):
    """Each policy is right by itself: one more on `members` widens nothing else."""
    person, owner = home.people[role], home.people["owner"]
    add(person, "Own")
    params = {
        "list": owner.sql("select list_id from duebook.todos where id = %s", [home.todo])[0][0],
        "inbox": inbox_of(person),
        "owners_inbox": inbox_of(owner),
        "todo": home.todo,
        "owner": owner.id,
        "viewer": home.people["viewer"].id,
    }

    def reaches(statement):
        try:
            with database.transaction(force_rollback=True):
                return database.execute(statement, params).rowcount > 0
        except InsufficientPrivilege:
            return False

    expected = STATEMENTS | ({OTHER_MEMBERS: READERS} if members_see_each_other else {})
    caller = request_of(person.id, person.session_id, clock().isoformat())
    with psycopg.connect(stack.superuser_url) as database, database.transaction(force_rollback=True):
        if members_see_each_other:
            database.execute(SEE_EACH_OTHER)
        database.execute("set local session authorization duebook_server")
        database.execute("select duebook.become_user(%s)", [caller])
        assert [each for each, allowed in expected.items() if reaches(each) != (role in allowed)] == []
        assert database.execute("select count(*) = count(distinct id) from duebook.my_lists").fetchone() == (True,)


def test_a_forgotten_where_touches_only_ones_own_rows(new_user):
    first, second = new_user(), new_user()
    add(first, "First")
    add(second, "Second")
    assert first.sql("update duebook.todos set title = 'Changed'") == first.sql("delete from duebook.todos") == 1
    assert second.sql("select title from duebook.todos") == [("Second",)]


def test_making_a_list_with_a_known_id_gives_no_way_in(home):
    ((taken,),) = home.people["owner"].sql("select list_id from duebook.todos where id = %s", [home.todo])
    new_lists = json.dumps([{"id": taken, "name": "x", "name_key": "x", "archived": False}])
    with pytest.raises(psycopg.errors.UniqueViolation):
        home.people["removed"].sql("select duebook.create_lists(%s)", [new_lists])
