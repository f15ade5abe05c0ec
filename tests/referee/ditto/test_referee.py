import json
from contextlib import suppress
from random import Random

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from calibration.schema import to_json
from companion.core.events import UNDO, Command, QuestionError, Sound
from companion.errors import CompanionError
from companion.games.ditto import DITTO
from companion.play.table import Table
from tests.referee.ditto.told import Play, card, laid


@pytest.fixture
def play():
    """After a first round, which Bo took."""
    play = Play(just_play=False)
    play.reveal(laid("2 4 3"))
    return play


def test_the_first_reveal_seats_the_players_clockwise_from_the_bottom():
    play = Play()
    play.reveal(laid("2 4 3")[::-1])
    assert play.verdicts == ["2 4 3"]
    assert play.view["players"][0]["seat"] == [0.5, pytest.approx(760 / 960, abs=1e-3)]
    assert play.events("countdown")[0].sound == Sound.COUNTDOWN
    assert play.events("reveal")[0].text == "Highest wins: the 4. Bo takes the round."


def test_the_verdict_says_why_who_discards_and_who_duels(play):
    play.reveal(laid("flip-flop boom 2"))
    play.reveal(laid("1 5 gotcha"))
    assert play.view["verdict"] == (
        "Flipped, so lowest wins, but a 5 takes a 1. Gotcha! ties with it. "
        "Gotcha! Ann and Bo, discard your hands and draw again. Bo and Cy duel. Bo wagers first."
    )


def test_nothing_is_judged_without_a_countdown_or_while_things_move(play):
    play.show(laid("5 1 2"), 5)
    play.show([])
    play.send("tap")
    play.show([], 2.5)
    play.show(laid("5 1 2"), 2, still=False)
    assert len(play.verdicts) == 1
    play.show(laid("5 1 2"))
    assert play.verdicts[1:] == ["5 1 2"]


def test_cards_laid_without_a_countdown_are_read_on_request(play):
    play.show(laid("5 1 2"))
    play.send("look")
    play.show(laid("5 1 2"))
    assert play.verdicts[1:] == ["5 1 2"]


def test_discard_piles_and_old_cards_are_ignored(play):
    old = [card("boom", 800, 780), *laid("- 4 -")]
    play.reveal(laid("- 1 2", dx=40), old, seconds=4)
    assert play.view["asking"] == [1]
    play.show([*old, *laid("3 1 2", dx=40)])
    assert play.verdicts[1:] == ["3 1 2"]


def test_an_old_card_moved_to_the_discard_pile_is_not_a_play(play):
    play.send("tap")
    play.show(laid("2 4 3"), 2.5, still=False)
    play.show([card("2", 800, 780), *laid("- 5 1")], 4)
    assert play.view["asking"] == [1]
    play.show([card("2", 800, 780), *laid("4 5 1")])
    assert play.verdicts[1:] == ["4 5 1"]


def test_a_card_laid_too_early_counts_once_it_is_nudged_in_answer(play):
    play.reveal(laid("- 5 3"), old=laid("4 - -"), seconds=4)
    assert play.view["asking"] == [1]
    play.show([*laid("4 - -", dx=30), *laid("- 5 3")])
    assert play.verdicts[1:] == ["4 5 3"]


def test_two_cards_at_one_place_are_asked_about(play):
    play.reveal([*laid("1 2 3"), card("5", 700, 760)], seconds=4)
    assert play.view["asking"] == [1]


def test_an_unsure_card_is_asked_about_once_and_read_when_straightened(play):
    play.reveal(laid("3 ? 2"), seconds=10)
    (question,) = play.events("question")
    assert question.sound == Sound.QUESTION and "not sure of Bo's card" in question.text
    assert [player["card"] for player in play.view["players"]] == ["3", None, "2"]
    play.show(laid("3 5 2"))
    assert play.verdicts[1:] == ["3 5 2"]


def test_an_unsure_card_can_be_named_on_the_page_or_by_the_button(play):
    play.reveal(laid("3 ? ?"), seconds=4)
    play.send("card", player=3, card="boom")
    play.send("tap", "tap")
    assert play.view["button"] == "Bo played 2? Hold to say yes."
    play.send("hold")
    assert play.verdicts[1:] == ["3 2 boom"]


def test_a_first_reveal_with_a_card_missing_seats_nobody_until_it_comes():
    play = Play()
    play.reveal(laid("3 - 2"), seconds=4)
    assert play.view["asking"] == [1, 2, 3] and not play.events("seats")
    play.send("card", player=1, card="2")
    play.show(laid("3 5 2"))
    assert play.verdicts == ["2 3 5"]


def test_a_hold_calls_the_reveal_off(play):
    play.send("tap", "hold")
    play.show(laid("1 2 3"), 8)
    assert len(play.verdicts) == 1 and play.view["phase"] == "ready"


def test_with_no_camera_cards_are_entered_after_the_countdown_or_without_one():
    play = Play(sighted=False)
    play.send("tap")
    play.table.tick(2.4)
    assert play.view["headline"] == "What did Ann play?"
    for _ in range(2):
        for player, name in ((2, "5"), (2, "4"), (1, "1"), (3, "2")):
            play.send("card", player=player, card=name)
    assert play.verdicts == ["1 4 2"] * 2


