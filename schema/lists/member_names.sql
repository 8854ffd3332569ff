-- Everyone whom a list names, each under a name that nobody else there has. Of names that look alike, the one that
-- was in the list first stays plain, and the others are numbered. A former member has no role.
create or replace function duebook.member_names(list text)
returns table (user_id uuid, name text, role text, joined_at timestamptz)
language sql stable set search_path = '' as $$
  select user_id, display_name || case when number > 1 then ' (' || number || ')' else '' end, role, joined_at
  from (
    select m.*, p.display_name, row_number() over (
      partition by p.name_key order by m.role is null, greatest(m.joined_at, p.named_at), m.user_id) as number
    from (
      select user_id, role, joined_at from duebook.members where list_id = list
      union all
      select user_id, membership ->> 'role', (membership ->> 'joined_at')::timestamptz from duebook.former_members f
      where list_id = list and is_named and not exists (select from duebook.members where (user_id, list_id) = (f.user_id, list))
    ) m, lateral (select * from duebook.profiles where user_id = m.user_id offset 0) p) numbered
$$;
