"""What the tools and their replies may take of a model's context, in o200k tokens."""

from harness.tokens import spendings


def test_the_tool_list_and_a_listed_todo_stay_within_their_budgets(new_user):
    spent = spendings(new_user().rpc)
    assert [each for each in spent if not 0 < each.tokens <= each.budget] == []
