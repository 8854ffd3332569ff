-- The caller's lists with their unused invitations; with `tags`, also what the app's sidebar counts.
create or replace function duebook.read_overview(request jsonb) returns json language plpgsql stable set search_path = '' as $$
declare
  me uuid := duebook.me();
  list_ids text[] := array(select id from duebook.my_lists where deleted_at is null);
  active_ids text[] := array(select id from duebook.my_lists where deleted_at is null and not archived);
begin
  return json_build_object(
    'lists', duebook.read_my_lists('{}'),
    'personal', duebook.read_personal_settings(),
    'day_order', (duebook.day_order(current_setting('duebook.now')::timestamptz)).ids,
    'notes', duebook.notes_of_lists(list_ids, (request ->> 'notes_length')::integer),
    'invitations', array(
      select json_build_object(
        'id', encode(substr(secret_hash, 1, 8), 'hex'), 'list_id', list_id, 'role', role, 'expires_at', expires_at)
      from duebook.invitations
      where list_id = any (list_ids) and not used and expires_at > current_setting('duebook.now')::timestamptz
      order by expires_at),
    'tags', array(
      select json_build_object('name', min(tag.name), 'open', count(*))
      from duebook.todos t, unnest(t.tags, t.tag_keys) tag(name, key)
      where request ? 'tags' and t.list_id = any (active_ids) and t.open_until = 'infinity' and t.tags <> '{}'
      group by tag.key order by count(*) desc, tag.key limit 500),
    'assigned_to_me', (
      select count(*) from duebook.todos
      where request ? 'tags' and list_id = any (active_ids) and open_until = 'infinity' and assignee_id = me));
end $$;

grant execute on function duebook.read_overview to authenticated;
