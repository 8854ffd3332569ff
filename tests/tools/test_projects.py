"""Plans for people and agents. The first tests are each one request, answered by one call."""

import pytest

from tests.support.calls import (
    add,
    add_many,
    complete,
    edit,
    edit_refused,
    find,
    get,
    ids_by_title,
    share,
    summaries,
    titles,
    undo,
)

PLAN = [
    {"title": "Step 1: design", "section": "Phase A"},
    {"title": "Step 2: schema", "section": "Phase B"},
    {"title": "Step 3: endpoints", "section": "Phase B", "subtasks": ["GET", "POST"]},
    {"title": "Step 4: client", "section": "Phase C", "blocked_by": ["step 2", "step 3"]},
    {"title": "Step 5: polish", "section": "Phase C"},
    {"title": "Step 1b: review", "section": "phase a"},
]


@pytest.fixture
def plan(user):
    """The ids, by the titles' last words."""
    saved = user.call("add_todos", todos=[todo | {"list": "App"} for todo in PLAN])
    return {title.split()[-1]: todo for title, todo in ids_by_title(saved).items()}


def order(user, **conditions):
    return [title.split()[-1] for title in titles(user, list="App", sort="plan", **conditions)]


def claim(user, agent, **arguments):
    return [todo["title"].split()[-1] for todo in user.call("claim_todo", agent=agent, **arguments).tasks]


def test_save_this_plan(user, plan):
    assert order(user) == ["design", "review", "schema", "endpoints", "GET", "POST", "client", "polish"]
    assert get(user, plan["client"])["blocked_by"] == [plan["schema"], plan["endpoints"]]
    assert [get(user, plan[name])["section"] for name in ("review", "GET")] == ["Phase A", "Phase B"]
    assert order(user, ready=True) == ["design", "review", "schema", "GET", "POST", "polish"]


def test_put_a_step_between_two(user, plan):
    added = user.call("add_todo", title="Write the migration", after="step 2")
    assert (added.tasks[0]["list"], added.tasks[0]["section"], added.data["total"]) == ("App", "Phase B", 1)
    assert order(user)[2:5] == ["schema", "migration", "endpoints"]


def test_take_the_next_task_so_that_the_other_agent_does_not(user, plan):
    assert (claim(user, "one", list="App"), claim(user, "two", list="App")) == (["design"], ["review"])
    assert claim(user, "one", list="App") == ["design"] and get(user, plan["design"])["claimed_by"] == "one"


def test_done_here_is_the_link_what_did_that_unblock(user, plan):
    assert user.call("complete_todo", title="step 2").data["unblocked"] == []
    done = user.call("complete_todo", title="step 3", comment="https://example.com/pr/7")
    assert done.data["unblocked"] == [plan["client"]] and plan["client"] in done.text
    assert done.tasks[0]["comments"] == [{"by": "Ana", "when": "2027-01-02T12:00", "text": "https://example.com/pr/7"}]
    assert "blocked_by" not in get(user, plan["client"])


def test_where_were_we(user, plan):
    claim(user, "one", id="step 2")
    for text in ("Started", "Tables are in; indexes next. " + "x" * 300):
        edit(user, plan["schema"], comment=text)
    (held,) = user.call("list_todos", claimed=True).tasks
    (latest,) = held["comments"]
    assert held["claimed_by"] == "one" and latest["text"].startswith("Tables are in") and len(latest["text"]) == 201
    assert [len(each["text"]) for each in get(user, plan["schema"])["comments"]] == [7, 329]


def test_we_are_not_doing_step_5_and_here_is_why(user, plan):
    (dropped,) = user.call(
        "update_todos", changes=[{"find": "step 5", "status": "cancelled", "comment": "No time"}]
    ).tasks
    assert (dropped["completed"], dropped["cancelled"], dropped["comments"][0]["text"]) == (True, True, "No time")
    assert user.call("get_agenda", review=True).data["done"] == [] and 'cancelled "Step 5' in summaries(user)[0]


def test_bins_every_tuesday_and_we_take_turns(user, other, new_user):
    share(user, "Home", other)
    share(user, "Home", third := new_user(name="Cy"))
    (todo,) = user.call(
        "add_todo", title="Bins", list="Home", repeat="FREQ=WEEKLY;BYDAY=TU", rotate=["Ben", "me", "Cy"]
    ).tasks
    assert (todo["due"], todo["assignee"], todo["rotate"]) == ("2027-01-05", "Ben", ["Ben", "Ana", "Cy"])
    turns = []
    for step in range(4):
        if step == 2:  # while it is their turn, which so passes to Ben
            third.call("set_member", list="Home", member="me", role="none")
        todo = complete(user, todo["id"])
        turns.append(todo["assignee"])
    assert turns == ["Ana", "Cy", "Ana", "Ben"] and todo["rotate"] == ["Ben", "Ana"]


