import sys

import pytest

from companion.cli import output


def work():
    with output.status("Loading") as progress:
        progress("Learning")
    for number in output.counted(range(3), "frame", 3):
        output.show(str(number))


def test_progress_costs_nothing_off_a_terminal(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "tqdm", None)
    work()
    assert capsys.readouterr() == ("0\n1\n2\n", "")


def test_a_terminal_gets_progress_on_standard_error_only(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    work()
    out, err = capsys.readouterr()
    assert out == "0\n1\n2\n"
    assert all(words in err for words in ("Loading", "Learning", "0/3"))


def test_a_failure_leaves_a_clean_line_for_its_message(capsys, monkeypatch):
    def fail():
        for _ in output.counted(range(3), "frame", 0):
            raise OSError

    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with pytest.raises(OSError) as _still_held:
        fail()
    assert capsys.readouterr().err.endswith(" \r")
