"""A reply says what it leaves out, or what a person would wrongly assume."""

from tests.support.calls import add, complete, edit, share, titles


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


def test_mine_is_all_but_other_members_and_assignee_me_says_what_it_leaves_out(user, other):
    share(user, "Home", other)
    for title, fields in {
        "Own": {"list": None},
        "Free": {},
        "Me": {"assignee": "me"},
        "Ben": {"assignee": "Ben"},
    }.items():
        add(user, title, **{"list": "Home"} | fields)
    assert titles(user, mine=True) == ["Own", "Free", "Me"] and titles(user, unassigned=True) == ["Own", "Free"]
    moved = user.call("update_todos", changes=[{"where": {"assignee": "me"}, "due": "tomorrow"}])
    assert len(moved.tasks) == 1 and "`mine`" in moved.data["note"]


def test_a_search_reaches_comments_but_a_change_does_not(user):
    edit(user, add(user, "Refactor"), comment="Look at Séssion.py")
    assert titles(user, query="refactor session.py") == ["Refactor"]
    assert not user.call("delete_todos", where={"query": "session.py"}).tasks


def test_deadlines_shift_only_when_asked_to(user):
    add(user, "Report", due="+1d", deadline="+2d")
    add(user, "Call", due="+1d")
    moved = user.call("update_todos", changes=[{"where": {"list": "Inbox"}, "shift_deadline": 7}])
    assert [(todo["due"], todo["deadline"]) for todo in moved.tasks] == [("2027-01-03", "2027-01-11")]
    assert "without a deadline" in moved.data["note"]


def test_a_daily_subtask_of_a_weekly_parent_is_not_moved_over_days_that_it_has_covered(user):
    parent = add(user, "Week", due="today", repeat="FREQ=WEEKLY")
    daily = add(user, "Day", parent=parent, due="today", repeat="FREQ=DAILY")
    for _ in range(3):
        daily = complete(user, daily)["id"]
    complete(user, parent)
    assert {todo["due"] for todo in user.call("list_todos", status="open").tasks} == {"2027-01-09"}


def test_a_time_to_ring_on_a_repeat_says_that_it_rings_once_and_what_would_repeat(user):
    yearly = {"due": "2027-03-14", "repeat": "FREQ=YEARLY", "remind_at": ["2027-02-28T09:00"]}
    assert "for this occurrence only" in user.call("add_todo", title="Insurance", **yearly).data["note"]
    later = add(user, "Tax", remind_at=["2027-02-28T09:00"])
    assert "`remind`" in edit(user, later, repeat="FREQ=YEARLY").data["note"]


def test_a_named_todo_that_needed_no_change_is_marked(user):
    changes = [
        {"id": add(user, title, priority=was), "priority": "high"} for title, was in (("A", "high"), ("B", "low"))
    ]
    lines = user.call("update_todos", changes=changes).text.splitlines()
    assert [line.endswith("was already so") for line in lines[1:3]] == [True, False]
