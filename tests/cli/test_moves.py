import argparse
import io
import json

import pytest

from companion.cli import moves
from companion.errors import CompanionError


@pytest.fixture
def run(capsys, monkeypatch):
    def run(*words, typed=b""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(typed))))
        parser = argparse.ArgumentParser()
        moves.add_arguments(parser)
        moves.run(parser.parse_args(words))
        return capsys.readouterr().out

    return run


def test_json_gives_each_move_and_the_position_after_it(run):
    listed = json.loads(run("dittle", "w Ba7=645 Bb7=645 Wa1=632 Wb1=632", "--json"))["moves"]
    assert ("a1", "a2", "b Ba7=645 Bb7=645 Wa2=312 Wb1=632") in [(m["from"], m["to"], m["after"]) for m in listed]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_standard_input_may_come_from_windows(run, encoding):
    lines = run("clash", "--json", typed="START\r\n\rb\xa0wa7=632 bb4=645\r\n".encode(encoding)).splitlines()
    assert [(len(line["moves"]), line["winner"]) for line in map(json.loads, lines)] == [(7, None), (0, "W")]


@pytest.mark.parametrize(
    ("position", "said"),
    [
        ("w Wa7=632 Bb7=645", "White has 1 legal move:\n  a7-c7, showing 6\n"),
        ("w Wa7=632 Bb7=645 Bc7=645", "White has no legal move, and passes.\n"),
        ("w", "The game is over. It is a draw: White 0, Black 0.\n"),
    ],
)
def test_it_prints_for_people(run, position, said):
    assert run("dittle", *position.split()) == said


def test_switches_belong_to_their_own_game(run):
    assert "a1-a3-c3" in run("dittle", "w Wa1=632 Ba2=645 Bb3=645", "--turning-hops")
    with pytest.raises(CompanionError, match="no house rule 'turning_hops'"):
        run("clash", "start", "--turning-hops")


@pytest.mark.parametrize("line", [b"w Wa1=666", b"\xff\xfe", b"w" + b" " * 10**6], ids=["faces", "bytes", "long"])
def test_a_bad_line_is_named(run, line):
    with pytest.raises(CompanionError, match="Line 2: "):
        run("dittle", typed=b"start\n" + line)


def test_best_is_one_of_the_moves_or_null(run):
    typed = b"w Ba4=645 Wd6=632\nb Ba4=645 Wd7=312\n"
    playing, over = map(json.loads, run("clash", "--best", "--json", typed=typed).splitlines())
    assert playing["best"] in playing["moves"] and playing["best"]["to"] == "d7"
    assert over["best"] is None
    assert "best" not in json.loads(run("clash", "start", "--json"))


def test_a_level_alone_asks_for_the_best_move(run):
    assert run("clash", "w Ba4=645 Wd6=632", "--level", "1").endswith("Level 1 chooses d6-d7, showing 3.\n")


@pytest.mark.parametrize("level", ["0", "6", "hard"])
def test_there_are_five_levels(run, capsys, level):
    with pytest.raises(SystemExit):
        run("clash", "start", "--best", "--level", level)
    assert "--level: invalid" in capsys.readouterr().err
