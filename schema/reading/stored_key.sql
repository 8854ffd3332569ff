-- Of the keys that are stored, the one that a name means: its own, or else the only one that differs just by decoration.
-- domain/names.py builds `wanted`.
create or replace function duebook.stored_key(wanted jsonb, stored text[]) returns text
language plpgsql immutable set search_path = '' as $$
begin
  if wanted ->> 'key' = any (stored) then
    return wanted ->> 'key';
  end if;
  return (
    select case when count(distinct key) = 1 then min(key) else wanted ->> 'key' end
    from unnest(stored) key where key ~ (wanted ->> 'pattern'));
end $$;

grant execute on function duebook.stored_key to authenticated;
