-- For a step outside history. An undo without an id then says that it cannot undo that, and leaves earlier changes alone.
create or replace function duebook.mark_irreversible() returns void language sql set search_path = '' as $$
  update duebook.profiles set irreversible_position = nextval('duebook.positions') where user_id = duebook.me()
$$;
