"""Todos that an agent holds."""

from tests.support.calls import add, get, note, titles


def test_a_claim_lasts_an_hour_and_keeps_its_todo_from_being_ready(user, clock):
    add(user, "Step")
    user.call("claim_todo", agent="one")
    clock.advance(minutes=59)
    assert titles(user, ready=True) == []
    clock.advance(minutes=2)
    assert titles(user, ready=True) == ["Step"]


def claimed(user, agent, **arguments):
    return [todo["title"] for todo in user.call("claim_todo", agent=agent, **arguments).tasks]


def test_a_claim_keeps_to_tags_and_section_and_passes_over_what_needs_a_human(user):
    add(user, "Decide", list="Code", tags=["human", "api"])
    add(user, "Docs", list="Code", section="Next")
    add(user, "Route", list="Code", section="Later", tags=["api"])
    assert claimed(user, "a", tags=["api"]) == ["Route"] and claimed(user, "b", section="next") == ["Docs"]
    assert claimed(user, "c") == [] and claimed(user, "c", id="Decide") == ["Decide"]
    assert "no section" in user.refused("claim_todo", agent="d", list="Code", section="Never")


def test_a_release_can_say_why(user):
    todo = add(user, "Port")
    claimed(user, "a")
    released = user.call("claim_todo", agent="a", release=True, comment="Needs a key")
    user.call("claim_todo", agent="a", id=todo, release=True, comment="Needs a key")
    assert [each["text"] for each in get(user, todo)["comments"]] == ["Needs a key"] and released.data["change"]
    assert "was not added" in note(user.call("claim_todo", agent="a", release=True, comment="More"))


def test_an_agent_hears_that_its_claim_lapsed_and_went_to_another(user, clock):
    first, _ = add(user, "First"), add(user, "Second")
    claimed(user, "a", minutes=5)
    clock.advance(minutes=6)
    assert claimed(user, "b") == claimed(user, "b") == ["First"]
    again = user.call("claim_todo", agent="a")
    assert again.tasks[0]["title"] == "Second" and 'Your claim on "First"' in note(again)
    assert "lapsed" in user.refused("claim_todo", agent="a", id=first)
    assert "lapsed" not in note(user.call("claim_todo", agent="c"))


def test_a_claim_says_that_the_list_is_on_hold(user):
    add(user, "Step", list="Shop")
    user.call("save_list", list="Shop", start="2027-03-01")
    for within in ({}, {"list": "Shop"}):
        reason = note(user.call("claim_todo", agent="a", **within))
        assert '"Shop" is on hold until' in reason and "2027-03-01" in reason and "tagged human" not in reason
    user.call("save_list", list="Shop", start="someday")
    add(user, "Decide", tags=["human"])
    reason = note(user.call("claim_todo", agent="a"))
    assert "on hold for someday" in reason and "tagged human" in reason
    assert "on hold" in note(user.call("claim_todo", agent="a", id="Step"))


def test_a_claim_says_that_the_list_is_archived(stack, user):
    add(user, "Step", list="Shop")
    token = stack.personal_token(user, only_list="Shop")
    user.call("save_list", list="Shop", archived=True)
    for caller in (user, token):
        assert 'only in the archived "Shop"' in note(caller.call("claim_todo", agent="a"))
        assert "no todo is open" in note(caller.call("claim_todo", agent="a", tags=["api"]))
    assert "is archived" in note(token.call("claim_todo", agent="a", list="Shop"))
