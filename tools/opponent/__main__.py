"""Tune the Dittle opponent, or measure it."""

import argparse
from pathlib import Path

from companion.opponent import weights
from companion.opponent.levels import LEVELS
from companion.rules.dittle import DittleRules
from tools.opponent.games import Strategy, match
from tools.opponent.players import BASELINES, ThreePly, TimedLevel, child
from tools.opponent.tuning import source_of, tune

_PLAYERS = [*map(str, LEVELS), *BASELINES, "child"]
_HOUSE_RULES = ("turning_hops", "no_blocking", "arrival_wins")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.opponent", description=__doc__)
    commands = parser.add_subparsers(required=True)
    tuner = commands.add_parser("tune", help="fit one game's weights from nothing, and write weights.py")
    matcher = commands.add_parser("match", help="play two players against each other")
    for command, run, games in ((tuner, _tune, 300), (matcher, _match, 20)):
        command.add_argument("game", choices=("dittle", "clash"))
        command.add_argument("--games", type=int, default=games, help="in a match, or in a round of tuning")
        command.add_argument("--seed", type=int, default=1)
        command.set_defaults(run=run)
    tuner.add_argument("--rounds", type=int, default=10)
    tuner.add_argument("--plies", type=int, default=1, help="how deep each move is searched")
    matcher.add_argument("players", nargs=2, choices=_PLAYERS)
    matcher.add_argument("--rule", action="append", default=[], choices=_HOUSE_RULES)
    matcher.add_argument("--table", action="store_true", help="as at the table: hidden handedness, and a history")
    args = parser.parse_args()
    args.run(args, args.game == "clash")


def _tune(args: argparse.Namespace, clash: bool) -> None:
    for number, (fitted, finished) in enumerate(tune(clash, args.rounds, args.games, args.plies, args.seed), 1):
        source = source_of(weights.BATTLE, fitted) if clash else source_of(fitted, weights.CLASH)
        Path(weights.__file__).write_text(source)
        print(f"Round {number}: {finished:.0%} of {args.games} games finished", flush=True)


def _match(args: argparse.Namespace, clash: bool) -> None:
    first, second = (_player(name, clash, args.table) for name in args.players)
    rules = DittleRules(clash=clash, **dict.fromkeys(args.rule, True))
    score = match(first, second, rules, args.games, args.seed, hidden=args.table)
    print(f"{args.game}, {' against '.join(args.players)}: {score}")
    if isinstance(first, TimedLevel):
        print(f"  level {args.players[0]}: {first}")


def _player(name: str, clash: bool, remembers: bool) -> Strategy:
    if name.isdecimal():
        return TimedLevel(LEVELS[int(name)], remembers)
    return ThreePly(name, clash) if name in BASELINES else child


if __name__ == "__main__":
    main()
