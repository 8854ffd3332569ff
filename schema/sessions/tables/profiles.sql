create table duebook.profiles (
  user_id uuid primary key references auth.users on delete cascade,
  display_name text not null,
  name_key text,  -- see check_display_name
  named_at timestamptz,
  irreversible_position bigint,  -- of their last step that undo does not cover, in the order of all changes
  timezone text,
  row_ids_since bigint not null default 0,  -- todos before this position may be from a release that did not know rows by id
  feed_hash bytea unique,
  digest time,
  email_reminders boolean not null default true,
  push_keys text[] not null default '{}'  -- one for each device: see copy_push_keys_to_profile
);

create trigger check_display_name before insert or update of display_name on duebook.profiles
for each row execute function duebook.check_display_name();

create trigger forget_user before delete on duebook.profiles for each row execute function duebook.forget_user();

alter table duebook.profiles enable row level security;
create policy own on duebook.profiles to authenticated using (user_id = (select duebook.me()));
grant select, update (display_name, timezone, feed_hash, digest, email_reminders)
  on duebook.profiles to authenticated;
