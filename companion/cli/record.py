import argparse

from companion.cli import options, output, play


def add_arguments(parser: argparse.ArgumentParser) -> None:
    play.add_game_arguments(parser)
    parser.add_argument("folder", type=options.absolute, metavar="FOLDER", help="a new folder for the recording")


def run(args: argparse.Namespace) -> None:
    play.referee_game(args, None, args.folder)
    output.show(f"Recorded. To see it again: companion replay {args.game} {args.folder}")
