"""A personal token's life: where it opens doors, and what ends it."""

import psycopg
import pytest

from duebook.domain.errors import Refused
from tests.db.helpers import rows_with
from tests.support.calls import add, share, titles, undo


def works(holder):
    status = holder.post("tools/call", {"name": "list_todos", "arguments": {}}).status_code
    assert status in (200, 401)
    return status == 200


def test_a_token_acts_as_its_user_under_its_own_name_and_only_its_hash_is_stored(stack, new_user):
    user = new_user()
    script = stack.personal_token(user, "Nightly job")
    add(script, "Rotate the logs")
    assert titles(user) == ["Rotate the logs"]
    assert user.call("list_changes").data["changes"][0]["via"] == "Nightly job"
    assert script.token.startswith("duebook_pat_") and rows_with(stack, script.token.removeprefix("duebook_pat_")) == []


@pytest.mark.parametrize(
    "ending",
    [
        "delete from duebook.personal_tokens where user_id = %s",
        "update duebook.personal_tokens set expires_at = now() where user_id = %s",
        "update auth.users set encrypted_password = 'another' where id = %s",
        "update auth.users set banned_until = 'infinity' where id = %s",
        "update auth.users set deleted_at = now() where id = %s",
        "delete from auth.users where id = %s",
    ],
)
def test_it_ends_at_once(stack, new_user, ending):
    script = stack.personal_token(new_user(), days=1)
    assert works(script)
    with psycopg.connect(stack.superuser_url) as database:
        database.execute(ending, [script.id])
    assert not works(script)
    assert script.post("tools/list").status_code == 401


def test_a_token_for_one_list_works_only_while_its_user_has_that_list(stack, new_user):
    owner, guest = new_user(), new_user()
    share(owner, "Home", guest)
    owners, guests = (stack.personal_token(each, only_list="Home") for each in (owner, guest))
    deleted = owner.call("delete_list", list="Home")
    assert not works(owners) and not works(guests)
    undo(owner, deleted)
    assert works(owners) and works(guests)
    guest.call("set_member", list="Home", member="me", role="none")
    assert works(owners) and not works(guests)


def test_a_token_needs_a_name_and_a_list_that_exists(stack, new_user):
    with pytest.raises(Refused, match="name"):
        stack.personal_token(user := new_user(), " ")
    with pytest.raises(Refused, match="no list"):
        stack.personal_token(user, only_list="Nowhere")
