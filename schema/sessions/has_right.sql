-- What a personal token may lack. Every other credential has all three rights.
--   account: members, invitations, settings, devices and other credentials. No token has it.
--   all_lists: lists as such, and whatever is personal and spans them. A token for one list lacks it.
--   write: a read-only token lacks it.
create or replace function duebook.has_right(wanted text) returns boolean language plpgsql stable set search_path = '' as $$
begin
  return case wanted
    when 'account' then (current_setting('duebook.token_access', true) <> '') is not true
    when 'all_lists' then (current_setting('duebook.token_list', true) <> '') is not true
    when 'write' then (current_setting('duebook.token_access', true) = 'read') is not true
    else false end;
end $$;

grant execute on function duebook.has_right to authenticated;