def test_i_forgot_to_tick_yesterdays_run_and_how_long_is_my_streak(user, clock):
    run = add(user, "Run", due="today", repeat="FREQ=DAILY")
    assert "streak" not in complete(user, run)
    clock.advance(days=2)
    done, following = user.call("complete_todo", title="run", on="yesterday").tasks
    assert (done["completed_on"], following["due"], following["streak"]) == ("2027-01-03", "2027-01-04", 2)
    assert user.call("complete_todo", title="run").tasks[1]["streak"] == 3
    clock.advance(days=2)
    assert "streak" not in user.call("complete_todo", title="run").tasks[1]


def test_what_have_i_not_touched_in_a_month(user, clock):
    add_many(user, [{"title": title} for title in ("Stale", "Edited", "Discussed")])
    clock.advance(days=20)
    user.call("update_todos", changes=[{"find": "Edited", "priority": "low"}, {"find": "Discussed", "comment": "Hm"}])
    add(user, "New")
    clock.advance(days=15)
    assert [(todo["title"], todo["added_on"]) for todo in find(user, untouched_days=30)] == [("Stale", "2027-01-02")]
    assert [todo["title"] for todo in user.call("get_agenda", review=True).data["stale"]] == ["Stale"]
    assert titles(user, sort="newest") == ["New", "Discussed", "Edited", "Stale"]


def test_what_takes_under_15_minutes_not_counting_what_i_wait_for(user):
    quick = [{"title": "Call", "minutes": 10}, {"title": "Reply", "minutes": 5, "tags": ["waiting"]}]
    add_many(user, [*quick, {"title": "Long", "minutes": 60}, {"title": "Unknown"}])
    assert titles(user, max_minutes=15, without_tags=["waiting"]) == ["Call"]


def test_plan_my_day_around_four_free_hours(user):
    todos = [
        {"title": "Due", "due": "today", "minutes": 60},
        {"title": "Too long", "due": "today", "minutes": 300},
        {"title": "Last day", "deadline": "today", "minutes": 90},
        {"title": "Soon", "deadline": "+2d"},
        {"title": "Important", "priority": "high", "minutes": 45},
        {"title": "Blocked", "priority": "high", "due": "today", "minutes": 5, "blocked_by": ["Too long"]},
        {"title": "Someday", "priority": "high", "start": "someday", "minutes": 5},
        {"title": "Whenever", "minutes": 5},
    ]
    ids = ids_by_title(user.call("add_todos", todos=todos))
    agenda = user.call("get_agenda", minutes=240).data
    assert agenda["plan"] == [ids[title] for title in ("Last day", "Due", "Soon", "Important", "Whenever")]
    assert agenda["planned_minutes"] == 230 and "30 minutes" in agenda["note"] and "Too long" in agenda["note"]
    assert [todo["title"] for todo in agenda["also_planned"]] == ["Important", "Whenever"]


def test_use_my_packing_list_for_fridays_trip(user):
    original = add(user, "Packing list", list="Trips", due="2026-12-01", tags=["travel"], subtasks=["Socks"])
    add(user, "Check in", parent=original, due="2026-11-30T18:00", blocked_by=["Socks"])
    complete(user, original)
    copy, socks, check_in = user.call("add_todo", title="Pack for Oslo", copy_of="packing list", due="friday").tasks
    assert (copy["list"], copy["due"], copy["tags"], check_in["due"]) == (
        "Trips",
        "2027-01-08",
        ["travel"],
        "2027-01-07T18:00",
    )
    assert (
        check_in["blocked_by"] == [socks["id"]]
        and len(titles(user, status="open")) == len(titles(user, status="completed")) == 3
    )


def test_a_move_writes_one_row_and_can_be_undone(user, plan):
    before = order(user)
    moved = edit(user, plan["polish"], after="top")
    assert moved.data["total"] == 1 and order(user)[-2:] == ["polish", "client"]
    into_another_section = edit(user, plan["endpoints"], after="design")
    assert order(user)[:5] == ["design", "endpoints", "GET", "POST", "review"]
    assert edit(user, plan["POST"], after="top").data["total"] == 1 and order(user)[2:4] == ["POST", "GET"]
    user.call("undo"), undo(user, into_another_section), undo(user, moved)
    assert order(user) == before


def test_a_renamed_section_keeps_its_place(user, plan):
    before = order(user)
    user.call("update_todos", changes=[{"where": {"list": "App", "section": "Phase B"}, "section": "Backend"}])
    assert order(user) == before and user.call("list_lists").data["lists"][1]["sections"] == [
        "Phase A",
        "Phase B",
        "Backend",
        "Phase C",
    ]
    assert "parent's section" in edit(user, plan["GET"], section="Phase C").data["note"]


@pytest.mark.parametrize(
    "change",
    [
        ("schema", {"blocked_by": ["client"]}),
        ("schema", {"blocked_by": ["schema"]}),
        ("GET", {"blocked_by": ["client"]}),
        ("GET", {"blocked_by": ["endpoints"]}),
        ("endpoints", {"blocked_by": ["GET"]}),
        ("client", {"parent": "schema"}),
    ],
)
def test_cycles_are_refused(user, plan, change):
    assert "cycle" in edit_refused(user, plan[change[0]], **change[1])


