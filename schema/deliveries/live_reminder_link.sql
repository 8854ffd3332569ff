-- The link with this secret, unless it has expired or its user is banned or deleted.
create or replace function duebook.live_reminder_link(hash text, clock timestamptz) returns setof duebook.reminder_links
language sql stable rows 1 set search_path = '' as $$
  select k.* from duebook.reminder_links k, duebook.active_user(k.user_id)
  where k.secret_hash = decode(hash, 'hex') and k.expires_at > duebook.reminder_clock(clock)
$$;
