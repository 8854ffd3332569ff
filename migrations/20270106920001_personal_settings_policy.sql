-- A token for one list does not reach them, even if that list is the Inbox.

create policy token_limits on duebook.personal_settings as restrictive to authenticated
  using ((select duebook.has_right('all_lists')));
