-- What only one person sees: their order of Today, their timer and their saved filters. It is kept with their Inbox,
-- which is never shared, so that list's lock, revision and history cover it. domain/personal.py explains the values.
create table duebook.personal_settings (
  list_id text collate "C" references duebook.lists on delete cascade,
  key text collate "C",
  value jsonb not null,
  primary key (list_id, key)
);

create trigger raise_revision after insert or update or delete on duebook.personal_settings
for each row execute function duebook.raise_list_revision();

alter table duebook.personal_settings enable row level security;
create policy owner_reads on duebook.personal_settings for select to authenticated
  using (list_id in (select duebook.my_list_ids('viewer')));
create policy owner_inserts on duebook.personal_settings for insert to authenticated
  with check (list_id in (select duebook.my_list_ids('editor')) and (select inbox from duebook.lists where id = list_id));
create policy owner_updates on duebook.personal_settings for update to authenticated
  using (list_id in (select duebook.my_list_ids('editor')) and (select inbox from duebook.lists where id = list_id));
create policy owner_deletes on duebook.personal_settings for delete to authenticated
  using (list_id in (select duebook.my_list_ids('editor')));
create policy token_limits on duebook.personal_settings as restrictive to authenticated
  using ((select duebook.has_right('all_lists')));
grant select, insert, update, delete on duebook.personal_settings to authenticated;
