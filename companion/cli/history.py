import argparse
import sys

from calibration.schema import to_json
from companion.cli import options, output
from companion.games import game_named
from companion.storage.export import FORMATS, export_game, export_standings
from companion.storage.history import MAX_ID, History
from companion.storage.paths import Home
from companion.storage.rows import PastGame, Status
from companion.storage.spreadsheets import SEPARATORS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group()
    what.add_argument("number", nargs="?", type=int, help="the game to export; without it, list the newest")
    what.add_argument("--standings", action="store_true", help="export the standings")
    parser.add_argument("--format", type=str.lower, choices=FORMATS, help="of the export (default: txt)")
    parser.add_argument(
        "--separator", type=str.lower, choices=SEPARATORS, help="write CSV for a spreadsheet that splits on this"
    )
    parser.add_argument("--before", type=int, default=MAX_ID, metavar="NUMBER", help="list older games")
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    history = History(Home.find().journal)
    file_format = "json" if args.json else args.format or ("csv" if args.separator else "txt")
    if args.standings:
        sys.stdout.write(export_standings(history, file_format, separator=args.separator))
        return
    if args.number is not None:
        sys.stdout.write(export_game(history, args.number, file_format, separator=args.separator))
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
    if past.status is Status.DAMAGED:
        return f"{past.id:5}  {past.date:10}  (damaged)"
    winners = " and ".join(past.match.name(player) for player in past.winners)
    result = f"won by {winners}" if winners else past.status.replace("_", " ")
    if past.match.is_practice:
        result = "practice"
    title, players = game_named(past.match.game).title, ", ".join(past.match.players)
    return f"{past.id:5}  {past.date}  {title}: {players} ({result})"
