-- What each user stores in each list, for their quota. Triggers keep it, so that no writer can forget it.
-- There is a row for each list, so that a user's changes to different lists do not wait for each other.
create table duebook.usage (
  user_id uuid,
  list_id text collate "C",  -- empty for comments, which count wherever their todo goes
  todos bigint not null,  -- outside the trash
  bytes bigint not null,
  primary key (user_id, list_id)
);

alter table duebook.usage enable row level security;
create policy own on duebook.usage for select to authenticated using (user_id = (select duebook.me()));
grant select on duebook.usage to authenticated;

-- charge_todo keeps these two.
alter table duebook.todos add column bytes integer not null default 0, add column charged_to uuid;
create trigger charge before insert or update on duebook.todos for each row execute function duebook.charge_todo();

create trigger usage_added after insert on duebook.changes referencing new table as counted
for each statement execute function duebook.count_usage('1');
create trigger usage_removed after delete on duebook.changes referencing old table as counted
for each statement execute function duebook.count_usage('-1');
create trigger usage_before after update on duebook.changes referencing old table as counted
for each statement execute function duebook.count_usage('-1');
create trigger usage_after after update on duebook.changes referencing new table as counted
for each statement execute function duebook.count_usage('1');

create trigger usage_added after insert on duebook.comments referencing new table as counted
for each statement execute function duebook.count_usage('1');
create trigger usage_removed after delete on duebook.comments referencing old table as counted
for each statement execute function duebook.count_usage('-1');
