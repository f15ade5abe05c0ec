from pathlib import Path

from companion.opponent import weights
from tools.opponent.tuning import source_of, tune


def test_the_weights_are_as_the_tuner_writes_them():
    assert source_of(weights.BATTLE, weights.CLASH) == Path(weights.__file__).read_text()


def test_a_few_games_teach_that_an_unguarded_runner_is_good():
    ((fitted, finished),) = tune(clash=True, rounds=1, games=12, plies=1, seed=1)
    assert finished > 0.5
    assert sum(fitted["guards"][9:15:3]) > 0
