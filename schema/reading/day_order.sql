-- The todos that the caller put first in Today and that have not been put off since, in that order.
-- domain/edits/day_order.py has the same rule.
create or replace function duebook.day_order(clock timestamptz, out ids text[], out positions bigint[])
language plpgsql stable set search_path = '' as $$
declare
  zone text := current_setting('duebook.timezone');
  today date := clock at time zone zone;
  planned jsonb := duebook.personal_setting('day order');
  planned_on date := planned ->> 'day';
  held_since text[] := case when planned_on < today
    then duebook.on_hold_todos(array(select duebook.my_list_ids('viewer')), planned_on) else '{}' end;
begin
  select array_agg(t.id order by place), array_agg(t.position order by place) into ids, positions
  from jsonb_array_elements_text(planned -> 'todo_ids') with ordinality wanted(id, place),
    lateral (select * from duebook.todos where id = wanted.id offset 0) t
  where (least(t.due_on, (t.due_at at time zone zone)::date, t.deadline) <= planned_on or t.start = today and today = planned_on)
    and (t.id <> all (held_since) or t.deadline < planned_on);
end $$;

grant execute on function duebook.day_order to authenticated;
