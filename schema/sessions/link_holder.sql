-- As live_session, for a caller who has a reminder's link and no session. The link's occurrence must still be open,
-- and its user must be allowed to change it.
create or replace function duebook.link_holder(
  caller jsonb, out profile duebook.profiles, out assistant text, out email_confirmed boolean)
language plpgsql security definer set search_path = '' as $$
declare
  link duebook.reminder_links;
begin
  select * into link from duebook.live_reminder_link(caller ->> 'link_hash', (caller ->> 'now')::timestamptz);
  if not exists (
    select from duebook.member_todos t
    where t.id = link.todo_id and t.user_id = link.user_id and t.user_id = (caller ->> 'user_id')::uuid
      and t.can_edit and t.open_until = 'infinity' and (t.occurrence <> link.occurrence) is not true)
  then
    raise 'That link no longer works.' using errcode = 'DB401';
  end if;
  select * into profile from duebook.profiles where user_id = link.user_id;
  select confirmed_email is not null into email_confirmed from duebook.active_user(link.user_id);
end $$;

grant execute on function duebook.link_holder to duebook_server;
