-- When a todo rings. Nulls keep their places, so that the moments before and after a change can be paired.
create or replace function duebook.reminder_times(due_at timestamptz, remind integer, remind_at timestamptz[])
returns timestamptz[] language plpgsql stable set search_path = '' as $$
begin
  return array[due_at, due_at - make_interval(mins => remind)] || remind_at;
end $$;
