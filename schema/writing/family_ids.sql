-- These todos with all that changing them can reach: parents, subtasks, the occurrences that came next, and blockers.
-- With `linked_lists`, also every todo there that waits or is waited for, so that cycles and broken links can be seen.
create or replace function duebook.family_ids(ids text[], linked_lists text[]) returns text[]
language plpgsql stable set search_path = '' as $$
declare
  above text[] := duebook.with_parents(ids);
  -- A parent in the trash comes back with its other subtasks. `is true` rules out the index of everybody's trash.
  family text[] := above || duebook.with_subtasks(
    ids || array(select next_id from duebook.todos where id = any (above) and next_id is not null)
        || array(select id from duebook.todos where id = any (above) and (trashed_at is not null) is true));
  linked text[] := array(select unnest(blocked_by) from duebook.todos where id = any (family));
begin
  -- A next occurrence waits for its blockers' next occurrences. A subtask's may be under another parent by now.
  linked := linked || array(select next_id from duebook.todos where id = any (linked || family) and next_id is not null);
  if linked_lists is not null then
    linked := linked || array(
      select unnest(blocked_by || id) from duebook.todos where list_id = any (linked_lists) and blocked_by <> '{}');
  end if;
  return family || duebook.with_parents(linked);
end $$;

grant execute on function duebook.family_ids to authenticated;
