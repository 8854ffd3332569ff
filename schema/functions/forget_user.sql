-- Runs however a user is deleted, from Supabase's dashboard too.
create or replace function duebook.forget_user() returns trigger language plpgsql security definer set search_path = '' as $$
declare
  owned text[] := array(select list_id from duebook.members where user_id = old.user_id and role = 'owner');
  handed_over text[];
  mention text := to_json(old.user_id);
begin
  with heirs as (
    update duebook.members heir set role = 'owner'
    from (
      select distinct on (m.list_id) m.list_id, m.user_id
      from duebook.members m join duebook.lists l on l.id = m.list_id
      where m.list_id = any (owned) and m.user_id <> old.user_id and l.deleted_at is null
      order by m.list_id, m.role = 'viewer', m.joined_at) chosen
    where (heir.list_id, heir.user_id) = (chosen.list_id, chosen.user_id)
    returning heir.*
  ), renamed as (
    -- A list's name is the one that its owner sees.
    update duebook.lists l set name = heirs.name, name_key = heirs.name_key from heirs where l.id = heirs.list_id
  )
  select coalesce(array_agg(list_id), '{}') into handed_over from heirs;

  delete from duebook.invitations where list_id = any (owned);
  delete from duebook.lists where id = any (owned) and id <> all (handed_over);

  -- Lists that the user left earlier hold traces too, so every shared list is looked at.
  delete from duebook.changes c using duebook.lists l where l.shared and c.list_id = l.id and c.author_id = old.user_id;
  update duebook.changes c
  set before = replace(before::text, mention, 'null')::jsonb, after = replace(after::text, mention, 'null')::jsonb
  from duebook.lists l where l.shared and c.list_id = l.id and strpos(before::text || after::text, mention) > 0;
  -- A fellow member may have moved the user's todo to any list.
  update duebook.todos set assignee_id = nullif(assignee_id, old.user_id), added_by = nullif(added_by, old.user_id),
    floating_for = nullif(floating_for, old.user_id)
  where old.user_id in (assignee_id, added_by, floating_for);
  return old;
end $$;
