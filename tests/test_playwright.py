"""Tests of every tier share a process when all run at once."""

import asyncio


def test_a_loop_can_run_while_a_browser_is_open(page):
    assert asyncio.run(asyncio.sleep(0, "run")) == "run"
    with asyncio.Runner() as runner:
        assert runner.run(asyncio.sleep(0, "runner")) == "runner"
        assert page.evaluate("1 + 1") == 2
