-- The caller's lists with their unused invitations; with `tags`, also what the app's sidebar counts.
create or replace function duebook.read_overview(request jsonb) returns json language plpgsql stable set search_path = '' as $$
declare
  me uuid := duebook.me();
  list_ids text[] := array(select id from duebook.my_lists where deleted_at is null);
  active_ids text[] := array(select id from duebook.my_lists where deleted_at is null and not archived);
  tags json[] := '{}';
  assigned bigint := 0;
begin
  if request ? 'tags' then
    with counted as materialized (
      select t.tags, t.tag_keys, t.assignee_id from duebook.todos t
      where t.list_id = any (active_ids) and t.open_until = 'infinity' and (t.tags <> '{}' or t.assignee_id = me))
    select array(
      select json_build_object('name', min(tag.name), 'open', count(*)) from counted c, unnest(c.tags, c.tag_keys) tag(name, key)
      group by tag.key order by count(*) desc, tag.key limit 500), count(*)
    into tags, assigned from counted where assignee_id = me;
  end if;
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
    'tags', tags, 'assigned_to_me', assigned);
end $$;

grant execute on function duebook.read_overview to authenticated;
