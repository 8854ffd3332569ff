-- Lists that may name a user who is no member: they left it, opened a link to it, or their todo was moved there.
-- Deleting an account looks at these and its own, not at everybody's. Only SECURITY DEFINER functions use it.
create table duebook.traces (
  user_id uuid,
  list_id text collate "C" references duebook.lists on delete cascade,
  primary key (user_id, list_id)
);
create index traces_by_list on duebook.traces (list_id);

alter table duebook.traces enable row level security;
create policy closed on duebook.traces using (false);
