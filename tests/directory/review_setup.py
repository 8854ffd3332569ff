"""The operator's side of a review: settings, an account with a password, and the commands."""

import subprocess

from duebook.directory.samples import add_samples
from tests.support import run_async
from tests.support.auth_api import new_address
from tests.web.visitor import Visitor

PASSWORD = "a reviewer's password"
DEMO = "https://videos.example.test/duebook"
OPERATOR = {
    "public_url": "https://todo.example.test",
    "duebook_operator": "Example & Co",
    "duebook_support_email": "help@example.test",
    "duebook_openai_challenge": "token-from-the-portal",
}
ENVIRONMENT = {name.upper(): value for name, value in OPERATOR.items()}


def sign_up(stack):
    with Visitor(stack) as visitor:
        return visitor.sign_up(new_address(), PASSWORD).email


def fill(user):
    async def call_tool(name, arguments):
        return user.rpc("tools/call", {"name": name, "arguments": arguments})

    return run_async(add_samples(call_tool))


def run_with_password(cli, *arguments, password=PASSWORD, **env):
    options = {"cwd": cli.folder, "env": cli.env | env, "capture_output": True, "text": True}
    return subprocess.run([cli.program, *arguments], input=f"{password}\n", **options)
