-- What Auth needs to hear in exchange for the code that a client was given. Null if that is spent or withdrawn.
create or replace function duebook.find_approved_code(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
begin
  return coalesce((
    select json_build_object(
      'client_id', approved.client_id, 'redirect_uri', c.redirect_uri,
      'auth_code', approved.authorization_code, 'auth_redirect_uri', approved.redirect_uri)
    from duebook.connections c
    join auth.oauth_authorizations approved using (authorization_id, user_id)
    where c.code_hash = request ->> 'code_hash' and approved.status = 'approved'), 'null');
end $$;

grant execute on function duebook.find_approved_code to duebook_server;
