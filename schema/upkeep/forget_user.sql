-- Runs however a user is deleted, from Supabase's dashboard too. It looks only at the lists that could name them.
create or replace function duebook.forget_user() returns trigger language plpgsql security definer set search_path = '' as $$
declare
  gone uuid := old.user_id;
  owned text[] := array(select list_id from duebook.members where user_id = gone and role = 'owner');
  naming_lists text[] := array(
    select list_id from duebook.members where user_id = gone union select list_id from duebook.former_members where user_id = gone
    order by 1);
  handed_over text[];
  nobody text := '00000000-0000-0000-0000-000000000000';
begin
  perform pg_advisory_xact_lock(hashtextextended('duebook list ' || id, 0)) from unnest(naming_lists) id;

  with heirs as (
    update duebook.members heir set role = 'owner'
    from (
      select distinct on (m.list_id) m.list_id, m.user_id
      from duebook.members m join duebook.lists l on l.id = m.list_id
      where m.list_id = any (owned) and m.user_id <> gone and l.deleted_at is null
      order by m.list_id, m.role = 'viewer', m.joined_at) chosen
    where (heir.list_id, heir.user_id) = (chosen.list_id, chosen.user_id)
    returning heir.list_id
  )
  select coalesce(array_agg(list_id), '{}') into handed_over from heirs;
  delete from duebook.members where user_id = gone;
  -- A list's name is the one that its owner sees.
  update duebook.lists l set (name, name_key) =
    (select name, name_key from duebook.members where list_id = l.id and role = 'owner')
  where id = any (handed_over);

  delete from duebook.invitations where list_id = any (owned);
  delete from duebook.lists where id = any (owned) and id <> all (handed_over);
  delete from duebook.former_members where user_id = gone;

  delete from duebook.changes where list_id = any (naming_lists) and author_id = gone;
  update duebook.changes
  set before = replace(before::text, gone::text, nobody)::jsonb, after = replace(after::text, gone::text, nobody)::jsonb,
    outline = replace(outline::text, gone::text, nobody)::jsonb
  where list_id = any (naming_lists) and strpos(before::text || after::text, gone::text) > 0;
  update duebook.todos set claimed_by = null, claimed_user = null, claimed_until = null
  where list_id = any (naming_lists) and claimed_until is not null and claimed_user = gone;
  update duebook.todos set assignee_id = nullif(assignee_id, gone), added_by = nullif(added_by, gone),
    began_by = nullif(began_by, gone), floating_for = nullif(floating_for, gone),
    remind_at_floating_for = nullif(remind_at_floating_for, gone), rotation = array_replace(rotation, gone, nobody::uuid)
  where list_id = any (naming_lists) and gone = any (rotation || array[assignee_id, added_by, began_by, floating_for, remind_at_floating_for]);
  update duebook.todos set completed_by = nobody::uuid where list_id = any (naming_lists) and completed_by = gone;
  update duebook.todos set notify = array_remove(notify, gone), snoozes = nullif(snoozes - gone::text, '{}')
  where list_id = any (naming_lists) and (gone = any (notify) or snoozes ? gone::text);
  update duebook.todos set charged_to = null
  where list_id = any (array(select list_id from duebook.usage where user_id = gone)) and charged_to = gone;
  delete from duebook.usage where user_id = gone;
  return old;
end $$;
