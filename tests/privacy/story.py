"""Three people take random steps. Every text that they write is a new mark, and all that reaches them is searched."""

import itertools
import json
import random
from contextlib import ExitStack

import psycopg

from duebook.domain.file_formats import EXPORT_FILE_TYPES
from tests.privacy.audience import Audience, marks_in
from tests.support.calls import attempt
from tests.web.visitor import Visitor

NAMES = ("Ana", "Ben", "Chloe")

_SELECTABLE = """
    select oid::regclass::text from pg_class
    where relnamespace = 'duebook'::regnamespace and relkind in ('r', 'v')
      and has_table_privilege('authenticated', oid, 'select')"""
_BECOME = """
    select set_config('role', 'authenticated', false), set_config('request.jwt.claims', %s, false),
      set_config('duebook.now', %s, false), set_config('duebook.timezone', 'UTC', false)"""


class Story(ExitStack):
    def __init__(self, ringing, seed):
        super().__init__()
        self.ringing, self.random, self.log = ringing, random.Random(seed), []
        self.people = [ringing.user(name) for name in NAMES]
        self.changes, self.links = [], []
        self.found = {route: set() for route in ("reply", "sql", "email", "export", "feed")}
        self._numbers, self._written = itertools.count(), set()
        self._roles, self._browsers, self._feeds = {}, {}, {}
        tables = [name for (name,) in ringing.sql(_SELECTABLE)]
        self._every_row = " union all ".join(f"select '{name} ' || each::text from {name} each" for name in tables)
        for person in self.people:
            self._roles[person] = role = self.enter_context(psycopg.connect(ringing.stack.server_url, autocommit=True))
            role.execute(_BECOME, [json.dumps({"sub": person.id}), ringing.clock().isoformat()])
            self._browsers[person] = browser = self.enter_context(Visitor(ringing.stack)).sign_in(person.email)
            self._feeds[person] = browser.calendar_link()
            person.call("update_settings", email_reminders="on", digest="13:00")
        self.audience = Audience(ringing.sql, self.people)

    def mark(self):
        self._written.add(mark := f"zq{next(self._numbers)}x")
        return mark

    def name_of(self, person):
        return NAMES[self.people.index(person)]

    def act(self, actor, tool, intent="edit", **arguments):
        """One step, which may be refused. Returns its structured reply."""
        written, self._written = self._written, set()
        before = self.audience.allowed(actor)
        result = attempt(actor, tool, **arguments)
        data = {} if result.get("isError") else result["structuredContent"]
        self.log.append(
            f"{self.name_of(actor)} {tool} {arguments} -> {data.get('change', 'ok') if data else 'refused'}"
        )
        assert ", and nothing was changed" not in str(result), "\n".join([*self.log, "The database refused that."])
        if change := data.get("change"):
            self.changes.append((actor, change))
        self.audience.follow(actor, intent if data and not arguments.get("preview") else "edit", written)
        self.check(actor, "reply", result, before | marks_in(str(arguments)))
        self.ringing.after(minutes=2)
        for person in self.people:
            self.check(
                person, "email", [(mail.subject, mail.text, mail.html) for mail in self.ringing.mail.take(person)]
            )
            self.check(person, "sql", self._roles[person].execute(self._every_row).fetchall())
        return data

    def read(self, person, tool, **arguments):
        self.check(person, "reply", reply := person.call(tool, **arguments))
        return reply

    def try_out(self, person, tool, **arguments):
        """A call that changes nothing, and may be refused."""
        self.check(person, "reply", attempt(person, tool, **arguments))

    def check(self, person, route, content, besides=frozenset()):
        seen = marks_in(text := str(content))
        self.found[route] |= seen
        for mark in seen - self.audience.allowed(person) - besides:
            around = text[max(0, text.index(mark) - 500) : text.index(mark) + 200]
            raise AssertionError("\n".join([*self.log, f"{self.name_of(person)} got {mark} by {route}: {around}"]))

    def look_everywhere(self, person):
        browser = self._browsers[person]
        for status in ("all", "trashed"):
            self.read(person, "list_todos", status=status, limit=200, app=True)
        # The ids of what they should not see are tried too.
        self.read(person, "list_todos", ids=list(self.audience.todos)[-50:])
        self.read(person, "get_agenda", review=True, minutes=60)
        self.read(person, "show_todos")
        self.read(person, "list_lists", app=True)
        self.read(person, "list_changes", app=True)
        for todo_id in self.random.sample(list(self.audience.todos), min(2, len(self.audience.todos))):
            self.try_out(person, "list_changes", id=todo_id, app=True)
        for _, change in self.random.sample(self.changes, min(6, len(self.changes))):
            self.try_out(person, "undo", change=change, preview=True, app=True)
        self.try_out(person, "complete_todo", title="errand nowhere")
        self.read(person, "sync_todos", revisions={todo.list_id: 0 for todo in self.audience.todos.values()}, app=True)
        self.check(person, "reply", person.rpc("resources/read", {"uri": "duebook://agenda"}))
        self.check(person, "reply", browser.get("/account").raise_for_status().text)
        for name in EXPORT_FILE_TYPES:
            self.check(person, "export", _unfolded(browser.get("/account/export", params={"format": name})))
        self.check(person, "feed", _unfolded(browser.get(self._feeds[person])))


def _unfolded(response):
    """A calendar breaks long lines, even within a word."""
    return response.raise_for_status().text.replace("\r\n ", "")
