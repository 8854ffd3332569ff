"""The edges of sharing, in `duebook export`."""

import json

from tests.support.calls import add, edit, share


def test_an_export_holds_only_what_its_user_may_see(cli):
    def exported(person):
        text = cli.run("export", "--user", person.email).stdout
        return sorted(todo["title"] for todo in json.loads(text)["todos"]), text

    with cli.serving("dev") as server:
        ana, ben = cli.user(server), cli.user(server, "ben@example.com")
        add(ana, "secret diary")
        edit(ana, add(ana, "Party", list="Home", notes="secret note"), clear=["notes"])
        edit(ana, add(ana, "secret gift", list="Home"), status="trashed")
        share(ana, "Home", ben)
        edit(ben, add(ana, "Trip", list="Home"), list="Inbox", title="My trip")
        share(ana, "Work", ben)
        plan = add(ana, "secret plan", list="Work")
        ana.call("delete_list", list="Work")
        edit(ana, plan, status="restored")

        titles, text = exported(ben)
        assert titles == ["My trip", "Party", "Trip"] and "secret" not in text and "Work" not in text
        assert exported(ana)[0] == ["Party", "Trip", "secret diary", "secret gift", "secret plan"]
