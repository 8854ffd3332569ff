-- The caller, or null. Claims read as '' once a transaction has ended.
create or replace function duebook.me() returns uuid language plpgsql stable set search_path = '' as $$
begin
  return nullif(current_setting('request.jwt.claims', true), '')::jsonb ->> 'sub';
end $$;

grant execute on function duebook.me to authenticated;
