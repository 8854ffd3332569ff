"""What was waiting to ring under the last release still does, and nothing old starts to."""

from contextlib import closing

import psycopg

from duebook.db.migrations import all_migrations
from duebook.local.postgres import AUTH_ROLE

ANN, BEN = "00000000-0000-0000-0000-00000000000a", "00000000-0000-0000-0000-00000000000b"
FIRST_UNRELEASED = "20270104"

STORED = f"""
    insert into duebook.profiles (user_id, display_name, digest) values ('{ANN}', 'Ann', null), ('{BEN}', 'Ben', null);
    update duebook.profiles set digest = '08:00' where user_id = '{ANN}';
    insert into duebook.lists (id, name, name_key) values ('home', 'Home', 'home');
    insert into duebook.members (user_id, list_id, role, name, name_key)
    values ('{ANN}', 'home', 'owner', 'Home', 'home'), ('{BEN}', 'home', 'editor', 'Home', 'home');
    insert into duebook.todos (id, list_id, position, search, title, tags, tag_keys, repeat_from_completion,
      due_shift, start_shift, added_by, assignee_id, added_at, due_at, repeat, series)
    select title, 'home', 1, title, title, '{{}}', '{{}}', false, 0, 0, '{ANN}', '{ANN}', now(), due_at, repeat,
      case when repeat is not null then jsonb_build_object(
        'first', due_at::date, 'scheduled', due_at::date, 'at', due_at::time, 'zone', 'UTC') end
    from (values ('dentist', now() + interval '1 s', null), ('pills', now() - interval '90 days 1 hour', 'FREQ=DAILY'))
      stored (title, due_at, repeat);
    insert into duebook.notices values ('{ANN}', 'pills', '', '{BEN}', now());
"""


def test_pending_reminders_survive_and_an_overdue_repeat_is_watched_from_now_on(postgres, new_project):
    url = new_project()
    with psycopg.connect(postgres.as_role(url, AUTH_ROLE)) as auth:
        auth.execute("insert into auth.users (id) values (%s), (%s)", [ANN, BEN])
    with closing(psycopg.connect(url)) as db:
        for migration in (each for each in all_migrations() if each.version < FIRST_UNRELEASED):
            db.execute(migration.sql.encode())
        db.execute(STORED)
        db.commit()
        for migration in (each for each in all_migrations() if each.version > FIRST_UNRELEASED):
            db.execute(migration.sql.encode())
            db.commit()

        db.execute("select duebook.queue_due_messages(jsonb_build_object('now', now() + interval '5 s', 'batch', 9))")
        ((items,),) = db.execute("select items from duebook.deliveries")
        assert [(item["todo_id"], item["kind"]) for item in items] == [("dentist", "reminder"), ("pills", "assigned")]
        assert db.execute("select from duebook.daily_summaries").rowcount == 1
        watched = "select todo_id, since = wake_at, since > now() - interval '1 hour' from duebook.computed_reminders"
        assert db.execute(watched).fetchall() == [("pills", True, True)]
