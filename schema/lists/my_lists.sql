-- The caller's lists, each under the name that they know it by. A token for one list learns of no folder.
create or replace view duebook.my_lists with (security_invoker) as
select l.id, m.name, m.name_key, m.role, l.inbox, l.archived, l.shared, l.deleted_at, l.sections, l.start, l.someday,
  m.muted, case when m.folder is not null and duebook.has_right('all_lists') then m.folder end as folder,
  case when m.folder is not null and duebook.has_right('all_lists') then m.folder_key end as folder_key,
  coalesce(people.members, '[]') as members, coalesce(people.former_members, '{}') as former_members,
  l.open_count as open, l.done_count as done, l.revision
from duebook.members m join duebook.lists l on l.id = m.list_id
  left join lateral (select * from duebook.list_members(l.id) where l.shared offset 0) people on true
where m.user_id = (select duebook.me());

grant select on duebook.my_lists to authenticated;
