"""The app's size, its start, its answer to each gesture, and what its polling costs. In Chromium, at /app."""

import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib.resources import files
from statistics import median

import psutil
from playwright.sync_api import BrowserContext, Page, sync_playwright

from benchmarks.bench import Bench
from benchmarks.browser import Browser, link_for, signed_in
from benchmarks.client import expect
from benchmarks.processes import Server
from benchmarks.results import Findings, Goal, Table, ms, time_under, times_less
from duebook.db.migrations import LOGIN_ROLE

_SIZE_LIMIT = 500_000
_FRAME_SECONDS = 1 / 60
_USUAL_LIST, _LONG_LIST = 334, 5000

# A timer set inside an animation frame runs just after that frame is painted. The clock starts with the navigation.
_WATCH_FOR_PAINT = """window.painted = new Promise(resolve => new MutationObserver((_, observer) => {
  if (!document.querySelector(".row")) return;
  observer.disconnect();
  requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
}).observe(document, {childList: true, subtree: true}))"""
_IS_ON_DEVICE = """async count => !!await caches.match("/app") && !!navigator.serviceWorker.controller
  && document.querySelector(".heading .count")?.textContent === count.toLocaleString("en")"""
_WAIT_FOR_TEXT = """text => new Promise(resolve => new MutationObserver(
  () => document.body.textContent.includes(text) && resolve()
).observe(document.body, {childList: true, subtree: true}))"""
# Each is script, style and layout from the event until its effect is drawn, all before the next frame.
_TICK = """async () => {
  const row = document.querySelector(".row:not(.done)"), start = performance.now();
  row.querySelector("input").click();
  await null;
  document.body.offsetHeight;
  if (!row.matches(".done")) throw new Error("The tick did not show before the next frame.");
  return [performance.now() - start];
}"""
_DRAG = """async () => {
  const rows = within => [...within.querySelectorAll(".row:not(.done) .body")], [row] = rows(document), times = [];
  const column = document.querySelectorAll(".column")[1], below = column ? rows(column)[1] : rows(document)[2];
  const {x, y} = row.getBoundingClientRect(), {left, bottom} = below.getBoundingClientRect();
  const steps = [["down", x, y], ["move", x, y + 10], ["move", left, bottom], ["up", left, bottom]];
  for (const [type, clientX, clientY] of steps) {
    await new Promise(go => requestAnimationFrame(() => setTimeout(go)));
    const start = performance.now();
    row.dispatchEvent(new PointerEvent(`pointer${type}`, {bubbles: true, clientX, clientY, pointerType: "mouse"}));
    await null;
    document.body.offsetHeight;
    times.push(performance.now() - start);
  }
  const dropped = rows(column ?? document)[2];
  if (dropped.dataset.id !== row.dataset.id) throw new Error("The drop did not show before the next frame.");
  return times;
}"""
_TURN_MONTH = """async () => {
  const title = document.querySelector(".toolbar strong"), before = title.textContent;
  const way = (window.isAhead = !window.isAhead) ? "Later" : "Earlier", start = performance.now();
  document.querySelector(`[aria-label=${way}]`).click();
  await null;
  document.body.offsetHeight;
  if (title.textContent === before) throw new Error("The month did not show before the next frame.");
  return [performance.now() - start];
}"""
# Each with the buttons that lead to its screen. The board and the month are at a desktop's width, where they show most.
_GESTURES = (
    ("a drag's slowest step", _DRAG, ()),
    ("a tick", _TICK, ()),
    ("a drag's slowest step on the board", _DRAG, ("Board",)),
    ("a change of month", _TURN_MONTH, ("Calendar",)),
)


@contextmanager
def _chromium() -> Iterator[Callable[[], BrowserContext]]:
    program = shutil.which("chromium") or sys.exit("There is no Chromium on PATH.")
    flags = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program, args=flags) as browser:
        yield lambda: browser.new_context(locale="en-GB", viewport={"width": 390, "height": 780})


def _fill(browser: Browser, count: int) -> str:
    """Gives the id of the list."""
    usual = {"list": "Errands", "priority": "high", "tags": ["errand"]}
    todos = [
        usual | {"title": f"Item {n}", "due": f"+{1 + n % 90}dT09:00", "section": f"Stage {n % 4}"}
        for n in range(count)
    ]
    for start in range(0, count, 200):
        browser.call("add_todos", todos=todos[start : start + 200])
    lists = browser.call("list_lists", app=True).json()["_meta"]["duebook"]["lists"]
    return str(next(each["id"] for each in lists if each["name"] == "Errands"))


