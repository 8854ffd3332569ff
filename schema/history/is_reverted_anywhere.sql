-- Also if it was undone only in lists that the caller cannot see, by an author who had left theirs: nobody can undo it
-- then. It tells no more than that, of a change whose id the caller holds.
create or replace function duebook.is_reverted_anywhere(change text) returns boolean
language plpgsql stable security definer set search_path = '' as $$
begin
  return duebook.is_reverted(change);
end $$;

grant execute on function duebook.is_reverted_anywhere to authenticated;
