-- Whether a notification is still true, and its user may still see the todo. Asked when it is due, and at each attempt.
create or replace function duebook.notification_applies(n duebook.notifications) returns boolean
language plpgsql stable set search_path = '' as $$
begin
  return exists (
    select from duebook.member_todos t where t.id = n.todo_id and t.user_id = n.user_id and case n.kind
      when 'reminder' then t.open_until = 'infinity' and t.is_recipient and n.moment = any (t.moments)
      when 'assigned' then t.open_until = 'infinity' and t.assignee_id = t.user_id
      when 'comment' then exists (select from duebook.comments where id = n.comment_id)
      when 'today' then t.open_until = 'infinity'
    end);
end $$;
