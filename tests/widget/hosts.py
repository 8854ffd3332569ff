"""The widget as a user meets it: in a chat on the official AppBridge, or at /app."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import psycopg
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright

from tests.support import REPOSITORY, wait_until

SOURCE = REPOSITORY / "widget"
# What the MCP Apps specification grants a resource that declares no domains.
POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; connect-src 'none'"


def npm(node, *arguments):
    env = os.environ | {"PATH": f"{node}{os.pathsep}{os.environ['PATH']}", "NODE_PATH": str(SOURCE / "node_modules")}
    done = subprocess.run([node / "npm", *arguments], cwd=SOURCE, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@cache
def install_packages(node):
    installed = SOURCE / "node_modules/.package-lock.json"
    with FileLock(Path(tempfile.gettempdir(), f"duebook-widget-{os.getuid()}.lock")):  # workers share the folder
        if not installed.exists() or installed.stat().st_mtime < (SOURCE / "package-lock.json").stat().st_mtime:
            npm(node, "ci", "--no-audit", "--no-fund")


@cache
def chat_host_script(node):
    install_packages(node)
    entry = REPOSITORY / "tests/widget/chat_host.js"
    return npm(node, "exec", "--no", "--", "esbuild", str(entry), "--bundle", "--minify", "--drop:console")


PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}
SHOWN = ".scroller :is(.row, .empty, .change, .calendar, .chart)"
DESKTOP = {"viewport": {"width": 1100, "height": 800}}

_OFFERED = {
    *("Notes", "Time", "Repeat", "Early reminder", "Remind at", "Deadline", "Start", "Someday", "Section"),
    *("Assignee", "Take turns", "Also remind", "Priority", "Estimate", "Add a tag", "Subtask of", "Waits for"),
}


class Widget:
    """Finds things by role and name, as assistive technology does."""

    def __init__(self, page, ui):
        self.page, self.ui, self.errors = page, ui, []
        page.on("pageerror", lambda error: self.errors.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and self.errors.append(line.text))
        self.titles = ui.locator("main .row .title")
        self.heading = ui.get_by_role("heading", level=1)
        self.toast = ui.locator(".toast")
        self.warning = ui.locator(".warning")
        self.banner = ui.locator(".banner")
        self.refusals = ui.locator(".refusal")
        self.sheet = ui.get_by_role("dialog")
        self.add_field = ui.locator("main .add textarea")
        self.chips = ui.locator("main .chips .chip")

    @property
    def narrow(self):
        return self.page.viewport_size["width"] <= 640

    def button(self, name, within=None):
        return (within or self.ui).get_by_role("button", name=name, exact=True)

    def box(self, title, within=None):
        return (within or self.ui.locator("main")).get_by_role("checkbox", name=title, exact=True)

    def row(self, title):
        return self.ui.locator("main .row").filter(has=self.ui.locator(".title").get_by_text(title, exact=True))

    def field(self, label):
        """If the editor only offers it, or shows it formatted, it is asked for first."""
        offer = "Edit: Notes" if label == "Notes" else f"Add: {'Tags' if label == 'Add a tag' else label}"
        field, button = self.sheet.get_by_label(label, exact=True), self.button(offer, self.sheet)
        if label in _OFFERED:
            expect(field.or_(button).first).to_be_attached()
            if button.count():
                button.click()
        return field

    def add(self, title):
        self.add_field.fill(title)
        self.page.keyboard.press("Enter")

    def edit(self, title):
        self.row(title).locator(".body").click()
        expect(self.sheet).to_be_visible()

    def save(self):
        self.button("Save", self.sheet).click()

    def undo(self):
        self.button("Undo", self.toast).click()

    def option(self, name):
        self.button("List options").click()
        self.button(name, self.sheet).click()

    def show_lists(self):
        if self.narrow:
            self.ui.locator(".tabs button").last.click()

    def entry(self, name):
        return self.ui.locator(".sidebar .entry").filter(has=self.ui.get_by_text(name, exact=True))

    def go(self, name):
        self.show_lists()
        self.entry(name).click()
        expect(self.heading).to_contain_text(name)
        expect(self.ui.locator(SHOWN).first).to_be_visible()

    def layout(self, name):
        self.button(name, self.ui.locator(".segments")).click()

    def search(self, words):
        if self.narrow:
            self.button("Search").click()
        self.ui.get_by_role("searchbox").fill(words)

    def scroll_to_end(self):
        scroller, next_page = self.ui.locator(".scroller"), self.ui.get_by_role("progressbar")

        def at_end():
            more = next_page.count()
            scroller.evaluate("list => { list.scrollTop = list.scrollHeight }")
            return not more and scroller.locator("> div:last-of-type .row").count()

        wait_until(at_end)

    def drag(self, title, below):
        """A row, to just under another element."""
        self.drag_onto(self.row(title).locator(".body"), below, depth=1)

    def drag_onto(self, handle, target, depth=0.5):
        """With a mouse, or on a phone with a finger. `depth` is the share of the target's height."""
        if not self.page.evaluate("navigator.onLine"):
            expect(self.banner).to_be_visible()  # it pushes the rows down when it comes
        handle.scroll_into_view_if_needed()
        start, end = handle.bounding_box(), target.bounding_box()
        from_x, from_y = start["x"] + 30, start["y"] + 12
        to_x, to_y = end["x"] + min(end["width"] / 2, 30), end["y"] + end["height"] * depth
        lifted = self.ui.locator(".lifted")
        if self.narrow:
            devtools = self.page.context.new_cdp_session(self.page)

            def touch(kind, *places):
                points = [{"x": x, "y": y} for x, y in places]
                devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

            touch("touchStart", (from_x, from_y))
            expect(lifted).to_be_visible()
            touch("touchMove", ((from_x + to_x) / 2, (from_y + to_y) / 2))
            touch("touchMove", (to_x, to_y))
            touch("touchEnd")
        else:
            self.page.mouse.move(from_x, from_y)
            self.page.mouse.down()
            self.page.mouse.move(to_x, to_y, steps=3)
            self.page.mouse.up()
        expect(lifted).to_have_count(0)

    def until(self, condition):
        """Waits for a condition while the browser's calls go on being served."""
        return wait_until(lambda: self.page.wait_for_timeout(1) or condition(), 15)


