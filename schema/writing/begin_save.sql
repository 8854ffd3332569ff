-- Saving, step one: takes the locks, makes sure that nothing was changed since the draft was loaded, and saves the
-- settings. db/saving.py builds the argument of each step.
create or replace function duebook.begin_save(plan jsonb) returns json language plpgsql set search_path = '' as $$
declare
  revisions jsonb := plan -> 'revisions';
  settings jsonb := plan -> 'settings';
  me uuid := duebook.me();
  locked text[];
  is_as_loaded boolean;
begin
  perform duebook.lock_lists(plan -> 'locks'),  -- triggers read the next two
    set_config('duebook.action', plan ->> 'action', true), set_config('duebook.from_app', (plan ? 'from_app')::text, true);
  select array_agg(id) filter (where plan #> '{locks,list_ids}' ? id),
    coalesce(jsonb_object_agg(id, revision) filter (where plan ? 'all_lists' or revisions ? id), '{}') = revisions
      and plan ->> 'timezone' is not distinct from (select timezone from duebook.profiles where user_id = me)
  into locked, is_as_loaded from duebook.lists;
  if not is_as_loaded then
    raise 'A list has changed meanwhile.' using errcode = 'DB409';
  end if;
  perform duebook.watch_lists(coalesce(locked, '{}'));

  if settings is not null then
    if settings ? 'timezone' and not coalesce(duebook.knows_zone(coalesce(settings ->> 'timezone', 'UTC')), false) then
      raise 'This server does not know that time zone yet. Choose a nearby city with the same clocks.' using errcode = 'DB422';
    end if;
    update duebook.profiles p set (display_name, timezone, digest, email_reminders) =
      (select display_name, timezone, digest, email_reminders from jsonb_populate_record(p, settings))
    where user_id = me;
  end if;
  return 'null';
end $$;

grant execute on function duebook.begin_save to authenticated;
