-- For someone who can no longer edit a list: their claims end, and each open todo of theirs goes to whoever is next
-- in its rotation, who is told, or to nobody. What they finished keeps their name.
create or replace function duebook.release_todos(list text, member uuid) returns void
language plpgsql set search_path = '' as $$
begin
  with released as (
    update duebook.todos t set (assignee_id, turn) = (
      select min(next.user_id::text)::uuid, coalesce(min(next.place) - 1, t.turn) from (
        select * from unnest(t.rotation) with ordinality turns(user_id, place)
        where user_id in (select user_id from duebook.members where list_id = list and role <> 'viewer')
        order by place <= t.turn + 1, place limit 1) next)
    where list_id = list and assignee_id = member and completed_at is null
    returning id, assignee_id, open_until)
  insert into duebook.notifications (user_id, todo_id, kind, sender_id, ring_at)
  select assignee_id, id, 'assigned', duebook.me(), duebook.reminder_clock(duebook.writer_clock())
  from released where assignee_id <> duebook.me() and open_until = 'infinity' on conflict do nothing;
  update duebook.todos set claimed_by = null, claimed_user = null, claimed_until = null
  where list_id = list and claimed_until is not null and claimed_user = member;
end $$;
