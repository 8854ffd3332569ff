"""`duebook migrate`"""


def command() -> None:
    """Bring a production database up to date, set the login role's password and record the token audience.

    Reads DUEBOOK_ADMIN_DATABASE_URL, DATABASE_URL and PUBLIC_URL from the environment or .env.
    """
    from urllib.parse import unquote, urlsplit

    from duebook.db.migrations import LOGIN_ROLE, migrate
    from duebook.domain.errors import SetupError
    from duebook.settings import EnvironmentSettings, PostgresUrl, PublicUrl

    class MigrateSettings(EnvironmentSettings):
        duebook_admin_database_url: PostgresUrl
        database_url: PostgresUrl
        public_url: PublicUrl

    settings = MigrateSettings.load()
    login = urlsplit(settings.database_url.get_secret_value())
    # Supabase's pooler wants the project's reference after the role's name.
    if (login.username or "").partition(".")[0] != LOGIN_ROLE or not login.password:
        raise SetupError(f"DATABASE_URL must log in as {LOGIN_ROLE}, with the password that you choose for that role.")

    audience = f"{settings.public_url}/mcp"
    applied = migrate(settings.duebook_admin_database_url.get_secret_value(), unquote(login.password), audience)
    for migration in applied:
        print(f"Applied {migration}")
    print(f"The database is up to date. Tokens are issued for {audience}.")
