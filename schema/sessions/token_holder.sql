-- As live_session, for a caller who has a personal token. History names the token where it would name an assistant.
create or replace function duebook.token_holder(
  caller jsonb, out profile duebook.profiles, out assistant text, out email_confirmed boolean, out access text, out list_id text)
language plpgsql security definer set search_path = '' as $$
declare
  token duebook.personal_tokens;
begin
  select * into token from duebook.live_token((caller ->> 'token_id')::uuid) where user_id = (caller ->> 'user_id')::uuid;
  if not found then
    raise 'The token has ended.' using errcode = 'DB401';
  end if;
  if (token.last_used_at > now() - interval '5 minutes') is not true then  -- calls that arrive together do not wait
    update duebook.personal_tokens set last_used_at = now() where id = (
      select id from duebook.personal_tokens where id = token.id for no key update skip locked);
  end if;
  select * into profile from duebook.profiles where user_id = token.user_id;
  select confirmed_email is not null into email_confirmed from duebook.active_user(token.user_id);
  assistant := token.name;
  access := case when token.read_only then 'read' else 'write' end;
  list_id := token.list_id;
end $$;

grant execute on function duebook.token_holder to duebook_server;
