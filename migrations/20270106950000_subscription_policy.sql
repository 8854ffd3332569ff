create policy own on duebook.subscriptions to authenticated using (user_id = (select duebook.me())
  and ((select duebook.has_right('account')) or token_id::text = (select current_setting('duebook.credential', true))));
