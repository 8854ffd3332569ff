"""The password of the server's own login."""

import psycopg
from psycopg import sql
from psycopg.conninfo import conninfo_to_dict


def set_login_password(admin: psycopg.Connection[object], admin_url: str, role: str, password: str) -> None:
    """Unless the role has it already.

    Setting it again would salt it anew. A pooler goes on using the old salt for a while, and running servers could not
    connect meanwhile. The admin role may not read the stored hash, so the way to know is to log in.
    """
    if not _logs_in(admin_url, role, password):
        # Hashed here, so that the server's statement log never holds the password.
        verifier = admin.pgconn.encrypt_password(password.encode(), role.encode(), b"scram-sha-256")
        admin.execute(sql.SQL("alter role {} password {}").format(sql.Identifier(role), verifier.decode()))


def _logs_in(admin_url: str, role: str, password: str) -> bool:
    # Supabase's pooler wants the project's reference after each role's name.
    _, dot, project = str(conninfo_to_dict(admin_url).get("user", "")).partition(".")
    try:
        with psycopg.connect(
            admin_url, user=role + dot + project, password=password, autocommit=True, connect_timeout=10
        ) as login:
            login.execute("select")  # a pooler may have let us in without asking Postgres
            return login.pgconn.used_password
    except psycopg.OperationalError:
        return False
