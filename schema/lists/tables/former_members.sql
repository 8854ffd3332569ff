-- People whom a list may name though they are no members: they left it, or a todo of theirs was moved there.
-- Deleting an account looks at these lists and its own, not at everybody's. Only SECURITY DEFINER functions use it.
create table duebook.former_members (
  user_id uuid,
  list_id text collate "C" references duebook.lists on delete cascade,
  is_named boolean not null default false,  -- members see their name on what they did
  membership jsonb,  -- their row of `members` while the list is deleted, for undo to put back
  primary key (user_id, list_id)
);
create index former_members_by_list on duebook.former_members (list_id);

alter table duebook.former_members enable row level security;
create policy closed on duebook.former_members using (false);
