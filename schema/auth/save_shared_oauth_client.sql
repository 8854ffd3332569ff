-- Keeps a new client under `key`, unless another replica was first. Returns the one that is kept.
create or replace function duebook.save_shared_oauth_client(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
begin
  insert into duebook.shared_clients as shared (key, client_id) values (request ->> 'key', (request ->> 'client_id')::uuid)
  on conflict (key) do update set client_id = excluded.client_id
  where exists (select from auth.oauth_clients where id = shared.client_id and deleted_at is not null);
  return duebook.find_oauth_client(request);
end $$;

grant execute on function duebook.save_shared_oauth_client to duebook_server;
