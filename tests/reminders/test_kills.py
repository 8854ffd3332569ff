"""Two replicas behind pgbouncer, killed over and over while they send reminders or events."""

import random
import re
import sys
import time
from collections import defaultdict
from contextlib import ExitStack
from datetime import UTC, datetime
from itertools import count

import psycopg
import pytest

from duebook.reminders.sender import IN_FLIGHT_PER_ROUTE
from tests.events.receiver import webhook_receiver
from tests.operations.services import pgbouncer, production
from tests.reminders.outside import PUSH_HOSTS, mail_server, push_service
from tests.reminders.ringing import PUSH_KEY, VAPID_KEY
from tests.support import REPOSITORY, wait_until
from tests.support.calls import add, share
from tests.support.cli import Cli
from tests.support.https import authority

KILLS, USERS = 20, 50
# From a message's arrival to its report: the service's answer, the sender's pause and a round trip, on a busy machine.
UNREPORTED_SECONDS = 2

_ADD_DEVICE = """
    insert into duebook.devices
      (user_id, session_id, name, service, endpoint, public_key, auth_secret, push_key, added_at)
    values (%(user)s, %(session)s, 'Phone', 'push.test', %(endpoint)s, %(public_key)s, %(auth_secret)s, %(key)s, now())
"""
_UNSENT = """
    select from duebook.reminders where ring_at is not null
    union all select from duebook.notifications union all select from duebook.deliveries
"""


pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]


class Replicas:
    """They alone send: `stack` takes the calls, and has no sender."""

    def __init__(self, cleanup, stack, folder):
        self.stack, self._cleanup, self._cli = stack, cleanup, Cli(folder, program=sys.executable)
        self.database = cleanup.enter_context(psycopg.connect(stack.superuser_url, autocommit=True))
        self._pooled = cleanup.enter_context(pgbouncer(folder, stack.server_url))
        self._names = {}  # a replica by its process id, and by the address that its mail is from
        self._numbers, self._killed_at = count(), {}

    def _start(self, settings):
        address = f"replica-{next(self._numbers)}@todo.example"
        ca = authority().cert_pem.bytes().decode()
        env = production(self.stack, DATABASE_URL=self._pooled, DUEBOOK_MAIL_FROM=address, TEST_CA=ca, **settings)
        replica = self._cleanup.enter_context(self._cli.serving(REPOSITORY / "harness/replica.py", "serve", **env))
        self._names[str(replica.pid)] = self._names[address] = replica

    def kill_in_each_wave(self, send_wave, arrivals, **settings):
        """`arrivals()` gives the time, the replica's name and the content of each message that has come."""
        dice = random.Random(13)
        self._start(settings)
        for wave in range(KILLS):
            self._start(settings)
            enough = len(arrivals()) + dice.randint(1, USERS // 2)
            send_wave(wave)
            while len(arrivals()) < enough:  # wait_until looks too seldom to catch a replica in the act
                time.sleep(0.002)
            senders = (self._names[name] for _, name, _ in sorted(arrivals(), key=lambda each: -each[0]))
            victim = next(replica for replica in senders if replica not in self._killed_at)
            victim.kill()
            victim.wait()
            self._killed_at[victim] = time.time()
        self._start(settings)
        # The last leases take their minute to run out.
        wait_until(lambda: not self.database.execute(_UNSENT).rowcount, 200)

    def check(self, arrivals, keys_of):
        """Each message arrived, and none twice unless a kill fell before its report."""
        copies = defaultdict(list)
        for arrived, name, message in sorted(arrivals, key=lambda each: each[0]):
            for key in keys_of(message):
                copies[key].append((arrived, self._names[name]))
        assert len(copies) == KILLS * USERS
        repeated = [copy for each in copies.values() for copy in each[:-1]]
        for arrived, replica in repeated:
            assert replica in self._killed_at and self._killed_at[replica] - arrived < UNREPORTED_SECONDS
        assert len(repeated) <= KILLS * 2 * IN_FLIGHT_PER_ROUTE
        print(f"{len(copies)} arrived; {len(repeated)} came again after a kill")


@pytest.fixture
def replicas(run_stack, tmp_path):
    with ExitStack() as cleanup:
        yield Replicas(cleanup, cleanup.enter_context(run_stack(duebook_rate_limit="1000000/minute")), tmp_path)


def test_each_reminder_arrives_and_none_twice_unless_a_kill_fell_before_its_report(replicas):
    with push_service() as push, mail_server() as mail:
        push.before_answering = lambda: time.sleep(0.02)
        users = [replicas.stack.new_user("UTC") for _ in range(USERS)]
        phones = [push.subscribe(PUSH_KEY) for _ in users[::2]]
        for user, phone in zip(users[::2], phones, strict=True):
            replicas.database.execute(
                _ADD_DEVICE, {"user": user.id, "session": user.session_id, "key": PUSH_KEY, **phone.subscription}
            )

        def send_wave(wave):
            for number, user in enumerate(users):
                user.call("add_todo", title=f"Reminder-{wave}-{number}", due="2999-01-01T00:00")
            # The tools take whole minutes, and twenty of those are too long to wait.
            soon = "update duebook.todos set due_at = now() + interval '0.2 s' where due_at > '2998-01-01'"
            replicas.database.execute(soon)

        def arrivals():
            pushes = [(each.arrived, each.headers["X-Replica"], each) for phone in phones for each in phone.pushes]
            return pushes + [(each.arrived, each.sender, each) for each in mail.emails]

        channels = {"DUEBOOK_SMTP_URL": mail.url, "DUEBOOK_VAPID_KEY": VAPID_KEY, "DUEBOOK_PUSH_HOSTS": PUSH_HOSTS}
        replicas.kill_in_each_wave(send_wave, arrivals, **channels)
    replicas.check(arrivals(), lambda message: set(re.findall(r"Reminder-\d+-\d+", message.text)))


def test_each_event_arrives_and_one_that_comes_again_has_the_same_id(replicas, clock):
    clock.set(datetime.now(UTC))  # the replicas' own
    owner = replicas.stack.new_user("UTC")
    members = [replicas.stack.new_user("UTC") for _ in range(5)]
    for member in members:
        share(owner, "Research", member)
    with webhook_receiver() as receiver:
        receiver.before_answering = lambda: time.sleep(0.02)
        hooks = [receiver.subscribe(members[number % 5], "todo.added") for number in range(USERS)]

        def arrivals():
            return [(each.arrived, each.headers["X-Replica"], each) for hook in hooks for each in hook.attempts]

        replicas.kill_in_each_wave(lambda wave: add(owner, f"Wave {wave}", list="Research"), arrivals)
    for hook in hooks:
        titles = {each.event["data"]["tasks"][0]["title"] for each in hook.attempts}
        assert titles == {f"Wave {wave}" for wave in range(KILLS)}
    replicas.check(arrivals(), lambda attempt: [attempt.headers["webhook-id"]])