def test_a_duel_by_the_button_alone(play):
    play.reveal(laid("4 4 4"))
    play.send("tap", "tap", "hold", "hold", "tap")
    assert [event.text for event in play.table.record[-3:]] == [
        "Ann wagers 2 cards.",
        "Bo folds.",
        "Cy matches with 2 cards.",
    ]
    play.reveal(laid("5 boom 1", dx=60), old=laid("4 - 4"))
    assert play.verdicts[-1] == "5 - 1"
    assert play.counts == [48, 52, 52]


def test_tapping_past_five_starts_the_count_again(play):
    play.reveal(laid("4 4 2"))
    play.send(*["tap"] * 6, "hold")
    assert play.view["stake"] == 0


def test_raising_by_the_button():
    play = Play(raises=True)
    play.reveal(laid("4 4 2"))
    play.send("tap", "hold", "tap", "tap", "tap", "hold")
    assert (play.events("wager")[-1].text, play.view["to_wager"]) == ("Bo raises to 3 cards.", 1)


def test_a_player_who_must_fold_is_not_asked():
    play = Play(short_must_fold=True)
    play.send("recount", player=2, cards=5)
    play.reveal(laid("4 4 2"))
    play.send("wager", cards=3)
    assert play.view["taker"] == 1
    play.send(UNDO)
    assert play.view["to_wager"] == 1


def test_a_second_press_on_a_phone_does_not_answer_for_the_next_player(play):
    play.reveal(laid("4 4 2"))
    play.send("wager", player=1, cards=2)
    with pytest.raises(CompanionError, match="Bo's turn"):
        play.send("wager", player=1, cards=2)


def test_swapping_seats_judges_the_latest_reveal_again_and_can_be_undone(play):
    play.send("swap_seats", player=1, other=2)
    assert (play.counts, play.view["round"]) == ([53, 52, 52], 2)
    play.reveal(laid("5 2 3"))
    assert play.view["taker"] == 2
    play.send(UNDO, UNDO)
    assert play.counts == [52, 53, 52] and play.view["players"][0]["seat"][0] == 0.5


def test_forgotten_seats_are_learned_again(play):
    play.send("forget_seats")
    play.reveal(laid("5 2 3", dx=250))
    assert play.verdicts[-1] == "5 2 3"


def test_a_card_a_wager_and_a_fold_can_be_overruled(play):
    play.overrule("reveal", "Ann played Ditto!")
    assert play.verdicts == ["ditto 4 3"]
    play.send("hold")
    play.overrule("wager", "Ann wagered 3 cards")
    play.send("tap")
    play.overrule("wager", "Bo folded")
    assert play.counts == [53, 52, 52]
    play.overrule("fold", "Bo wagered 3 cards")
    assert play.view["to_reveal"] == [1, 2]


def test_an_undone_verdict_is_not_given_again_by_itself(play):
    play.send(UNDO)
    play.show(laid("2 4 3"), 8)
    assert play.counts == [53, 53, 53]


def test_running_out_ends_the_game(play):
    play.send("recount", player=1, cards=1)
    play.send("recount", player=3, cards=1)
    play.reveal(laid("2 4 3"))
    assert [event.kind for event in play.table.record[-3:]] == ["out", "out", "game_over"]
    assert play.referee.outcome.winners == (2,)
    assert "Bo wins the game!" in play.referee.sketch()


NAMES = "tap hold countdown look cancel card reveal wager fold swap_seats forget_seats recount undo shuffle"
NAMES += " correct_card folded no_fold wagered concede redo"
values = st.one_of(st.integers(-1, 6), st.sampled_from(["1", "ditto", None, True, ["1", "1", "2"], [[], 1, "x"]]))
arguments = st.fixed_dictionaries(dict.fromkeys(("player", "other", "card", "cards"), values))
commands = st.builds(Command, st.sampled_from(NAMES.split()), arguments)
tables = st.lists(st.sampled_from(["1", "5", "ditto", "gotcha", "?", "-"]), min_size=3, max_size=3).map(" ".join)


@settings(phases=[Phase.generate])  # Shrinking such long games takes minutes.
@given(st.lists(st.one_of(commands, tables, st.integers(0, 9)), min_size=20, max_size=50), st.booleans())
def test_whatever_happens_a_refusal_changes_nothing_and_the_record_rebuilds_the_game(steps, switched):
    play = Play(raises=switched, short_must_fold=switched, gotcha_hits_all=switched)
    for step in steps:
        if isinstance(step, str):
            with suppress(CompanionError):
                play.send("countdown")
            play.show([], 2.5)
            play.show(laid(step), 3.5)
        elif isinstance(step, int):
            if choices := play.referee.choices():
                with suppress(QuestionError):
                    play.table.obey(choices[step % len(choices)].command, play.t)
        else:
            before = play.view
            try:
                play.table.obey(step, play.t)
            except CompanionError:
                assert play.view == before and not play.referee.take_events()
    with suppress(CompanionError):
        play.send("cancel")
    play.table.lose_sight()
    json.dumps([play.view, *(to_json(event) for event in play.table.record)])
    resumed = Table(DITTO, play.table.match, observer=None, chance=Random(0), listener=lambda *_: None)
    resumed.resume(play.table.record, 0, sighted=False)
    assert resumed.referee.view() == play.view