def test_links_stay_within_a_list(user, plan):
    assert "own list" in edit_refused(user, add(user, "Elsewhere"), blocked_by=[plan["schema"]])
    moved = edit(user, plan["schema"], list="Inbox")
    assert "no longer waits" in moved.data["note"] and get(user, plan["client"])["blocked_by"] == [plan["endpoints"]]
    undo(user, moved)
    assert len(get(user, plan["client"])["blocked_by"]) == 2


def test_subtasks_wait_with_their_parent_and_the_last_makes_it_ready(user, plan):
    edit(user, plan["endpoints"], blocked_by=["schema"])
    assert order(user, ready=True) == ["design", "review", "schema", "polish"]
    assert user.call("complete_todo", id=plan["schema"]).data["unblocked"] == [plan["GET"], plan["POST"]]
    assert [user.call("complete_todo", id=plan[name]).data["unblocked"] for name in ("GET", "POST")] == [
        [],
        [plan["endpoints"]],
    ]


def test_someday_and_a_start_today(user):
    add(user, "Learn Welsh", start="someday")
    add(user, "Buy a book", parent="Welsh", due="today")
    add(user, "Starts today", start="today")
    assert [todo["title"] for todo in user.call("get_agenda").tasks] == titles(user, ready=True) == ["Starts today"]
    edit(user, "Welsh", clear=["start"])
    assert titles(user, ready=True) == ["Buy a book", "Starts today"]


def test_a_range_of_dues_says_how_many_more_have_only_a_deadline_there(user):
    add_many(user, [{"title": "Both", "due": "+1d", "deadline": "+2d"}, {"title": "Tax", "deadline": "+3d"}])
    found = user.call("list_todos", due_from="today", due_to="friday")
    assert (
        len(found.tasks) == 1 and "1 more" in found.data["note"] and titles(user, deadline_to="+3d") == ["Both", "Tax"]
    )


def test_a_next_occurrence_keeps_its_place_and_waits_for_its_blockers_next(user):
    weekly = {"list": "App", "section": "Chores", "due": "today", "repeat": "FREQ=WEEKLY"}
    add_many(
        user,
        [{"title": "Wash", **weekly}, {"title": "Iron", "blocked_by": ["Wash"], **weekly}, {"title": "Last", **weekly}],
    )
    edit(user, "Wash", comment="Low on soap")
    wash, iron = complete(user, "Wash"), complete(user, "Iron")
    assert (
        iron["blocked_by"] == [wash["id"]]
        and "comments" not in wash
        and order(user, status="open") == ["Wash", "Iron", "Last"]
    )


def test_cancelling_ends_a_series_and_reopening_takes_it_back(user):
    gym = add(user, "Gym", repeat="FREQ=DAILY", subtasks=["Towel"])
    assert [todo["cancelled"] for todo in edit(user, gym, status="cancelled").tasks] == [True, True]
    assert titles(user, status="open") == [] and [
        todo.get("cancelled") for todo in edit(user, gym, status="open").tasks
    ] == [None, None]
    assert "yet to come" in user.refused("complete_todo", id=gym, on="tomorrow")


def test_a_claim_ends_by_closing_release_or_expiry(user, plan, clock):
    claim(user, "one", id="design", minutes=10)
    assert '"one"' in user.refused("claim_todo", agent="two", id="design")
    assert '"one"' in user.refused("claim_todo", agent="two", id="design", release=True)
    clock.advance(minutes=9)
    claim(user, "one", minutes=10)
    clock.advance(minutes=9)
    assert order(user, claimed=True) == ["design"]
    clock.advance(minutes=2)
    assert claim(user, "two") == claim(user, "two", release=True) == claim(user, "three") == ["design"]
    undo(user, user.call("complete_todo", title="design"))
    assert order(user, claimed=True) == []


def test_with_nothing_ready_the_note_says_what_is_blocked_and_who_holds_what(user):
    add_many(user, [{"title": "First"}, {"title": "Second", "blocked_by": ["First"]}])
    claim(user, "one")
    reply = user.call("claim_todo", agent="two")
    assert reply.tasks == [] and all(words in reply.data["note"] for words in ('by "one"', '"Second"', "waits for"))


def test_claims_lie_outside_undo_which_needs_its_change_while_several_agents_work(user, plan):
    edited = edit(user, plan["design"], priority="high")
    claim(user, "one"), claim(user, "two")
    assert "`change`" in user.refused("undo") and len(summaries(user)) == 3
    assert undo(user, edited).tasks[0]["claimed_by"] == "one"


def test_an_agent_is_not_given_what_is_another_members_or_only_to_be_viewed(user, other):
    share(other, "Club", user, "viewer")
    share(user, "Home", other)
    add(other, "Theirs", list="Club")
    add_many(user, [{"title": "Bens", "list": "Home", "assignee": "Ben"}, {"title": "Free", "list": "Home"}])
    assert claim(user, "one") == ["Free"] and '"one"' in other.refused("claim_todo", agent="one", id="Free")
