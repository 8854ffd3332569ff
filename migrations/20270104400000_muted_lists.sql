alter table duebook.members add column muted boolean not null default false;
