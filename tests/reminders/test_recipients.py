"""Who is told of a reminder, a comment, a completion and a cleared blocker."""

import pytest

from tests.support.calls import add, edit


@pytest.fixture
def chloe(ringing, ann, ben):
    chloe = ringing.user("Chloe Wu")
    ringing.share(ann, chloe)
    return chloe


@pytest.fixture
def told(ringing, ann, ben, chloe):
    """The emails since it was last asked, by the start of their subjects."""

    def take():
        ringing.settle()
        users = {"Ann": ann, "Ben": ben, "Chloe": chloe}
        return [f"{name}: {each.partition(':')[0]}" for name in users for each in ringing.mail.subjects(users[name])]

    return take


def test_notify_adds_to_the_usual_recipient_and_everyone_means_the_members_when_it_rings(ringing, ann, ben, told):
    add(ann, "Both", list="Home", due="todayT13:00", notify=["Ben"])
    add(ann, "All", list="Home", due="todayT14:00", notify=["everyone"])
    ringing.at("13:00")
    assert told() == ["Ann: Reminder", "Ben: Reminder"]
    ringing.share(ann, dan := ringing.user("Dan"), role="viewer")
    ann.call("set_member", list="Home", member="Ben", role="none")
    ringing.at("14:00")
    assert (told(), ringing.mail.subjects(dan)) == (["Ann: Reminder", "Chloe: Reminder"], ["Reminder: All"])


def test_notify_counts_against_the_cap_of_whoever_set_it(ringing, ann, ben, chloe):
    for minute in range(14):
        edit(ben, add(ann, f"Nag {minute}", list="Home", due=f"todayT13:{minute:02}"), notify=["Chloe Wu"])
    add(ann, "From Ann", list="Home", due="todayT13:14", notify=["Chloe Wu"])
    for minute in range(15):
        ringing.at(f"13:{minute:02}")
    assert ringing.mail.subjects(chloe) == [*(f"Reminder: Nag {minute}" for minute in range(12)), "Reminder: From Ann"]


def test_a_comment_reaches_the_assignee_the_author_and_earlier_commenters(ann, ben, chloe, told):
    todo = add(ann, "Call the plumber", list="Home", assignee="Ben")
    told()
    edit(ben, todo, comment="Which number?")
    assert told() == ["Ann: New comment"]
    edit(chloe, todo, comment="On the fridge")
    assert told() == ["Ann: New comment", "Ben: New comment"]
    edit(ann, todo, comment="Thanks")
    assert told() == ["Ben: New comment", "Chloe: New comment"]


def test_a_mention_is_a_members_name_after_an_at_sign(ann, ben, told):
    todo = add(ben, "Milk", list="Home")
    for comment, names in {
        "@Ann which number?": ["Ann"],
        "ask @chloe wu, or (@ANN).": ["Ann", "Chloe"],
        "请@Chloe看看": ["Chloe"],
        "@Anna, mail me@ann.example or Ann": [],
    }.items():
        edit(ben, todo, comment=comment)
        assert told() == [f"{name}: You were mentioned" for name in names], comment


def test_an_assistant_can_ask_for_its_own_user(ringing, ann):
    edit(ann, add(ann, "Quiet"), comment="A note")
    edit(ann, add(ann, "Deploy", tags=["human"]), comment="Which region?")
    ringing.settle()
    (mail,) = ringing.mail.take(ann)
    assert "From your assistant: Which region?" in mail.text
    edit(ann, add(ann, "Review"), comment="@Ann it is ready")
    ringing.settle()
    assert ringing.mail.subjects(ann) == ["You were mentioned: Review"]


def test_ones_own_comment_in_the_app_tells_oneself_nothing(ringing, ann):
    changes = [{"id": add(ann, "Deploy", tags=["human"]), "comment": "@Ann Frankfurt"}]
    ann.call("update_todos", changes=changes, app=True)
    ringing.settle()
    assert ringing.mail.take(ann) == []


def test_whoever_assigned_a_todo_hears_that_its_assignee_closed_it(ann, ben, chloe, told):
    first, second, third = (add(ann, title, list="Home", assignee="Ben") for title in ("Milk", "Eggs", "Jam"))
    daily = add(ann, "Bins", list="Home", assignee="Ben", due="today", repeat="FREQ=DAILY")
    edit(chloe, handed_on := add(ann, "Tea", list="Home"), assignee="Ben")
    told()
    for user, todo, status, expected in [
        (ben, first, "completed", ["Ann: Completed"]),
        (ben, second, "cancelled", ["Ann: Cancelled"]),
        (ben, handed_on, "completed", ["Chloe: Completed"]),
        (chloe, third, "completed", []),
        (ben, daily, "completed", []),
    ]:
        edit(user, todo, status=status)
        assert told() == expected


def test_the_assignee_hears_when_the_last_blocker_is_closed(ann, ben, told):
    blockers = [add(ann, title, list="Home") for title in ("Buy paint", "Sand")]
    edit(ann, add(ann, "Paint", list="Home", assignee="Ben"), blocked_by=blockers)
    told()
    edit(ann, blockers[0], status="completed")
    assert told() == []
    edit(ann, blockers[1], status="cancelled")
    assert told() == ["Ben: Ready to start"]


def test_a_muted_list_still_sends_reminders_assignments_and_mentions(ringing, ann, ben, told):
    todo = add(ann, "Milk", list="Home", assignee="Ben")
    add(ann, "Bins", list="Home", due="todayT13:00")
    ringing.sql("update duebook.members set muted = true where user_id = %s", [ann.id])
    told()
    edit(ben, todo, comment="Done soon", status="completed")
    assert told() == []
    edit(ben, todo, comment="@Ann oat?")
    assert told() == ["Ann: You were mentioned"]
    add(ben, "Jam", list="Home", assignee="Ann")
    assert told() == ["Ann: Assigned to you"]
    ringing.at("13:00")
    assert told() == ["Ann: Reminder"]
