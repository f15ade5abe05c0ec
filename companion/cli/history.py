import argparse
import sys

from calibration.schema import to_json
from companion.cli import options, output
from companion.games import game_named
from companion.storage.export import FORMATS, export_game
from companion.storage.history import MAX_ID, History, PastGame
from companion.storage.paths import Home


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("number", nargs="?", type=int, help="the game to export; without it, list the newest")
    parser.add_argument("--format", type=str.lower, choices=FORMATS, default=FORMATS[0], help="of the export")
    parser.add_argument("--before", type=int, default=MAX_ID, metavar="NUMBER", help="list older games")
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    history = History(Home.find().journal)
    if args.number is not None:
        sys.stdout.write(export_game(history, args.number, "json" if args.json else args.format))
        return
    games = history.games(before=args.before)
    for past in games:
        if args.json:
            output.show_json(to_json(past))
        else:
            output.show(_summary(past))
    if not games and not args.json:
        output.show("There are no games to list.")


def _summary(past: PastGame) -> str:
    winners = " and ".join(past.match.name(player) for player in past.winners)
    result = f"won by {winners}" if winners else past.status.replace("_", " ")
    title, players = game_named(past.match.game).title, ", ".join(past.match.players)
    return f"{past.id:5}  {past.started[:10]}  {title}: {players} ({result})"
