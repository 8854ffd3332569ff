-- Purging runs hourly, so reads hide what has expired since.
create or replace view duebook.recent_changes with (security_invoker) as
select * from duebook.changes where made_at > current_setting('duebook.now')::timestamptz - interval '30 days';

grant select on duebook.recent_changes to authenticated;
