"""Two replicas behind pgbouncer, killed over and over while they send."""

import random
import re
import sys
import time
from collections import defaultdict
from contextlib import ExitStack
from itertools import count

import psycopg
import pytest

from duebook.reminders.sender import IN_FLIGHT_PER_ROUTE
from tests.operations.services import pgbouncer, production
from tests.reminders.outside import PUSH_HOSTS, mail_server, push_service
from tests.reminders.ringing import PUSH_KEY, VAPID_KEY
from tests.support import REPOSITORY, wait_until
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


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_each_reminder_arrives_and_none_twice_unless_a_kill_fell_before_its_report(run_stack, tmp_path):
    dice, numbers, cli = random.Random(13), count(), Cli(tmp_path, program=sys.executable)
    with ExitStack() as cleanup:
        stack = cleanup.enter_context(run_stack(duebook_rate_limit="1000000/minute"))  # it has no sender itself
        push, mail = cleanup.enter_context(push_service()), cleanup.enter_context(mail_server())
        pooled = cleanup.enter_context(pgbouncer(tmp_path, stack.server_url))
        database = cleanup.enter_context(psycopg.connect(stack.superuser_url, autocommit=True))
        push.before_answering = lambda: time.sleep(0.02)
        users = [stack.new_user("UTC") for _ in range(USERS)]
        phones = [push.subscribe(PUSH_KEY) for _ in users[::2]]
        for user, phone in zip(users[::2], phones, strict=True):
            database.execute(
                _ADD_DEVICE, {"user": user.id, "session": user.session_id, "key": PUSH_KEY, **phone.subscription}
            )

        names = {}  # a replica by its process id, and by the address that its mail is from

        def start():
            address = f"replica-{next(numbers)}@todo.example"
            settings = production(
                stack,
                DATABASE_URL=pooled,
                DUEBOOK_SMTP_URL=mail.url,
                DUEBOOK_MAIL_FROM=address,
                DUEBOOK_VAPID_KEY=VAPID_KEY,
                DUEBOOK_PUSH_HOSTS=PUSH_HOSTS,
                TEST_CA=authority().cert_pem.bytes().decode(),
            )
            replica = cleanup.enter_context(cli.serving(REPOSITORY / "harness/replica.py", "serve", **settings))
            names[str(replica.pid)] = names[address] = replica
            return replica

        def arrivals():
            pushes = [(each.arrived, each.headers["X-Replica"], each) for phone in phones for each in phone.pushes]
            return sorted(
                pushes + [(each.arrived, each.sender, each) for each in mail.emails], key=lambda each: each[0]
            )

        def arrived_so_far():
            return len(mail.emails) + sum(len(phone.pushes) for phone in phones)

        killed_at = {}
        start()
        for wave in range(KILLS):
            start()
            for number, user in enumerate(users):
                user.call("add_todo", title=f"Reminder-{wave}-{number}", due="2999-01-01T00:00")
            enough = arrived_so_far() + dice.randint(1, USERS // 2)
            # The tools take whole minutes, and twenty of those are too long to wait.
            database.execute("update duebook.todos set due_at = now() + interval '0.2 s' where due_at > '2998-01-01'")
            while arrived_so_far() < enough:  # wait_until looks too seldom to catch a replica in the act
                time.sleep(0.002)
            victim = next(names[name] for _, name, _ in reversed(arrivals()) if names[name] not in killed_at)
            victim.kill()
            victim.wait()
            killed_at[victim] = time.time()
        start()
        # The last leases take their minute to run out.
        wait_until(lambda: not database.execute(_UNSENT).rowcount, 200)

    copies = defaultdict(list)
    for arrived, name, message in arrivals():
        for title in set(re.findall(r"Reminder-\d+-\d+", message.text)):
            copies[title].append((arrived, names[name]))
    assert len(copies) == KILLS * USERS
    repeated = [copy for each in copies.values() for copy in each[:-1]]
    for arrived, replica in repeated:
        assert replica in killed_at and killed_at[replica] - arrived < UNREPORTED_SECONDS
    assert len(repeated) <= KILLS * 2 * IN_FLIGHT_PER_ROUTE
    print(f"{len(copies)} reminders arrived; {len(repeated)} came again after a kill")
