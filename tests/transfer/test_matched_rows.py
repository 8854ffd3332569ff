"""Rows that match a todo by what they say: one made by hand, or by a release that did not know rows by id."""

import psycopg
import pytest

from tests.formats.helpers import zipped
from tests.support.calls import add, edit, list_names, share, titles
from tests.transfer.helpers import added
from tests.web.visitor import text_of

PLAN = "# Shed\n## Phase 1\n### Checks\n- [ ] Level\n  - [ ] Borrow one\n## Phase 2\n- [ ] Roof\n"
PLAN_AS_RELEASED = [
    {"title": "Level", "list": "Checks", "subtasks": ["Borrow one"]},
    {"title": "Roof", "list": "Phase 2"},
]


def upgrade(stack, user):
    with psycopg.connect(stack.admin_url) as db:
        db.execute(
            "update duebook.profiles set row_ids_since = nextval('duebook.positions') where user_id = %s", [user.id]
        )


@pytest.mark.parametrize("text", ["- [ ] Mow\n", '[{"uuid": "1", "description": "Mow"}]'])
@pytest.mark.parametrize("change", [{"status": "completed"}, {"list": "Garden"}, {"title": "Cut the grass"}])
def test_a_matched_row_stays_out_until_its_todo_is_deleted(new_user, text, change):
    user = new_user()
    mow = add(user, "Mow")
    assert "change" not in user.call("import_todos", text=text).data
    edit(user, mow, **change)
    assert added(user, text) == []
    edit(user, mow, status="trashed")
    assert added(user, text) == ["Mow"]


def test_a_todo_is_known_by_the_rows_of_several_files_but_not_by_a_preview(new_user):
    user, files = new_user(), [f'[{{"uuid": "{number}", "description": "Mow"}}]' for number in range(3)]
    add(user, "Mow")
    for text in files:
        user.call("import_todos", text=text, preview=text == files[2])
    user.call("complete_todo", title="Mow")
    assert [added(user, text) for text in files] == [[], [], ["Mow"]]


def test_a_viewers_match_lasts_and_is_theirs_alone(new_user):
    ann, ben, text = new_user(), new_user(), "# Garden\n- [ ] Mow\n"
    share(ann, "Garden", ben, "viewer")
    ann.call("add_todo", title="Mow", list="Garden")
    ben.call("import_todos", text=text)
    ann.call("complete_todo", title="Mow")
    assert ben.call("import_todos", text=text).data["already_there"] == 1
    assert ann.sql("select todo_id from duebook.import_matches") == []
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        ann.sql("insert into duebook.import_matches select %s, id, '{}' from duebook.todos", [ben.id])


def test_a_plan_that_was_imported_into_its_inner_headings_is_not_doubled(new_user, stack):
    user = new_user()
    user.call("add_todos", todos=PLAN_AS_RELEASED)
    upgrade(stack, user)
    assert user.call("import_todos", text=PLAN).data["already_there"] == 3
    assert "Shed" not in list_names(user)
    user.call("complete_todo", title="Roof")
    (door,) = user.call("import_todos", text=PLAN + "- [ ] Door\n").tasks
    assert (door["title"], door["list"], door["section"]) == ("Door", "Shed", "Phase 2")


def test_later_todos_in_a_list_named_like_an_inner_heading_take_nothing_from_a_plan(new_user, stack):
    upgrade(stack, user := new_user())
    user.call("add_todos", todos=PLAN_AS_RELEASED)
    assert added(user, PLAN) == ["Level", "Borrow one", "Roof"]


def test_a_zip_that_was_imported_into_the_inbox_is_not_doubled(new_user, stack, browser_of):
    visitor = browser_of(user := new_user())
    user.call("add_todos", todos=[{"title": "Milk"}, {"title": "Report"}])
    upgrade(stack, user)
    content = zipped({"Shop.csv": "title\nMilk\nEggs\n", "Work.csv": "title\nReport\n"})
    fields = {"csrf_token": visitor.csrf_token, "previewed": "a.zip"}
    done = visitor.post("/account/import", data=fields, files={"file": ("a.zip", content)}, follow_redirects=True)
    assert "Imported 1 todo" in text_of(done)
    assert titles(user, list="Shop") == ["Eggs"]


def test_a_trackers_table_that_was_imported_without_its_dates_and_parents_is_not_doubled(new_user, stack):
    user, text = new_user(), "ID,Team,Title,Due Date,Parent issue\nT-1,Yard,Shed,2027-03-03,\nT-2,Yard,Base,,T-1\n"
    user.call("add_todos", todos=[{"title": "Shed"}, {"title": "Base"}])
    upgrade(stack, user)
    add(user, "Roof")
    assert added(user, text + "T-3,Yard,Roof,2027-03-04,\n") == ["Roof"]
