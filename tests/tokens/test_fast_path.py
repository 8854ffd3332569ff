"""A command line means the same with and without typer."""

import shlex
from functools import wraps

import pytest
import typer
from typer.testing import CliRunner

from duebook.cli import add, claim, done, list_, prime
from duebook.cli.fast_path import plain_arguments


def by_typer(command, words):
    seen, app = {}, typer.Typer()
    app.command()(wraps(command)(lambda **arguments: seen.update(arguments)))
    assert CliRunner().invoke(app, words).exit_code == 0
    return seen


@pytest.mark.parametrize("default_list", ["", "Shop"])
@pytest.mark.parametrize(
    ("module", "line"),
    [
        (add, "Buy milk --tag a --due -1d --tag b --json now --list Home --list Work"),
        (list_, ""),
        (list_, "--ready --limit 7 two words --sort plan"),
        (claim, "--agent a"),
        (claim, "schema --minutes 5 --release --comment '--json'"),
        (done, "abcdefghij --comment ''"),
        (prime, "--json"),
    ],
)
def test_it_reads_a_plain_line_as_typer_does(monkeypatch, default_list, module, line):
    monkeypatch.setenv("DUEBOOK_LIST", default_list)
    assert plain_arguments(module.command, shlex.split(line)) == by_typer(module.command, shlex.split(line))


@pytest.mark.parametrize(
    ("module", "line"),
    [
        (add, ""),
        (add, "-- -5"),
        (add, "A --due"),
        (list_, "--help"),
        (list_, "--limit x"),
        (list_, "--list=A"),
        (claim, "a b"),
        (prime, "a"),
    ],
)
def test_it_leaves_all_else_to_typer(module, line):
    assert plain_arguments(module.command, shlex.split(line)) is None
