"""Playwright, in a process where other tests run event loops of their own."""

import asyncio
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright


@contextmanager
def running_playwright():
    """Its loop stays marked as running on this thread between its calls, which would make `asyncio.run` refuse."""

    @contextmanager
    def loop_unmarked():
        marked = asyncio._get_running_loop()
        if marked is playwright_loop:  # any other loop truly runs, and the refusal is right
            asyncio._set_running_loop(None)
        try:
            yield
        finally:
            asyncio._set_running_loop(marked)

    with sync_playwright() as playwright, pytest.MonkeyPatch.context() as patch:
        playwright_loop = asyncio.get_running_loop()
        for owner, name in ((asyncio, "run"), (asyncio.Runner, "run"), (asyncio.Runner, "close")):
            patch.setattr(owner, name, loop_unmarked()(getattr(owner, name)))
        yield playwright
