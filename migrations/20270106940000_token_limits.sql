do $$ begin lock table duebook.profiles; end $$;

-- A personal token's limits, wherever my_list_ids does not reach. has_right explains the rights.
create policy own on duebook.personal_tokens to authenticated
  using (user_id = (select duebook.me()) and (select duebook.has_right('account')));
grant select (id, name, read_only, list_id, created_at, expires_at, last_used_at), delete on duebook.personal_tokens to authenticated;

create policy token_limits on duebook.connections as restrictive to authenticated using ((select duebook.has_right('account')));
create policy token_limits on duebook.devices as restrictive to authenticated using ((select duebook.has_right('account')));
create policy token_limits on duebook.usage as restrictive to authenticated using ((select duebook.has_right('all_lists')));
create policy token_limits on duebook.members as restrictive to authenticated
  using (coalesce(list_id = (select nullif(current_setting('duebook.token_list', true), '')), true));
create policy token_limits on duebook.changes as restrictive for select to authenticated
  using (case when current_setting('duebook.token_list', true) <> '' then duebook.is_list_history(list_id, before || after) else true end);

-- Triggers, because they hold in SECURITY DEFINER functions too, and can tell columns apart.
create trigger token_limits after insert or update or delete on duebook.invitations
for each row execute function duebook.check_rights('account');
create trigger token_limits after insert on duebook.devices for each row execute function duebook.check_rights('account');
create trigger token_limits after update of display_name, timezone, feed_hash, digest, email_reminders, irreversible_position
on duebook.profiles for each row execute function duebook.check_rights('account');
create trigger token_limits_roles after update of role or delete on duebook.members
for each row execute function duebook.check_rights('account');
create trigger token_limits after insert or update of muted, folder, folder_key on duebook.members
for each row execute function duebook.check_rights('write', 'all_lists');
create trigger token_limits after update of name, name_key, archived, deleted_at on duebook.lists for each row
when ((old.name, old.name_key, old.archived, old.deleted_at) is distinct from (new.name, new.name_key, new.archived, new.deleted_at))
execute function duebook.check_rights('all_lists');
