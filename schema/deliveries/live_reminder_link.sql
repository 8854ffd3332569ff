-- The link with this secret, unless it has expired or its user is banned or deleted.
-- A link for a repeat's later time passes to the next occurrence, as long as that time is still owed.
create or replace function duebook.live_reminder_link(hash text, clock timestamptz) returns setof duebook.reminder_links
language plpgsql stable rows 1 set search_path = '' as $$
declare
  link duebook.reminder_links;
  todo duebook.todos;
begin
  select k.* into link from duebook.reminder_links k, duebook.active_user(k.user_id)
  where k.secret_hash = decode(hash, 'hex') and k.expires_at > duebook.reminder_clock(clock);
  if not found then
    return;
  end if;
  select * into todo from duebook.todos where id = link.todo_id and link.follows_series;
  for step in 1..100 loop  -- the bound only makes sure that this ends
    exit when coalesce(todo.due_at <= link.through, todo.due_on <= duebook.local_day(link.user_id, link.through)) is not true;
    link.todo_id := todo.id;
    link.occurrence := duebook.occurrence_of(todo.series);
    select * into todo from duebook.todos where id = todo.next_id;
  end loop;
  return next link;
end $$;
