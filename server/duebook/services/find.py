"""Finding todos, and saying where a search nearly found more."""

from collections.abc import Sequence

from msgspec.structs import replace

from duebook.db.pages import Page, PageRequest
from duebook.db.repository import Repository
from duebook.domain.edits.draft import named
from duebook.domain.edits.scheduling import pin_to_zone
from duebook.domain.errors import Refused
from duebook.domain.names import has_whole_words
from duebook.domain.requests import Filter
from duebook.domain.text import count_of, fold_name, listed, quoted
from duebook.domain.todo import is_id
from duebook.domain.workspace import ME, Workspace
from duebook.services.look_up import ids_named

_IDS_TRIED_AS_TITLES = 5
_DEADLINES_NAMED = 3


async def read_pages(repository: Repository, requests: Sequence[PageRequest]) -> tuple[Workspace, list[Page]]:
    """In one round trip. The filters name todos and members by id."""
    workspace, pages = await repository.pages.read(requests)
    for request in requests:
        check_list_exists(workspace, request.filter)
    if workspace.profile.hinted_zone:  # a read stores nothing, so times from before any zone are pinned only for show
        for todo in (todo for page in pages for todo in page.todos):
            pin_to_zone(todo, workspace)
    return workspace, pages


async def find_todos(repository: Repository, request: PageRequest) -> tuple[Workspace, Page, list[str]]:
    """The page, and remarks on what it leaves out."""
    (request.filter,) = await with_names_looked_up(repository, [request.filter])
    given, requests = request.filter, [request]
    if (given.due_from is not None or given.due_to is not None) and not request.after:
        requests.append(PageRequest(replace(given, only_deadline=True), _DEADLINES_NAMED))
    workspace, (page, *by_deadline) = await read_pages(repository, requests)
    remarks = [
        f"{count_of(each.total, 'more todo')} only with a deadline in that range, such as "
        f"{', '.join(map(named, each.todos))}; deadline_to finds those."
        for each in by_deadline
        if each.total
    ]
    if not request.after and (looked_up := await _words_for_ids(repository, given, page)) != given:
        request.filter = looked_up
        return await find_todos(repository, request)
    if given.ids and given == Filter(ids=given.ids) and len(page.todos) == page.total < len(set(given.ids)):
        missing = sorted(set(given.ids) - {todo.id for todo in page.todos})
        remarks.append(f"Not found: {', '.join(todo_id[:10] for todo_id in missing[:20])}.")
    remarks += remarks_on_assignee(given)
    if given.query and not page.total:
        remarks += await _where_it_nearly_was(repository, workspace, given, given.query)
    return workspace, page, remarks


def remarks_on_assignee(given: Filter) -> list[str]:
    if given.assignee and (given.status == "completed" or given.completed_from is not None):
        return ["These were assigned so. For who ticked what, assigned or not, call list_changes."]
    if given.assignee and fold_name(given.assignee) == ME and not given.list:
        return ["That leaves out the user's unassigned todos; `mine` takes them too."]
    return []


def check_list_exists(workspace: Workspace, given: Filter, *, or_deleted: bool = False) -> None:
    if given.list:
        workspace.require_list(given.list, or_deleted=or_deleted or given.status == "trashed")


async def with_names_looked_up(repository: Repository, filters: Sequence[Filter]) -> list[Filter]:
    """With ids for the todos and members that they name. It costs a round trip only if one names any by words."""
    workspace = None
    looked_up = []
    for given in filters:
        if given.assignee and not given.assignees and fold_name(given.assignee) != ME:
            workspace = workspace or await repository.lists.read_workspace()
            given = replace(given, assignees=_users_named(workspace, given.assignee))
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


def _users_named(workspace: Workspace, name: str) -> tuple[str, ...]:
    users = {user_id for list_id in workspace.lists if (user_id := workspace.find_member(list_id, name))}
    if not users:
        known = {name for list_id in workspace.lists for name in workspace.member_names(list_id).values()}
        names = listed(sorted(known), 20)
        raise Refused(
            f'`assignee`: nobody in your lists is called {quoted(name)}. Send "me" or one of {names}.', "not_member"
        )
    return tuple(sorted(users))


async def _where_it_nearly_was(repository: Repository, workspace: Workspace, given: Filter, query: str) -> list[str]:
    remarks = []
    if names := [each.name for each in workspace.live_lists() if has_whole_words(each.name, query)]:
        remarks.append(f"That is in the name of a list, {listed(names, 3)}: send it as `list`.")
    elsewhere = [
        Filter(query=query, status="open", with_archived=True),
        Filter(query=query, status="completed", with_archived=True),
        Filter(query=query, status="trashed"),
    ]
    workspace, (open_todos, completed, trashed) = await repository.pages.read(
        [PageRequest(each, 20) for each in elsewhere]
    )
    homes = [workspace.lists[list_id] for list_id in dict.fromkeys(todo.list_id for todo in open_todos.todos)]
    if archived := [each.name for each in homes if each.archived]:
        remarks.append(f"Open todos match in the archived {listed(archived, 3)}: send it as `list`.")
    if active := [each.name for each in homes if not each.archived]:
        remarks.append(f"Without the other conditions, open todos match in {listed(active, 3)}.")
    if completed.total and (given.status not in ("completed", "all") or given.list):
        remarks.append(f'{count_of(completed.total, "completed todo")} would match, with status "completed".')
    if trashed.total and given.status != "trashed":
        remarks.append(f'{count_of(trashed.total, "todo")} in the trash would match, with status "trashed".')
    return remarks
