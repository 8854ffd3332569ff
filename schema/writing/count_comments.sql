create or replace function duebook.count_comments() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  update duebook.todos t
  set comment_count = (select count(*) from duebook.comments c where c.todo_id = t.id), changed_at = duebook.writer_clock()
  where t.id = any (array(select distinct todo_id from comments));
  return null;
end $$;
