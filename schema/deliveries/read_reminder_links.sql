-- For each of some links' secrets, the todo that its holder may see while its user is a member of the list, or null.
create or replace function duebook.read_reminder_links(request jsonb) returns json
language plpgsql stable security definer set search_path = '' as $$
declare
  clock timestamptz := duebook.reminder_clock((request ->> 'now')::timestamptz);
begin
  return (
    select json_agg((
      select (
        select json_build_object(
          'user_id', t.user_id, 'todo_id', t.id, 'title', t.title, 'list_name', t.list_name,
          'due_on', t.due_on, 'due_at', t.due_at, 'deadline', t.deadline,
          'timezone', (select coalesce(timezone, 'UTC') from duebook.profiles where user_id = link.user_id),
          'can_edit', t.can_edit, 'through', link.through,
          'rings_next', (select min(moment) from unnest(case when t.is_recipient then t.moments end || t.snoozed_until) moment where moment > clock),
          'state', case
            when t.occurrence <> link.occurrence then 'moved_on' when t.cancelled then 'cancelled'
            when t.open_until < 'infinity' then 'done' else 'open' end)
        from duebook.member_todos t where t.id = link.todo_id and t.user_id = link.user_id)
      from duebook.live_reminder_link(hash, clock) link) order by place)
    from jsonb_array_elements_text(request -> 'secret_hashes') with ordinality asked (hash, place));
end $$;

grant execute on function duebook.read_reminder_links to duebook_server;
