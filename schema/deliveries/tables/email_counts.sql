-- How many reminder emails all replicas sent in each recent hour, for DUEBOOK_MAIL_PER_DAY.
create table duebook.email_counts (
  hour timestamptz primary key,
  sent integer not null
);

alter table duebook.email_counts enable row level security;
create policy closed on duebook.email_counts using (false);
