-- A new secret, of which only the hash is kept. One that unsubscribes, and so has no todo, lasts longer.
create or replace function duebook.new_reminder_link(
  recipient uuid, clock timestamptz, todo text = null, occurrence timestamp = null, through timestamptz = null,
  follows_series boolean = false)
returns text language plpgsql set search_path = '' as $$
declare
  -- A random UUID is 122 bits from the system's strong source.
  secret text := translate(encode(uuid_send(gen_random_uuid()), 'base64'), '+/=', '-_');
begin
  insert into duebook.reminder_links values (
    sha256(convert_to(secret, 'UTF8')), recipient, todo, occurrence,
    clock + case when todo is null then 60 else 7 end * interval '24 hours', through, follows_series);
  return secret;
end $$;
