-- The part of Supabase Auth's schema that Duebook and the stand-in use, under the same names.
-- Where Auth has an enum, the column here is text with the same values.

create schema if not exists auth;

create table auth.users (
    id uuid primary key default gen_random_uuid(),
    instance_id uuid default '00000000-0000-0000-0000-000000000000',
    aud varchar(255) default 'authenticated',
    role varchar(255) default 'authenticated',
    email varchar(255) unique,
    encrypted_password varchar(255),
    email_confirmed_at timestamptz,
    confirmation_token varchar(255),
    recovery_token varchar(255),
    email_change varchar(255),
    email_change_token_new varchar(255),
    last_sign_in_at timestamptz,
    raw_app_meta_data jsonb default '{"provider": "email", "providers": ["email"]}',
    raw_user_meta_data jsonb default '{}',
    is_anonymous boolean not null default false,
    created_at timestamptz default now(),
    updated_at timestamptz default now(),
    banned_until timestamptz,
    deleted_at timestamptz
);

create table auth.oauth_clients (
    id uuid primary key default gen_random_uuid(),
    client_name text,
    client_uri text,
    logo_uri text,
    redirect_uris text not null,
    grant_types text not null,
    token_endpoint_auth_method text not null,
    created_at timestamptz not null default now(),
    deleted_at timestamptz
);

create table auth.sessions (
    id uuid primary key default gen_random_uuid(),
    user_id uuid not null references auth.users on delete cascade,
    oauth_client_id uuid references auth.oauth_clients on delete cascade,
    scopes text,
    tag text,
    created_at timestamptz default now(),
    updated_at timestamptz default now(),
    not_after timestamptz
);
create index sessions_user_id_idx on auth.sessions (user_id);

-- How each session was signed in.
create table auth.mfa_amr_claims (
    session_id uuid primary key references auth.sessions on delete cascade,
    authentication_method text not null,
    created_at timestamptz not null default now()
);

create table auth.refresh_tokens (
    id bigserial primary key,
    token varchar(255) unique,
    parent varchar(255),
    session_id uuid references auth.sessions on delete cascade,
    revoked boolean default false,
    updated_at timestamptz default now()
);
create index refresh_tokens_session_id_idx on auth.refresh_tokens (session_id);

create table auth.oauth_authorizations (
    id uuid primary key default gen_random_uuid(),
    authorization_id text not null unique,
    client_id uuid not null references auth.oauth_clients on delete cascade,
    user_id uuid references auth.users on delete cascade,
    redirect_uri text not null,
    scope text not null,
    state text,
    nonce text,
    resource text,
    code_challenge text,
    status text not null default 'pending' check (status in ('pending', 'approved', 'denied', 'expired')),
    authorization_code text unique,
    created_at timestamptz not null default now(),
    expires_at timestamptz not null default now() + interval '10 minutes',
    approved_at timestamptz
);

create table auth.oauth_consents (
    id uuid primary key default gen_random_uuid(),
    user_id uuid not null references auth.users on delete cascade,
    client_id uuid not null references auth.oauth_clients on delete cascade,
    scopes text not null,
    granted_at timestamptz not null default now(),
    revoked_at timestamptz,
    unique (user_id, client_id)
);

-- The secrets of emailed links.
create table auth.one_time_tokens (
    id uuid primary key default gen_random_uuid(),
    user_id uuid not null references auth.users on delete cascade,
    token_type text not null check (token_type in ('confirmation_token', 'recovery_token')),
    token_hash text not null unique,
    created_at timestamp not null default (now() at time zone 'utc'),
    unique (user_id, token_type)
);

-- Sign-ins under way. The stand-in has none, but deleting a user clears theirs.
create table auth.flow_state (
    id uuid primary key default gen_random_uuid(),
    user_id uuid references auth.users on delete cascade,
    authentication_method text not null,
    code_challenge text,
    auth_code text unique,
    auth_code_issued_at timestamptz,
    created_at timestamptz default now()
);
