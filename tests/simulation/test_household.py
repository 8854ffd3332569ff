"""A household lives through seeded days, and the server must agree with the model after each step.

For a year: `DUEBOOK_SIMULATED_DAYS=365 pytest tests/simulation`. `DUEBOOK_SIMULATION_SEEDS=1,2` gives other years.
"""

import os
from datetime import UTC, datetime, timedelta

import pytest

from tests.reminders.ringing import ringing_stack
from tests.simulation.cost import counted_calls
from tests.simulation.household import NAMES, Household, StoppedClock
from tests.simulation.steps import MEASURED, STEPS, act, come_online, set_up
from tests.support.stack import running_stack

DAYS = int(os.environ.get("DUEBOOK_SIMULATED_DAYS", "6"))
SEEDS = [int(seed) for seed in os.environ.get("DUEBOOK_SIMULATION_SEEDS", "3").split(",")]
STEPS_A_DAY = 7
FIRST_NOON = datetime(2027, 1, 2, 12, tzinfo=UTC)


@pytest.fixture
def ringing(postgres, tmp_path):
    clock = StoppedClock(FIRST_NOON)
    with ringing_stack(lambda **settings: running_stack(postgres, tmp_path, clock, **settings)) as ringing:
        ringing.clock = clock
        yield ringing


def live_a_day(home):
    """From noon to noon, UTC. Nobody acts at a round minute, when a reminder may be due."""
    noon = FIRST_NOON + timedelta(days=home.day)
    home.day += 1
    for slot in sorted(home.random.sample(range(24 * 4), STEPS_A_DAY)):
        home.wait_until(noon + timedelta(minutes=slot * 15 + 7))
        act(home, name := home.random.choice(NAMES))
        home.check_messages()
        home.check_todos(name)
    home.wait_until(noon + timedelta(hours=23, minutes=58))


@pytest.mark.timeout(300 + 20 * DAYS)
@pytest.mark.parametrize("seed", SEEDS)
def test_the_server_agrees_with_the_model_every_day_and_a_tick_costs_the_same(ringing, seed):
    home, costs = Household(ringing, seed), {}
    with home.browser, counted_calls(ringing.stack, ringing.clock, home.users["Ann"]) as cost_of:
        try:
            set_up(home)
            home.check_messages()
            measured = home.model.todos[MEASURED]
            while home.day < DAYS:
                live_a_day(home)
                if measured.is_in_today(home.model.members["Ann"], home.model.today("Ann")):
                    costs[home.day] = cost_of("complete_todo", id=home.ids[MEASURED])
                    home.model.tick("Ann", measured)
                home.check_day()
        finally:
            print("\n".join(home.log))
    assert home.taken == {*STEPS, come_online}, "give this run more days, or another seed"
    # The least of three days, as a new connection or the server's upkeep may fall into one call.
    until_early = [cost for day, cost in costs.items() if day <= min(20, DAYS // 2)]
    early, late = min(until_early[-3:]), min([*costs.values()][-3:])
    print(f"A tick cost {early} early on, and {late} at the end")
    assert late.round_trips == early.round_trips and late.bytes_loaded <= early.bytes_loaded * 1.1
