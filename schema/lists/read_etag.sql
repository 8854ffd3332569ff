-- A short text that differs whenever one of the caller's lists does, as revisions only rise.
create or replace function duebook.read_etag(request jsonb) returns json language plpgsql stable set search_path = '' as $$
begin
  return (select to_json(count(*) || '.' || sum(revision)) from duebook.lists);
end $$;

grant execute on function duebook.read_etag to authenticated;