class Chat(Widget):
    def __init__(self, page, node, user, **context):
        """`context` is the host's: theme, locale, displayMode and so on."""
        super().__init__(page, page.frame_locator("iframe"))
        self.user = user
        (tool,) = (tool for tool in user.rpc("tools/list")["tools"] if tool["name"] == "show_todos")
        (resource,) = user.rpc("resources/read", {"uri": tool["_meta"]["ui"]["resourceUri"]})["contents"]
        assert not any(resource["_meta"]["ui"].get("csp", {}).values()), "the widget should need no domain"
        usual = {"theme": "light", "locale": "en-GB", "displayMode": "inline"}
        context = usual | {"availableDisplayModes": ["inline", "fullscreen"]} | context
        page.expose_function("callServer", lambda call: json.dumps(user.rpc("tools/call", json.loads(call))))
        page.add_script_tag(content=chat_host_script(node))
        page.evaluate(
            "options => host.start(options)", {"html": resource["text"], "policy": POLICY, "context": context}
        )

    @property
    def frame(self):
        return self.page.main_frame.child_frames[0]

    def result(self, **arguments):
        return self.user.rpc("tools/call", {"name": "show_todos", "arguments": arguments})

    def show(self, result=None, **arguments):
        """The model calls `show_todos`, or the host replays an earlier `result`."""
        self.page.evaluate("input => host.bridge.sendToolInput({arguments: input})", arguments)
        self.page.evaluate("result => host.bridge.sendToolResult(result)", result or self.result(**arguments))
        expect(self.ui.locator(".row, .empty").first).to_be_visible()
        return self

    def sent(self, tool):
        """The arguments of the widget's calls of a tool so far."""
        return [call["arguments"] for call in self.page.evaluate("host.calls") if call["name"] == tool]

    def hold(self, stage, tool=None):
        """From now on, each "request" or "reply" of this tool, or of any, waits for `release`."""
        self.page.evaluate("holds => { host.holds = holds }", {"stage": stage, "tool": tool})

    def stop_holding(self):
        """Waits until a call is held, and lets later ones pass."""
        self.until(lambda: self.page.evaluate("host.held.length"))
        self.page.evaluate("host.holds = null")

    def release(self):
        self.stop_holding()
        self.page.evaluate("host.held.splice(0).forEach(go => go())")

    def fail_with(self, message):
        self.page.evaluate("message => { host.failure = message }", message)


