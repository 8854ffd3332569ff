"""The directory's rules for the ZIP: its two manifests and its pictures."""

import struct
from collections.abc import Iterator
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, ValidationError
from pydantic.alias_generators import to_camel

from duebook.directory.submission import MCP_SCHEMA, OPENAI, PLUGIN_SCHEMA, Submission
from duebook.settings import LOOPBACK_HOSTS

_PNG_START = b"\x89PNG\r\n\x1a\n"
_PICTURE_BYTES = 5 * 2**20


def _one_line(text: str) -> str:
    if not text.isprintable():
        raise ValueError("must be one line of text")
    return text


def _public_https(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme != "https" or not parts.hostname or parts.hostname in LOOPBACK_HOSTS:
        raise ValueError("must be a public https:// address")
    return url


def _distinct(prompts: list[str]) -> list[str]:
    if len(set(prompts)) < len(prompts) or any("@" in prompt for prompt in prompts):
        raise ValueError("must differ from each other, and hold no @mention")
    return prompts


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Line = Annotated[Text, AfterValidator(_one_line)]
Url = Annotated[str, Field(max_length=1024), AfterValidator(_public_https)]
Category = Literal[
    "Productivity", "Creativity", "Developer Tools", "Business & Operations", "Data & Analytics", "Communication",
    "Education & Research", "Security", "Finance", "Healthcare", "Travel", "Entertainment", "Other",
]  # fmt: skip


class _StrictModel(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Interface(_StrictModel):
    model_config = ConfigDict(alias_generator=lambda name: to_camel(name).replace("Url", "URL"))

    display_name: Annotated[Line, Field(max_length=30)]
    short_description: Annotated[Line, Field(max_length=30)]
    long_description: Annotated[Text, Field(max_length=4000)]
    developer_name: Annotated[Line, Field(max_length=80)]
    category: Category
    capabilities: Annotated[list[Annotated[Line, Field(max_length=120)]], Field(max_length=20)]
    default_prompt: Annotated[
        list[Annotated[Line, Field(max_length=128)]], Field(max_length=3), AfterValidator(_distinct)
    ]
    logo: str
    composer_icon: str
    screenshots: list[str]
    website_url: Url
    support_url: Url
    privacy_policy_url: Url
    terms_of_service_url: Url


class NegativeCase(_StrictModel):
    description: Text
    prompt: Text


class PositiveCase(NegativeCase):
    tools_triggered: Text
    expected_behavior: Text


class Cases(_StrictModel):
    positive: Annotated[list[PositiveCase], Field(min_length=5, max_length=5)]
    negative: Annotated[list[NegativeCase], Field(min_length=3, max_length=3)]


class Review(_StrictModel):
    test_cases: Cases
    demo_recording_url: Url
    commerce: bool


class Publication(_StrictModel):
    release_notes: Text


class ForOpenAi(_StrictModel):
    interface: Interface
    review: Review
    publication: Publication


class Author(_StrictModel):
    name: Line
    email: Annotated[str, Field(pattern=r"^[^@\s]+@[^@\s]+$")]
    url: Url


class Plugin(_StrictModel):
    schema_url: Annotated[str, Field(alias="$schema", pattern=f"^{PLUGIN_SCHEMA}$")]
    name: Annotated[str, Field(max_length=64, pattern=r"^[a-z0-9]+([.-][a-z0-9]+)*$")]
    version: Annotated[str, Field(pattern=r"^\d+\.\d+\.\d+([-+][\w.-]+)?$")]
    description: Text
    author: Author
    homepage: Url
    extensions: Annotated[dict[Literal["com.openai"], ForOpenAi], Field(min_length=1)]


def _oauth_by_registration(extensions: dict[str, Any]) -> dict[str, Any]:
    if extensions.get(OPENAI) != {"auth": {"type": "oauth", "client": {"mode": "dcr"}}}:
        raise ValueError("must declare OAuth, with `client.mode` `dcr`")
    return extensions


class Server(_StrictModel):
    type: Literal["streamable-http"]
    url: Url
    # OpenAI's own addition: the 1.0.0 schema has no such member.
    extensions: Annotated[dict[str, Any], AfterValidator(_oauth_by_registration)]


class Servers(_StrictModel):
    schema_url: Annotated[str, Field(alias="$schema", pattern=f"^{MCP_SCHEMA}$")]
    servers: Annotated[dict[str, Server], Field(alias="mcpServers", min_length=1, max_length=1)]


def check(submission: Submission, tool_names: set[str], earlier_mcp_url: str | None) -> Iterator[str]:
    """Each broken rule, in a line."""
    faults = [
        *_schema_faults("plugin.json", Plugin, submission.plugin),
        *_schema_faults("mcp.json", Servers, submission.mcp),
    ]
    if faults:
        yield from faults
        return
    listed = ForOpenAi.model_validate(submission.plugin["extensions"][OPENAI])
    yield from _image_faults(listed.interface, submission.assets)
    for case in listed.review.test_cases.positive:
        for name in {name.strip() for name in case.tools_triggered.split(",")} - tool_names:
            yield f"A review case names {name}, which is not a tool."
    if earlier_mcp_url not in (None, submission.mcp_url):
        yield (
            f"The earlier submission is for {earlier_mcp_url}, and a listing's origin can never change. "
            "For a new listing, name another file with --output."
        )


def _schema_faults(file: str, shape: type[BaseModel], manifest: dict[str, Any]) -> Iterator[str]:
    try:
        shape.model_validate(manifest)
    except ValidationError as error:
        for fault in error.errors():
            place = ".".join(map(str, fault["loc"])).removeprefix(f"extensions.{OPENAI}.")
            yield f"{file}, {place}: {fault['msg'].removeprefix('Value error, ')}."


def _image_faults(interface: Interface, assets: dict[str, bytes]) -> Iterator[str]:
    if len(interface.screenshots) != len(interface.default_prompt):
        yield "There must be one screenshot for each starter prompt."
    for path in sorted({interface.logo, interface.composer_icon, *interface.screenshots}):
        png = assets.get(path, b"")
        if not png.startswith(_PNG_START) or len(png) > _PICTURE_BYTES:
            yield f"{path} must be in the package, as a PNG of at most 5 MB."
            continue
        width, height = struct.unpack(">II", png[16:24])
        if path in interface.screenshots and not (width == 706 and 400 <= height <= 860):
            yield f"{path} is {width} by {height} pixels. A screenshot must be 706 wide and 400 to 860 high."
        if path in (interface.logo, interface.composer_icon) and not 48 <= width == height <= 4096:
            yield f"{path} is {width} by {height} pixels. An icon must be square, from 48 to 4,096."
