"""The logged time as a spreadsheet."""

import csv

from duebook.services import report
from tests.support.calls import add, edit, share


def test_the_download_has_each_entry_of_ones_lists_once_and_as_text(new_user, browser_of, monkeypatch):
    monkeypatch.setattr(report, "_ENTRIES_AT_ONCE", 2)
    ana, ben = new_user(timezone="UTC", name="Ana"), new_user(timezone="UTC", name="Ben")
    share(ana, "Acme", ben)
    site = add(ana, "=Site", list="Acme", section="Build", tags=["web"])
    edit(ana, site, spent=90, comment='Hero, "big"\nand café')
    edit(ben, site, spent=60, on="yesterday")
    edit(ana, site, spent=-15)
    edit(ana, site, comment="Only a comment")
    edit(ben, add(ben, "His own"), spent=5)
    edit(ana, add(ana, "Dropped"), spent=5, status="trashed")

    response = browser_of(ana).get("/account/time.csv").raise_for_status()
    about = ["Acme", "Build", "'=Site", "web"]
    assert list(csv.reader(response.content.decode("utf-8-sig").splitlines(keepends=True))) == [
        ["Date", "List", "Section", "Todo", "Tags", "Member", "Description", "Minutes", "Hours"],
        ["2027-01-01", *about, "Ben", "", "60", "1.0"],
        ["2027-01-02", *about, "Ana", 'Hero, "big"\nand café', "90", "1.5"],
        ["2027-01-02", *about, "Ana", "", "-15", "-0.25"],
    ]
    assert "/account/time.csv" in browser_of(ana).get("/account").text
