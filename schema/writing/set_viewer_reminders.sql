-- All that a viewer may change of a todo: their own snooze, and taking themselves out of `notify`.
create or replace function duebook.set_viewer_reminders(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  me uuid := duebook.me();
  list_ids text[] := array(select id from duebook.my_list_ids('viewer') id where request -> 'list_ids' ? id order by 1);
begin
  perform duebook.require_right('write');
  perform duebook.lock_lists(jsonb_build_object('list_ids', list_ids));
  update duebook.todos t
  set snoozes = nullif(jsonb_strip_nulls(coalesce(t.snoozes, '{}') || jsonb_build_object(me, own.snooze)), '{}'),
    notify_everyone = t.notify_everyone and not own.leaves,
    notify = case when not own.leaves then t.notify
      when t.notify_everyone then array(
        select user_id from duebook.members where list_id = t.list_id and user_id <> me order by joined_at)
      else array_remove(t.notify, me) end
  from jsonb_to_recordset(request -> 'todos') own (id text, snooze timestamptz, leaves boolean)
  where t.id = own.id and t.list_id = any (list_ids);
  return 'null';
end $$;

grant execute on function duebook.set_viewer_reminders to authenticated;
