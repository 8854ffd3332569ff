# Duebook on Supabase's own Postgres and Auth, for this machine only: `docker compose up --build`.
#   Duebook  http://127.0.0.1:8383
#   Mail     http://127.0.0.1:8025
# Postgres publishes no port. Its passwords are fixed, so do not add one.
name: duebook

x-duebook: &duebook
  build: .
  init: true

x-server-settings: &server-settings
  PUBLIC_URL: http://127.0.0.1:8383
  PORT: "8383"
  DATABASE_URL: postgresql://duebook_server:local-server@db:5432/postgres
  # Browsers and clients reach Auth at the first address, the server at the second.
  SUPABASE_ISSUER: http://127.0.0.1:9999
  SUPABASE_AUTH_URL: http://auth:9999
  DUEBOOK_SMTP_URL: smtp+plain://mail:1025
  DUEBOOK_MAIL_FROM: Duebook <duebook@example.com>
  # For reminders on devices: `docker compose run --rm --no-deps server duebook vapid-key >> .env`.
  DUEBOOK_VAPID_KEY: ${DUEBOOK_VAPID_KEY:-}

x-admin-settings: &admin-settings
  <<: *server-settings
  DUEBOOK_ADMIN_DATABASE_URL: postgresql://postgres:local-admin@db:5432/postgres

services:
  db:
    image: supabase/postgres:17.12.0.006
    environment:
      POSTGRES_HOST: /var/run/postgresql
      POSTGRES_PASSWORD: local-admin
    configs:
      # The image runs this file once, as its superuser.
      - source: auth-password
        target: /etc/postgresql.schema.sql
    volumes:
      - db:/var/lib/postgresql/data
    healthcheck:
      # By the service's name: the server that runs the first set-up does not listen there.
      test: [CMD, pg_isready, --host=db, --username=postgres]
      interval: 2s
      retries: 60

  keys:
    <<: *duebook
    command:
      - python
      - -c
      - from pathlib import Path; from duebook.local.auth.keys import signing_key; signing_key(Path.cwd())
    volumes:
      - keys:/home/duebook

  mail:
    image: axllent/mailpit:v1.27
    ports:
      - 127.0.0.1:8025:8025

  auth:
    image: supabase/gotrue:v2.199.0
    # Auth insists on a shared secret, but with these keys it neither signs with it nor accepts it.
    command:
      - sh
      - -c
      - GOTRUE_JWT_KEYS="$$(cat /keys/signing_keys.json)" GOTRUE_JWT_SECRET="$$(head -c 32 /dev/urandom | base64)" exec auth
    environment:
      API_EXTERNAL_URL: http://127.0.0.1:9999
      PORT: "9999"
      GOTRUE_API_HOST: 0.0.0.0
      GOTRUE_SITE_URL: http://127.0.0.1:8383
      GOTRUE_DB_DRIVER: postgres
      GOTRUE_DB_DATABASE_URL: postgresql://supabase_auth_admin:local-auth@db:5432/postgres
      GOTRUE_JWT_ISSUER: http://127.0.0.1:9999
      GOTRUE_JWT_AUD: authenticated
      GOTRUE_JWT_DEFAULT_GROUP_NAME: authenticated
      GOTRUE_OAUTH_SERVER_ENABLED: "true"
      GOTRUE_OAUTH_SERVER_ALLOW_DYNAMIC_REGISTRATION: "true"
      GOTRUE_OAUTH_SERVER_AUTHORIZATION_PATH: /oauth/consent
      GOTRUE_HOOK_CUSTOM_ACCESS_TOKEN_ENABLED: "true"
      GOTRUE_HOOK_CUSTOM_ACCESS_TOKEN_URI: pg-functions://postgres/duebook/access_token_hook
      GOTRUE_MAILER_AUTOCONFIRM: "false"
      GOTRUE_PASSWORD_MIN_LENGTH: "8"
      GOTRUE_SECURITY_UPDATE_PASSWORD_REQUIRE_CURRENT_PASSWORD: "true"
      GOTRUE_SECURITY_REFRESH_TOKEN_REUSE_INTERVAL: "10"
      # Duebook's emails hold a code, and a link that works on any device. Auth fetches them from the server.
      GOTRUE_MAILER_TEMPLATES_CONFIRMATION: http://server:8383/static/emails/confirmation.html
      GOTRUE_MAILER_TEMPLATES_MAGIC_LINK: http://server:8383/static/emails/magic_link.html
      GOTRUE_MAILER_TEMPLATES_RECOVERY: http://server:8383/static/emails/recovery.html
      GOTRUE_MAILER_OTP_LENGTH: "8"
      GOTRUE_MAILER_OTP_EXP: "3600"
      GOTRUE_SMTP_HOST: mail
      GOTRUE_SMTP_PORT: "1025"
      GOTRUE_SMTP_ADMIN_EMAIL: duebook@example.com
      GOTRUE_SMTP_SENDER_NAME: Duebook
      # The mail stays on this machine, so there is no sender's reputation to protect.
      GOTRUE_SMTP_MAX_FREQUENCY: 1ms
      GOTRUE_RATE_LIMIT_EMAIL_SENT: "10000"
    volumes:
      - keys:/keys:ro
    ports:
      - 127.0.0.1:9999:9999
    healthcheck:
      test: [CMD, wget, --quiet, --output-document=/dev/null, "http://127.0.0.1:9999/health"]
      interval: 2s
      retries: 60
    depends_on:
      db: { condition: service_healthy }
      keys: { condition: service_completed_successfully }
      mail: { condition: service_started }

  migrate:
    <<: *duebook
    command: [duebook, migrate]
    environment: *admin-settings
    depends_on:
      # Our tables refer to Auth's, which it makes as it starts.
      auth: { condition: service_healthy }

  server:
    <<: *duebook
    environment: *server-settings
    ports:
      - 127.0.0.1:8383:8383
    stop_grace_period: 30s
    depends_on:
      migrate: { condition: service_completed_successfully }

  # docker compose run --rm doctor
  doctor:
    <<: *duebook
    profiles: [tools]
    command: [duebook, doctor]
    environment: *admin-settings
    network_mode: service:server

configs:
  auth-password:
    content: alter role supabase_auth_admin password 'local-auth';

volumes:
  db:
  keys:
