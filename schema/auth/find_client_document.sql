-- The cached copy of the metadata document at `url`, or null. It is fresh for five minutes, and a fallback for 30 days.
create or replace function duebook.find_client_document(request jsonb) returns json
language sql stable security definer set search_path = '' as $$
  select json_build_object('body', body, 'is_fresh', fetched_at > now() - interval '5 minutes')
  from duebook.client_documents where url = request ->> 'url' and fetched_at > now() - interval '30 days'
$$;

grant execute on function duebook.find_client_document to duebook_server;
