-- Before a change to these lists: notes in `duebook.watched` which subscriptions may hear of it, and for each
-- `todo.ready` what is not ready yet, or is archived. With no subscriber, this one query is all that events cost a write.
create or replace function duebook.watch_lists(lists text[]) returns void
language plpgsql security definer set search_path = '' as $$
declare
  subscription record;
  clock timestamptz;
  watched jsonb;
begin
  for subscription in
    -- The caller too, as a list that this change makes has no members yet.
    select id, user_id, session_id, token_id, event, list_id from duebook.subscriptions
    where user_id = any (array(select user_id from duebook.members where list_id = any (lists)) || duebook.me())
  loop
    continue when subscription.event = 'todo.due' or (subscription.list_id is not null and subscription.list_id <> all (lists))
      or subscription.token_id::text = current_setting('duebook.credential', true)
      -- What a person does in the chat's card comes through the assistant's session, but is not the assistant's doing.
      or (subscription.session_id::text = current_setting('duebook.credential', true) and current_setting('duebook.from_app') = 'false');
    clock := duebook.writer_clock();
    watched := coalesce(watched, '{}') || jsonb_build_object(subscription.id, case when subscription.event = 'todo.ready'
      then duebook.unready_todos(lists, duebook.local_day(subscription.user_id, clock), clock) || array(
        select id from duebook.todos where open_until = 'infinity'
          and list_id = any (array(select id from duebook.lists l where id = any (lists) and archived)))
      else '{}' end);
  end loop;
  if watched is not null then
    perform set_config('duebook.watched', watched::text, true);
  end if;
end $$;

grant execute on function duebook.watch_lists to authenticated;
