-- A live OAuth client, by its `id` or by the `key` that it is shared under. Null if there is none.
create or replace function duebook.find_oauth_client(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  wanted uuid := coalesce(
    (request ->> 'id')::uuid, (select client_id from duebook.shared_clients where key = request ->> 'key'));
begin
  return coalesce((
    select json_build_object(
      'id', id, 'name', coalesce(client_name, ''), 'redirect_uris', string_to_array(redirect_uris, ','),
      'auth_method', token_endpoint_auth_method)
    from auth.oauth_clients where id = wanted and deleted_at is null), 'null');
end $$;

grant execute on function duebook.find_oauth_client to duebook_server;
