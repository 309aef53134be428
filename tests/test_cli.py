"""What the `likewise` command makes of its arguments."""

import sys

import pytest

from likewise import cli


@pytest.fixture
def served(monkeypatch):
    """The flags of each start of the app."""
    starts = []
    monkeypatch.setattr(cli, "_serve", starts.append)
    return starts


@pytest.mark.parametrize("flags", [[], ["--server.port", "8600"]])
def test_flags_go_to_the_app(flags, served, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["likewise", *flags])
    cli.main()
    assert served == [flags]


@pytest.mark.parametrize("word", ["sales.csv", "scroe"])
def test_a_file_or_a_misspelt_command_starts_nothing(word, served, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["likewise", word])
    with pytest.raises(SystemExit) as stopped:
        cli.main()
    assert stopped.value.code == 2 and not served
    assert f"{word} is not a command" in capsys.readouterr().err
