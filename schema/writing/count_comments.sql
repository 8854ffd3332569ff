create or replace function duebook.count_comments() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  update duebook.todos t
  set changed_at = duebook.writer_clock(), (comment_count, spent) = (
    select count(*) - count(c.minutes), sum(c.minutes) from duebook.comments c where c.todo_id = t.id)
  where t.id = any (array(select distinct todo_id from comments));
  return null;
end $$;
