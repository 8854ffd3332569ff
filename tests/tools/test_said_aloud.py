"""A reply says what it leaves out, or what a person would wrongly assume."""

from tests.tools.helpers import add, complete, share


def test_the_agenda_names_what_is_due_in_its_days_but_has_not_started(user):
    add(user, "Essay", due="+13d", start="+8d")
    add(user, "Taxes", due="+40d", start="+8d")
    agenda = user.call("get_agenda", days=14)
    assert not agenda.tasks and '"Essay"' in agenda.data["note"] and "2027-01-15" in agenda.data["note"]
    assert "Taxes" not in agenda.text and "note" not in user.call("get_agenda", days=7).data


def test_a_review_names_the_lists_with_nothing_ready(user):
    add(user, "Dress", list="Wedding", start="someday")
    add(user, "Weed", list="Garden")
    assert user.call("get_agenda", review=True).data["note"] == 'Lists with nothing ready: "Wedding".'


def test_a_step_put_into_a_chain_names_what_does_not_wait_for_it(user):
    user.call("add_todos", todos=[{"title": "Migrate"}, {"title": "Remove", "blocked_by": ["migrate"]}])
    assert '"Remove"' in user.call("add_todo", title="Docs", after="migrate", blocked_by=["migrate"]).data["note"]
    assert 'Now ready: "Docs"' in user.call("complete_todo", title="migrate").text


def test_completed_by_assignee_points_to_who_ticked(user, other):
    share(user, "Home", other)
    complete(other, add(user, "Bins", list="Home"))
    assert "list_changes" in user.call("list_todos", assignee="Ben", completed_from="-7d").data["note"]


def test_archiving_counts_the_open_todos_that_it_hides(user):
    add(user, "Invoice", list="Acme")
    assert "hides its 1 open todo" in user.call("save_list", list="Acme", archived=True).text
