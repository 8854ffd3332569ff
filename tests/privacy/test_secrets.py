"""No marked secret reaches anyone who should not see it. Each seed is one story; DUEBOOK_EXAMPLES=50 looks harder."""

import os

import pytest

from tests.privacy.steps import plant, take_step
from tests.privacy.story import Story

STORIES, STEPS = int(os.environ.get("DUEBOOK_EXAMPLES", "1")), 40


@pytest.mark.parametrize("seed", range(STORIES))
def test_no_secret_reaches_anyone_who_should_not_see_it(ringing, seed):
    with Story(ringing, seed) as story:
        plant(story)
        for guest in story.people[1:]:
            story.look_everywhere(guest)
        for _ in range(STEPS):
            take_step(story)
        for person in story.people:
            story.look_everywhere(person)
        assert all(story.found.values()), "a route showed no mark at all, so searching it proved nothing"
