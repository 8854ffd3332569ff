from tests.support.calls import (
    add,
    add_many,
    complete,
    ids_by_title,
    pages,
)


def test_the_agenda_holds_what_is_overdue_or_dated_in_the_range(user):
    shown = [{"title": "late", "due": "-40d"}, {"title": "last", "due": "+6dT23:59"}]
    shown.append({"title": "deadline", "due": "+30d", "deadline": "+6d", "list": "Work"})
    left_out = [{"title": "beyond", "due": "+7d"}, {"title": "undated"}, {"title": "done", "due": "today"}]
    user.call("add_todos", todos=shown + left_out)
    user.call("complete_todo", title="done")
    agenda = user.call("get_agenda")
    assert list(ids_by_title(agenda)) == ["late", "last", "deadline"]
    assert (agenda.data["total"], agenda.data["overdue"]) == (3, 1)
    assert agenda.data["lists"] == [{"name": "Inbox", "open": 4}, {"name": "Work", "open": 1}]
    assert not {"done", "undated"} & set(agenda.data)
    assert list(ids_by_title(user.call("get_agenda", days=1))) == ["late"]


def test_later_repeats_are_visible(user):
    todo = add(user, "Bins", due="2027-01-08", repeat="FREQ=WEEKLY;INTERVAL=2")
    agenda = user.call("get_agenda", days=30)
    assert [task["due"] for task in agenda.tasks] == ["2027-01-08"]
    assert agenda.data["repeats"] == [{"id": todo, "dates": ["2027-01-22"]}] and "2027-01-22" in agenda.text


def test_a_review_adds_what_was_done_and_what_is_undated(user, clock):
    complete(user, add(user, "Long ago"))
    clock.advance(days=1)
    complete(user, add(user, "This week"))
    add(user, "Some day")
    clock.advance(days=6)
    review = user.call("get_agenda", review=True)
    assert [[todo["title"] for todo in review.data[part]] for part in ("done", "undated")] == [
        ["This week"],
        ["Some day"],
    ]
    assert "This week" in review.text and "Some day" in review.text


def test_a_long_agenda_is_paged(user):
    add_many(user, [{"title": f"Todo {number}", "due": "+20d"} for number in range(130)])
    first, second = pages(user, "get_agenda", days=30)
    assert len(ids_by_title(first) | ids_by_title(second)) == first.data["total"] == 130
    assert user.call("get_agenda", cursor=first.data["next_cursor"]).tasks == second.tasks


def test_the_agenda_names_what_is_due_in_its_days_but_has_not_started(user):
    add(user, "Essay", due="+13d", start="+8d")
    add(user, "Taxes", due="+40d", start="+8d")
    agenda = user.call("get_agenda", days=14)
    assert not agenda.tasks and '"Essay"' in agenda.data["note"] and "2027-01-15" in agenda.data["note"]
    assert "Taxes" not in agenda.text and "note" not in user.call("get_agenda", days=7).data


def test_a_review_names_the_lists_with_nothing_ready(user):
    add(user, "Dress", list="Wedding", start="someday")
    add(user, "Weed", list="Garden")
    assert user.call("get_agenda", review=True).data["note"] == 'Lists with nothing ready: "Wedding".'


def test_habits_do_not_crowd_other_todos_off_a_long_agenda(user):
    add_many(user, [{"title": f"Habit {n}", "due": "todayT20:00", "repeat": "FREQ=DAILY"} for n in range(20)])
    add_many(user, [{"title": f"Other {n}", "due": f"+{n + 1}d"} for n in range(20)])
    agenda = user.call("get_agenda", days=90)
    assert len(agenda.tasks) == len({todo["id"] for todo in agenda.tasks}) == 40 and "next_cursor" not in agenda.data
    assert all(
        each["dates"][0] == "2027-01-03T20:00" and (each.get("more") or len(each["dates"]) == 89)
        for each in agenda.data["repeats"]
    )
