-- Quotas are kept as counters. A stored todo counts against whoever it did before.

do $$ begin lock table duebook.profiles; end $$;

alter table duebook.profiles drop column near_todo_limit;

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

alter table duebook.todos add column bytes integer not null default 0, add column charged_to uuid;
create trigger charge before insert or update on duebook.todos for each row execute function duebook.charge_todo();

-- Only `charge` runs, so that no revision rises and no reminder is scheduled anew.
alter table duebook.todos disable trigger user, enable trigger charge;
update duebook.todos set charged_to = coalesce(added_by, began_by) where true;
alter table duebook.todos enable trigger user;

insert into duebook.usage
select user_id, list_id, sum(todos), sum(bytes) from (
  select charged_to as user_id, list_id, (trashed_at is null)::integer as todos, bytes from duebook.todos
  union all
  select author_id, list_id, 0, 250 + octet_length(before::text) + octet_length(after::text) from duebook.changes
  union all
  select author_id, '', 0, 250 + octet_length(text) from duebook.comments) amounts
where user_id is not null group by 1, 2;

drop trigger count_added on duebook.todos;
drop trigger count_changed on duebook.todos;
drop trigger count_removed on duebook.todos;
create trigger count_added after insert on duebook.todos referencing new table as counted
for each statement execute function duebook.count_todos('1');
create trigger count_removed after delete on duebook.todos referencing old table as counted
for each statement execute function duebook.count_todos('-1');
create trigger count_before after update on duebook.todos referencing old table as counted
for each statement execute function duebook.count_todos('-1');
create trigger count_after after update on duebook.todos referencing new table as counted
for each statement execute function duebook.count_todos('1');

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
