-- By list id, where the caller joined in the order of all changes. The policies hide history and trash up to there.
create or replace function duebook.my_joining_positions() returns jsonb
language plpgsql stable security definer set search_path = '' as $$
declare
  me uuid := duebook.me();
begin
  return (
    select jsonb_object_agg(list_id, joined_position) from duebook.members
    where user_id = me and joined_position is not null and coalesce(list_id = nullif(current_setting('duebook.token_list', true), ''), true));
end $$;

grant execute on function duebook.my_joining_positions to authenticated;
