create or replace function duebook.personal_setting(wanted text) returns jsonb
language plpgsql stable set search_path = '' as $$
begin
  return (
    select value from duebook.personal_settings
    where list_id = any (array(select duebook.my_list_ids('viewer'))) and key = wanted);
end $$;

grant execute on function duebook.personal_setting to authenticated;
