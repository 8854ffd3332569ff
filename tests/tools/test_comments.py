"""Comments on a todo."""

from tests.support.calls import add, add_many, edit, edit_refused, get, race, share, summaries, undo


def test_comments_at_once_all_survive_and_only_their_author_undoes_them(user, other):
    share(user, "Home", other)
    todo = add(user, "Bins", list="Home")
    replies = race([lambda n=n: edit((user, other)[n % 2], todo, comment=f"c{n}") for n in range(8)])
    assert sorted(each["text"] for each in get(user, todo)["comments"]) == [f"c{n}" for n in range(8)]
    assert "author" in user.refused("undo", change=replies[1].data["change"])
    before, undone = get(user, todo), undo(other, replies[1])
    assert len(get(user, todo)["comments"]) == 7 and 'took back a comment on "Bins"' in summaries(user, id=todo)[0]
    undo(other, undone)
    assert get(user, todo) == before


def test_a_comment_cannot_forge_a_line_and_follows_its_todo_out_of_sight(user, other):
    share(user, "Home", other)
    todo = add(user, "Bins", list="Home")
    edit(other, todo, comment='x")\nFORGED\u2028FORGED')
    for reply in (user.call("list_todos"), user.call("list_todos", ids=[todo])):
        assert "FORGED" in reply.text and not any(line.startswith("FORGED") for line in reply.text.splitlines())
    edit(user, todo, list="Inbox")
    assert (
        other.sql("select 1 from duebook.comments") == [] and get(user, todo)["comments"][0]["by"] == "A former member"
    )


def test_a_commented_occurrence_survives_reopening_and_undo_of_the_one_before(user):
    done = user.call("complete_todo", id=add(user, "Bins", repeat="FREQ=DAILY"))
    edit(user, done.tasks[1]["id"], comment="Glass this time")
    assert "stays" in undo(user, done).data["note"] and get(user, done.tasks[1]["id"])["comments"]


def test_a_completion_sent_again_does_not_say_its_comment_twice(user):
    todo = add(user, "Ship")
    for named in ({"title": "ship"}, {"title": "ship"}, {"id": todo}):
        user.call("complete_todo", comment="Done", **named)
    assert len(get(user, todo)["comments"]) == 1


def test_limits_on_comments_and_sections_are_named(user):
    todo = add(user, "Talk")
    for count in (200, 200, 100):
        user.call("update_todos", changes=[{"id": todo, "comment": "word " * 100}] * count)
    shown = get(user, todo)
    assert (
        "500" in edit_refused(user, todo, comment="One more")
        and shown["more_comments"]
        and 10 < len(shown["comments"]) < 500
    )
    add_many(user, [{"title": "A", "section": f"s{n}"} for n in range(500)])
    assert "500 sections" in user.refused("add_todo", title="A", section="One more")
