-- Caches the metadata document at `url`, or forgets it if `body` is null. Only the latest 1,000 are kept.
create or replace function duebook.save_client_document(request jsonb) returns json
language sql security definer set search_path = '' as $$
  delete from duebook.client_documents
  where url = request ->> 'url' or url in (select url from duebook.client_documents order by fetched_at desc offset 999);
  insert into duebook.client_documents (url, body)
  select request ->> 'url', request ->> 'body' where request ->> 'body' is not null on conflict do nothing;
  select 'null'::json;
$$;

grant execute on function duebook.save_client_document to duebook_server;
