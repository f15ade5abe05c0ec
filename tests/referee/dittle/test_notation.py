import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.errors import CompanionError
from companion.games.dittle import DITTLE
from tests.referee.dittle.players import Players, kinds, layout, random_game

read, write = DITTLE.notation.read, DITTLE.notation.write

# Every later release must load this.
VERSION_1 = """\
Dittle game text 1
Game: clash
White: Zoë: #1
Black: Bo
Rules: first=roll arrival_wins=no

Roll: White 3 4, Black 1 5
1. White d1-d2 shows 3
2. Black d7-d6 shows 3
Board: White to move, Bd4=3 Bg7=6 Wa6=6 Wd2=6
3. White d2-d3 shows 3 xd3 xd4
4. Black g7-g6 shows 3
5. White a6-a7 shows 2
Result: White by play
"""


def test_version_1_loads_and_is_written_back():
    match, events = read(VERSION_1)
    assert (match.players, events[-1].data["because"]) == (("Zoë: #1", "Bo"), "arrived")
    assert write(match, events) == VERSION_1


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + VERSION_1,
        VERSION_1.replace("\n", "\r\n"),
        VERSION_1.replace("\n", "\r"),
        "\n# Sunday\n" + VERSION_1.replace("\n", " \n\n\t"),
        VERSION_1.upper(),
        VERSION_1.lower().replace(" ", "\u00a0 "),
        VERSION_1.replace("-", "\u2013"),
        VERSION_1.replace("Result: White by play\n", "").replace(" xd3 xd4", ""),
    ],
)
def test_it_reads_however_it_was_saved(saved):
    assert write(*read(saved)).lower() == VERSION_1.lower()


@settings(max_examples=15)
@given(st.sampled_from(["dittle", "clash"]), st.integers())
def test_a_refereed_game_round_trips(name, seed):
    players = Players(name)
    for board in random_game(name, seed, 40)[1:]:
        players.dice = layout(board)
        players.wait(2.5 if board.outcome else 0.3)
    if not players.referee.outcome.over:
        players.send("stop")
    match, events = read(write(players.table.match, players.table.record))
    assert match == players.table.match
    assert [(event.kind, event.data) for event in events] == [(e.kind, e.data) for e in players.table.record]


def test_only_the_standing_line_is_written_and_it_can_be_played_on():
    players = Players()
    players.play("a1-a2=3", "a2-a1=6", "d1-d2=6", "d2-d2=3", "g7-g6=3")
    players.send("undo")
    text = write(players.table.match, players.table.record)
    assert text.endswith("\n\n1. White d1-d2 shows 3\n")
    assert kinds(Players(record=read(text)[1]).play("d1-d2=3", "a7-a6=3")) == ["move"]


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("Dittle game", "Chess game", "Line 1: This is not a Dittle game"),
        ("text 1", "text 2", "Line 1: .* newer"),
        ("Game: clash", "Game: clsh", 'Line 2: .* Did you mean "clash"'),
        ("Game: clash", "Gmae: clash", 'Line 2: .* Did you mean "game"'),
        ("Game: clash", "", "does not name its game"),
        ("Black: Bo", "White: Bo", "Line 4: .* line 3"),
        ("Black: Bo", "Black: " + "o" * 40, "Line 4: .* name"),
        ("arrival_wins", "arival_wins", 'Line 5: .* Did you mean "arrival_wins"'),
        ("first=roll", "first=white", "Line 7: A roll"),
        ("1. White d1-d2", "1. Black d7-d6", "Line 8: It is White's turn"),
        ("d1-d2 shows 3", "d1-d2 shows 4", "Line 8: On d2 that die shows 3, not 4"),
        ("d1-d2", "d1-d3", "Line 8: No legal move"),
        ("d1-d2", "d4-d5", "Line 8: White has no die on d4"),
        ("d1-d2", "d1 to d2", "Line 8: .* Write it like"),
        ("2. Black", "3. Black", "Line 9: This should be move 2"),
        ("Bg7=6", "Bd4=6", "Line 10: Two dice"),
        ("xd3 xd4", "xd3", "Line 11: This move removes d3 and d4"),
        ("White by play", "Black by play", 'Line 14: The moves give "Result: White by play"'),
        ("5. White a6-a7 shows 2", "", "Line 14: The moves do not finish"),
        ("by play", "by play\n6. Black g6-g5 shows 1", "Line 15: .* already over"),
        ("Bo", "o" * 400, "Line 4: A line has at most"),
        ("Bo", "\n" * 200_000, "at most 200,000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_named_with_its_line(old, new, fault):
    with pytest.raises(CompanionError, match=fault):
        read(VERSION_1.replace(old, new, 1))


@given(st.integers(0, len(VERSION_1)), st.integers(0, 9), st.text(max_size=4))
def test_any_damage_loads_or_gets_one_line(at, cut, extra):
    try:
        assert read(VERSION_1[:at] + extra + VERSION_1[at + cut :])[1][0].kind == "start"
    except CompanionError as error:
        assert len(str(error).splitlines()) == 1


def test_the_manual_s_example_works():
    manual = Path(__file__).parents[3] / "docs/reference/dittle.md"
    example = re.search(r"```\n(Dittle game text.*?)```", manual.read_text(), re.DOTALL)[1]
    assert write(*read(example)) == example