class WebApp(Widget):
    def __init__(self, page, stack, user=None):
        """Without a user, another tab of a browser that is signed in."""
        super().__init__(page, page)
        self.frame, self.url = page.main_frame, f"{stack.url}/app"
        self.warnings = []
        page.on("dialog", lambda dialog: self.warnings.append(dialog.message or dialog.type) or dialog.accept())
        if user:
            page.goto(stack.sign_in_link(user.email))
            page.get_by_role("button").click()
            way_on = page.locator("main a.button[href='/app']")  # when another account was signed in
            expect(way_on.or_(page.locator(".app"))).to_be_visible()
            if way_on.count():
                way_on.click()
        else:
            page.goto(self.url)
        expect(page.locator(".row, .empty").first).to_be_visible()

    def on_device(self, store):
        """What one of the browser's stores holds, as text."""
        return self.page.evaluate(READ_STORE, store)

    def cut_off(self):
        """Takes the network away, once the page and its data are on the device."""
        self.until(lambda: self.page.evaluate("caches.match('/app').then(page => !!page)"))
        self.until(lambda: self.page.evaluate("!!navigator.serviceWorker.controller") and self.on_device("snapshot"))
        self.page.context.set_offline(True)

    def reconnect(self):
        self.page.context.set_offline(False)
        expect(self.banner).to_have_count(0)

    def never_answer(self, tool, *, reaches_server):
        """Until the next reload, calls of this tool hang: before they are sent, or after."""
        self.page.evaluate(_NEVER_ANSWER, [tool, reaches_server])


READ_STORE = """name => new Promise(resolve => {
  const opening = indexedDB.open("duebook");
  opening.onupgradeneeded = () => { opening.transaction.abort(); resolve("") };
  opening.onsuccess = () => {
    const all = opening.result.transaction(name).objectStore(name).getAll();
    all.onsuccess = () => { opening.result.close(); resolve(all.result.map(each => JSON.stringify(each)).join()) };
  };
})"""
_NEVER_ANSWER = """([tool, reachesServer]) => {
  const send = fetch;
  window.fetch = (url, options) => {
    if (!options?.body?.includes(`"name":"${tool}"`)) return send(url, options);
    if (reachesServer) send(url, options);
    return new Promise(() => {});
  };
}"""


def share(owner, member, name, role="editor"):
    member.call("join_list", link=owner.call("share_list", list=name, role=role).data["link"])


def end_sessions(stack, user):
    with psycopg.connect(stack.auth_admin_url) as auth:
        auth.execute("delete from auth.sessions where user_id = %s and id <> %s", [user.id, user.session_id])


def change(user, title, **fields):
    return user.call("update_todos", changes=[{"find": title, **fields}])


def stored(user, **filter):
    """What the server has, by title."""
    return {todo["title"]: todo for todo in user.call("list_todos", limit=200, **filter).tasks}


def add_many(user, count, **fields):
    for start in range(0, count, 200):
        numbers = range(start, min(start + 200, count))
        user.call("add_todos", todos=[{"title": f"Item {number:04}", **fields} for number in numbers])


@contextmanager
def chromium(*more_flags):
    """For scripts, which have no `browser` fixture."""
    program = shutil.which("chromium") or sys.exit("There is no Chromium on PATH.")
    flags = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", *more_flags]
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program, args=flags) as browser:
        yield browser
