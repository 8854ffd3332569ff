"""The ZIP that the ChatGPT directory takes, in the Agent Plugins 1.0.0 layout."""

import json
import zipfile
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from duebook import __version__
from duebook.directory import listing
from duebook.directory.samples import Json
from duebook.domain.errors import SetupError
from duebook.settings import EnvironmentSettings, PublicUrl

PLUGIN_SCHEMA = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json"
MCP_SCHEMA = "https://agent-plugins.org/schemas/1.0.0/mcp.schema.json"
NAME, OPENAI = "duebook", "com.openai"
SKILL = "skills/work-the-plan/SKILL.md"  # the same path as in the Claude Code plugin


class ListingSettings(EnvironmentSettings):
    public_url: PublicUrl
    duebook_operator: str
    duebook_support_email: str
    duebook_openai_challenge: str | None = None


@dataclass
class Submission:
    plugin: Json
    mcp: Json
    assets: dict[str, bytes]  # by the path that `plugin` names

    @property
    def mcp_url(self) -> str:
        return _server_url(self.mcp)

    def write(self, path: Path) -> None:
        manifests = {"plugin.json": self.plugin, "mcp.json": self.mcp}
        try:
            with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
                for name, manifest in manifests.items():
                    archive.writestr(name, json.dumps(manifest, indent=2) + "\n")
                for name, content in self.assets.items():
                    archive.writestr(name.removeprefix("./"), content)
                archive.writestr(SKILL, files("duebook").joinpath(f"plugin/{SKILL}").read_bytes())
        except OSError as error:
            raise SetupError(f"Cannot write {path}: {error.strerror}.") from None


def _server_url(mcp: Json) -> str:
    return str(mcp["mcpServers"][NAME]["url"])


def earlier_mcp_url(path: Path) -> str | None:
    """The address in the submission that is about to be replaced, if there is one."""
    if not path.exists():
        return None
    try:
        with zipfile.ZipFile(path) as archive:
            return _server_url(json.loads(archive.read("mcp.json")))
    except (OSError, zipfile.BadZipFile, KeyError, TypeError, ValueError):
        raise SetupError(f"{path} exists and is not a Duebook submission. Name another with --output.") from None


def build(settings: ListingSettings, demo_url: str, release_notes: str) -> Submission:
    site, icon = settings.public_url, "./assets/icon.png"
    assets = {
        f"./assets/{file.name}": file.read_bytes() for file in files("duebook").joinpath("widget/listing").iterdir()
    }
    interface = {
        "displayName": listing.DISPLAY_NAME,
        "shortDescription": listing.SHORT_DESCRIPTION,
        "longDescription": listing.LONG_DESCRIPTION,
        "developerName": settings.duebook_operator,
        "category": "Productivity",
        "capabilities": list(listing.CAPABILITIES),
        "defaultPrompt": listing.STARTER_PROMPTS,
        "logo": icon,
        "composerIcon": icon,
        "screenshots": sorted(assets.keys() - {icon}),
        "websiteURL": site,
        "supportURL": f"{site}/support",
        "privacyPolicyURL": f"{site}/privacy",
        "termsOfServiceURL": f"{site}/terms",
    }
    review = {
        "test_cases": {"positive": listing.POSITIVE_CASES, "negative": listing.NEGATIVE_CASES},
        "demo_recording_url": demo_url,
        "commerce": False,
    }
    plugin = {
        "$schema": PLUGIN_SCHEMA,
        "name": NAME,
        "version": __version__,
        "description": listing.SHORT_DESCRIPTION,
        "author": {"name": settings.duebook_operator, "email": settings.duebook_support_email, "url": site},
        "homepage": site,
        "extensions": {
            OPENAI: {"interface": interface, "review": review, "publication": {"release_notes": release_notes}}
        },
    }
    oauth = {"auth": {"type": "oauth", "client": {"mode": "dcr"}}}
    server = {"type": "streamable-http", "url": f"{site}/mcp", "extensions": {OPENAI: oauth}}
    return Submission(plugin, {"$schema": MCP_SCHEMA, "mcpServers": {NAME: server}}, assets)