def _installed(bench: Bench, context: BrowserContext, email: str, list_id: str, count: int) -> Page:
    context.add_init_script(_WATCH_FOR_PAINT)
    page = context.new_page()
    page.goto(link_for(bench, email))
    page.get_by_role("button").click()
    page.wait_for_url("**/app")
    page.goto(f"{bench.url}/app?list={list_id}")
    deadline = time.monotonic() + 60
    while not page.evaluate(_IS_ON_DEVICE, count):
        expect(time.monotonic() < deadline, "The app never had all its todos.")
        page.wait_for_timeout(100)
    page.wait_for_timeout(1500)
    return page


def _warm_start(page: Page) -> float:
    """Offline, so that only what is on the device can have been shown."""
    page.context.set_offline(True)
    page.reload()
    seconds = float(page.evaluate("painted")) / 1000
    page.context.set_offline(False)
    page.wait_for_timeout(300)
    return seconds


def _slowest_step(page: Page, gesture: str) -> float:
    seconds = float(max(page.evaluate(gesture))) / 1000
    page.get_by_text("Saving…").wait_for(state="hidden")
    page.wait_for_timeout(300)
    return seconds


def _time_to_show(page: Page, elsewhere: Browser) -> float:
    """A todo is added just after a poll, which is the worst moment."""
    title = f"From elsewhere {time.monotonic()}"
    page.wait_for_event("response", lambda response: response.url.endswith("/app/etag"))
    elsewhere.call("add_todo", title=title, list="Errands", after="top")
    added = time.monotonic()
    page.evaluate(_WAIT_FOR_TEXT, title)
    return time.monotonic() - added


def _cpu_of(server: Server, postgres: psutil.Process, times: int, request: Callable[[], object]) -> tuple[float, float]:
    """Seconds a request, in the server and in Postgres."""

    def used() -> list[float]:
        groups = ([server.process], postgres.children())
        return [sum(sum(process.cpu_times()[:2]) for process in group) for group in groups]

    request()
    before = used()
    for _ in range(times):
        request()
    after = used()
    return (after[0] - before[0]) / times, (after[1] - before[1]) / times


def _polling(bench: Bench, email: str, list_id: str) -> Findings:
    with bench.serve(bench.postgres.url(LOGIN_ROLE)) as server, signed_in(bench, server.port, email) as browser:
        etag = browser.call("sync_todos", app=True).json()["structuredContent"]["etag"]
        expect(browser.poll() == etag, "The poll and the sync disagree.")
        cost = partial(_cpu_of, server, bench.postmaster)
        poll = cost(bench.scaled(2000), browser.poll)
        page = cost(bench.scaled(500), partial(browser.call, "list_todos"))
        whole = cost(bench.scaled(150), partial(browser.call, "show_todos", app=True, list_id=list_id, limit=1000))
    yield times_less(f"App: CPU of an unchanged poll, against a list of {_USUAL_LIST}", sum(poll), sum(whole), 5)
    costs = {"an unchanged poll": poll, "a page of 50": page, f"a list of {_USUAL_LIST}": whole}
    rows = [[name, *map(ms, seconds)] for name, seconds in costs.items()]
    yield Table("CPU of the app's requests", ["", "Server", "Postgres"], rows)


def measure(bench: Bench) -> Findings:
    size = len(files("duebook").joinpath("widget/widget.html").read_bytes())
    yield Goal("Widget size", f"{size / 1000:.0f} KB", "at most 500 KB", size <= _SIZE_LIMIT)

    rounds, rows = range(3 if bench.quick else 15), []
    with _chromium() as new_context:
        for count in (_USUAL_LIST, _LONG_LIST):
            email, port = f"app-{count}@example.com", int(bench.url.rpartition(":")[2])
            with signed_in(bench, port, email) as elsewhere, new_context() as context:
                list_id = _fill(elsewhere, count)
                if count == _USUAL_LIST:
                    yield from _polling(bench, email, list_id)
                page = _installed(bench, context, email, list_id, count)
                rows.append((f"warm start, {count:,} todos", [_warm_start(page) for _ in rounds], 0.2))
                if count == _USUAL_LIST:
                    rows.append(("a change made elsewhere shows", [_time_to_show(page, elsewhere)], 3))
                    continue
                for name, gesture, buttons in _GESTURES:
                    for button in buttons:
                        page.set_viewport_size({"width": 1280, "height": 800})
                        page.get_by_role("button", name=button, exact=True).click()
                        page.wait_for_timeout(1000)
                    times = [_slowest_step(page, gesture) for _ in rounds]
                    rows.append((f"{name}, {count:,} todos", times, _FRAME_SECONDS))

    for name, times, limit in rows:
        yield time_under(f"App: {name}", median(times), limit)
    spread = [[name, ms(min(times)), ms(median(times)), ms(max(times))] for name, times, _ in rows]
    yield Table("The app", ["", "Fastest", "Median", "Slowest"], spread)
