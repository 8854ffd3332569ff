"""Finding todos, and saying where a search nearly found more."""

from collections.abc import Sequence
from datetime import date

from msgspec.structs import replace

from duebook.db.pages import Page, PageRequest
from duebook.db.repository import Repository
from duebook.domain import limits
from duebook.domain.edits.scheduling import pin_to_zone
from duebook.domain.messages import Message
from duebook.domain.names import has_whole_words
from duebook.domain.requests import Filter
from duebook.domain.saved_filters import expanded
from duebook.domain.text import fold_name
from duebook.domain.todo import is_id
from duebook.domain.workspace import ME, Workspace
from duebook.services.later_dates import has_range, repeats_filter
from duebook.services.look_up import described, ids_named, spelled_nearly, spelling_requests

_IDS_TRIED_AS_TITLES = 5
_DEADLINES_NAMED = 20


async def read_pages(repository: Repository, requests: Sequence[PageRequest]) -> tuple[Workspace, list[Page]]:
    """In one round trip. The filters name todos and members by id."""
    workspace, pages = await repository.pages.read(requests)
    for request in requests:
        check_list_exists(workspace, request.filter)
    if workspace.profile.hinted_zone:  # a read stores nothing, so times from before any zone are pinned only for show
        for todo in (todo for page in pages for todo in page.todos):
            pin_to_zone(todo, workspace)
    return workspace, pages


async def find_todos(
    repository: Repository, request: PageRequest
) -> tuple[Workspace, Page, Page | None, list[Message]]:
    """The page; for a range of dues, the repeats that may recur in it; and warnings on what it leaves out."""
    (request.filter,) = await with_names_looked_up(repository, [request.filter])
    given, requests = request.filter, [request]
    if has_range(given) and not request.after:
        requests.append(PageRequest(replace(given, only_deadline=True), _DEADLINES_NAMED))
        if repeating := repeats_filter(given):
            requests.append(PageRequest(repeating, limits.PAGE_ITEMS))
    workspace, (page, *others) = await read_pages(repository, requests)
    by_deadline, repeats = others[:1], others[1] if others[1:] else None
    warnings = [warning for each in by_deadline if each.total for warning in _about_deadlines(each)]
    if not request.after and (looked_up := await _words_for_ids(repository, given, page)) != given:
        request.filter = looked_up
        return await find_todos(repository, request)
    if given.ids and given == Filter(ids=given.ids) and len(page.todos) == page.total < len(set(given.ids)):
        missing = sorted(set(given.ids) - {todo.id for todo in page.todos})
        warnings.append(Message("ids_not_found", ids=", ".join(todo_id[:10] for todo_id in missing[:20])))
    warnings += warnings_about_assignee(given)
    if given.query and not page.total:
        warnings += await _where_it_nearly_was(repository, workspace, given, given.query)
    return workspace, page, repeats, warnings


def _about_deadlines(page: Page) -> list[Message]:
    """With their days, so that one call answers what is due or has its deadline in a range."""
    in_order = sorted(page.todos, key=lambda todo: todo.deadline or date.max)
    named = [Message("by_day", todo=todo, day=todo.deadline) for todo in in_order]
    rest = [Message("more_deadlines", count=page.total - len(named))] if page.has_more else []
    return [Message("only_deadline_in_range", count=page.total, todos=named), *rest]


def warnings_about_assignee(given: Filter) -> list[Message]:
    if given.assignee and not given.completed_by and (given.status == "completed" or given.completed_from is not None):
        return [Message("assignee_is_not_completer")]
    if given.assignee and fold_name(given.assignee) == ME and not given.list:
        return [Message("mine_takes_unassigned")]
    return []


def check_list_exists(workspace: Workspace, given: Filter, *, or_deleted: bool = False) -> None:
    if given.folder:
        workspace.require_folder(given.folder)
    if given.list:
        workspace.require_list(given.list, or_deleted=or_deleted or given.status == "trashed")


async def with_names_looked_up(repository: Repository, filters: Sequence[Filter]) -> list[Filter]:
    """With ids for the todos and members that they name. It costs a round trip only if one names any by words."""
    workspace: Workspace | None = None
    looked_up = []
    for given in filters:
        if given.filter:
            if not (workspace and workspace.knows_personal):
                workspace = (await repository.lists.read_overview()).workspace
            given = expanded(workspace, given)
        if given.assignee and not given.assignees and fold_name(given.assignee) != ME:
            workspace = workspace or await repository.lists.read_workspace()
            given = replace(given, assignees=workspace.users_named(given.assignee))
        if given.completed_by and not given.completers and fold_name(given.completed_by) != ME:
            workspace = workspace or await repository.lists.read_workspace()
            given = replace(given, completers=workspace.users_named(given.completed_by, or_former=True))
        if given.parent:
            (parent,) = await _ids(repository, [given.parent], must_exist=True)
            given = replace(given, parent=parent)
        looked_up.append(replace(given, ids=await _ids(repository, given.ids)) if given.ids else given)
    return looked_up


async def _ids(repository: Repository, texts: Sequence[str], *, must_exist: bool = False) -> tuple[str, ...]:
    ids = {text: text.lower() for text in texts if is_id(text)}
    if titles := [text for text in dict.fromkeys(texts) if text not in ids]:
        ids |= zip(titles, await ids_named(repository, titles, must_exist=must_exist), strict=True)
    return tuple(ids[text] for text in texts)


async def _words_for_ids(repository: Repository, given: Filter, page: Page) -> Filter:
    """What had the shape of an id and found nothing may be a word of ten letters."""
    if given.parent and not page.total:
        given = replace(given, parent=(await ids_named(repository, [given.parent]))[0])
    missing = sorted(set(given.ids) - {todo.id for todo in page.todos})
    if page.has_more or not 0 < len(missing) <= _IDS_TRIED_AS_TITLES:
        return given
    meant = dict(zip(missing, await ids_named(repository, missing), strict=True))
    return replace(given, ids=tuple(meant.get(text, text) for text in given.ids))


async def _where_it_nearly_was(
    repository: Repository, workspace: Workspace, given: Filter, query: str
) -> list[Message]:
    warnings = []
    if names := [each.name for each in workspace.live_lists() if has_whole_words(each.name, query)]:
        warnings.append(Message("query_names_list", lists=names))
    elsewhere = [
        Filter(query=query, status="open", with_archived=True),
        Filter(query=query, status="completed", with_archived=True),
        Filter(query=query, status="trashed"),
    ]
    misspelt = [] if repository.request_context.from_app else spelling_requests(query)
    workspace, (open_todos, completed, trashed, *alike) = await repository.pages.read(
        [*(PageRequest(each, 20) for each in elsewhere), *misspelt]
    )
    homes = [workspace.lists[list_id] for list_id in dict.fromkeys(todo.list_id for todo in open_todos.todos)]
    if archived := [each.name for each in homes if each.archived]:
        warnings.append(Message("matches_in_archive", lists=archived))
    if active := [each.name for each in homes if not each.archived]:
        warnings.append(Message("matches_elsewhere", lists=active))
    if completed.total and (given.status not in ("completed", "all") or given.list):
        warnings.append(Message("matches_completed", count=completed.total))
    if trashed.total and given.status != "trashed":
        warnings.append(Message("matches_trashed", count=trashed.total))
    if not warnings and (near := spelled_nearly(query, alike)):
        warnings.append(Message("spelled_nearly", candidates=described(workspace, near)))
    return warnings
