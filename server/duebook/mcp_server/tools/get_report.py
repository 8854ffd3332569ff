from typing import Any, get_args

from duebook.db.reports import ReportRequest
from duebook.domain.messages import Message
from duebook.domain.requests import Filter, Grouping
from duebook.domain.text import quoted
from duebook.mcp_server.arguments import Choice, Field, Flag, Record
from duebook.mcp_server.budget import how_many_fit
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Reply, Tool
from duebook.mcp_server.outputs import INTEGER, STRING, array, record
from duebook.mcp_server.replies import add_note, reply, today_in_words
from duebook.mcp_server.shared_arguments import DAY, FILTER, PAST_DAY, in_brief
from duebook.mcp_server.todo_lines import Presenter
from duebook.services.report import Row, read_report

_COUNTS = {"completed": INTEGER, "spent": INTEGER}


def _request(by: Grouping = "list", **given: Any) -> ReportRequest:
    return ReportRequest(given.pop("from"), given.pop("to", 0), by, Filter(**given))


def _in_words(row: Row) -> str:
    late = f" ({row.late:,} late)" if row.late else ""
    spent = f", {row.spent:,} min ({row.spent / 60:,.2f} h)" if row.spent else ""
    return f"{row.completed:,} completed{late}{spent}"


def _counts(row: Row) -> dict[str, int]:
    return {"completed": row.completed, "spent": row.spent} | ({"late": row.late} if row.late else {})


async def _run(context: ToolContext, wanted: ReportRequest) -> Reply:
    workspace, rows, total = await read_report(context.repository, wanted)
    lines = [f"{quoted(row.name)}: {_in_words(row)}" for row in rows]
    fitting = how_many_fit(lines)
    data = {"rows": [{"name": row.name, **_counts(row)} for row in rows[:fitting]], **_counts(total)}
    heading = f"{today_in_words(Presenter(workspace))} From {total.name}: {_in_words(total)}."
    lines = [f"{heading} By {wanted.by}:" if rows else heading, *lines[:fitting]]
    add_note(lines, data, [Message("report_is_cut", count=len(rows) - fitting)] if fitting < len(rows) else [])
    return reply(lines, data)


TOOL = Tool(
    name="get_report",
    title="Get a report",
    description="Count completed todos, late ones, and logged minutes over any past days.",
    arguments=Record(
        {
            "from": Field(PAST_DAY, "First day", required=True),
            "to": Field(DAY, "Last day; default today"),
            "by": Field(Choice(get_args(Grouping)), "Default list"),
            **in_brief({name: FILTER[name] for name in ("list", "folder")}),
            "mine": Field(Flag(), "Only the user's own work"),
        },
        _request,
    ),
    output=record(
        {"rows": array(record({"name": STRING, **_COUNTS}, late=INTEGER)), **_COUNTS}, late=INTEGER, note=STRING
    ),
    effect="reads",
    running="Adding up",
    finished="Made the report",
    run=_run,
)
