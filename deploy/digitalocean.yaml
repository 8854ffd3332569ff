# A DigitalOcean App Platform spec. Copy it out of the repository, fill in the values in CAPITALS (docs/running/deploy.md),
# and run `doctl apps create --spec` on the copy.
name: duebook
# Choose the region nearest to the Supabase project: every call goes to its database.
region: nyc

# Answers are private, and the rewriting of email addresses needs a script that our pages do not allow.
disable_edge_cache: true
disable_email_obfuscation: true

domains:
  - domain: todo.example.com
    type: PRIMARY

alerts:
  - rule: DEPLOYMENT_FAILED
  - rule: DOMAIN_FAILED

envs:
  - key: PUBLIC_URL
    scope: RUN_TIME
    value: https://todo.example.com
  - key: DATABASE_URL
    scope: RUN_TIME
    type: SECRET
    value: postgresql://duebook_server.PROJECT_REF:PASSWORD@POOLER_HOST:6543/postgres?sslmode=verify-full
  # The text of Supabase's CA certificate, from Database > Settings > SSL.
  - key: DUEBOOK_DATABASE_CA
    scope: RUN_TIME
    value: |
      -----BEGIN CERTIFICATE-----
      CERTIFICATE
      -----END CERTIFICATE-----

services:
  - name: server
    github:
      repo: OWNER/REPOSITORY
      branch: main
    dockerfile_path: Dockerfile
    http_port: 8787
    instance_size_slug: apps-s-1vcpu-1gb
    instance_count: 1
    # Not /readyz: while Postgres is away, the server's own "try again" is a better answer than none.
    health_check:
      http_path: /healthz
    envs:
      # Here X-Forwarded-For names DigitalOcean's own ingress, so all visitors would share one sign-in limit.
      - key: DUEBOOK_CLIENT_IP_HEADER
        scope: RUN_TIME
        value: do-connecting-ip
      # DigitalOcean shows its own page in place of a 503, so nobody would read what went wrong.
      - key: DUEBOOK_PROXY_REPLACES_503
        scope: RUN_TIME
        value: "true"
      - key: SUPABASE_URL
        scope: RUN_TIME
        value: https://PROJECT_REF.supabase.co
      - key: SUPABASE_PUBLISHABLE_KEY
        scope: RUN_TIME
        value: sb_publishable_KEY
      # With IP address forwarding on in Auth, this gives each visitor a sign-in limit of their own.
      - key: SUPABASE_SECRET_KEY
        scope: RUN_TIME
        type: SECRET
        value: sb_secret_KEY
      # For reminders. If the host blocks port 587, use your mail provider's other one.
      - key: DUEBOOK_SMTP_URL
        scope: RUN_TIME
        type: SECRET
        value: smtp://USER:PASSWORD@SMTP_HOST:587
      - key: DUEBOOK_MAIL_FROM
        scope: RUN_TIME
        value: Duebook <reminders@example.com>
      # If your mail provider has a daily quota, give about 80% of it, so that sign-in emails keep the rest.
      - key: DUEBOOK_MAIL_PER_DAY
        scope: RUN_TIME
        value: ""
      # Add the key that `duebook vapid-key` prints, for reminders to ring on devices.
      - key: DUEBOOK_VAPID_KEY
        scope: RUN_TIME
        type: SECRET
        value: ""
      - key: DUEBOOK_OPERATOR
        scope: RUN_TIME
        value: YOUR NAME
      - key: DUEBOOK_SUPPORT_EMAIL
        scope: RUN_TIME
        value: support@example.com

jobs:
  - name: migrate
    kind: PRE_DEPLOY
    github:
      repo: OWNER/REPOSITORY
      branch: main
    dockerfile_path: Dockerfile
    run_command: duebook migrate
    instance_size_slug: apps-s-1vcpu-0.5gb
    envs:
      # Only this job has the admin login.
      - key: DUEBOOK_ADMIN_DATABASE_URL
        scope: RUN_TIME
        type: SECRET
        value: postgresql://postgres.PROJECT_REF:DATABASE_PASSWORD@POOLER_HOST:5432/postgres?sslmode=verify-full
