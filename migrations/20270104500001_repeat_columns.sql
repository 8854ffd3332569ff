alter table duebook.todos
  add column if_missed text,
  add column skip_dates date[] not null default '{}',
  add column excused date[] not null default '{}',
  add column remind_at_exact timestamptz[] not null default '{}',
  add column notify uuid[] not null default '{}',
  add column notify_everyone boolean not null default false,
  add column snoozes jsonb;
