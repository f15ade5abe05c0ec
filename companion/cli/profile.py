import argparse

from calibration.profile import load_profile
from calibration.versions import go_back, previous_of, replace_profile
from companion.cli import options, output
from companion.games import game_named
from companion.storage import profiles


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_game(parser)
    change = parser.add_mutually_exclusive_group()
    change.add_argument(
        "--rename", type=_renaming, nargs="+", action="extend", metavar="OLD=NEW", help="rename colours"
    )
    change.add_argument("--go-back", action="store_true", help="swap the profile with the previous one")
    change.add_argument("--relearn", action="store_true", help="learn it again from the pictures that it holds")
    change.add_argument("--unlearn", action="store_true", help="take back the last lesson from a corrected call")


def run(args: argparse.Namespace) -> None:
    game = game_named(args.game)
    path = options.home_from(args).profile(game.set_name)
    if args.rename:
        profiles.rename_colours(game, path, dict(args.rename))
    elif args.go_back:
        go_back(path, game.set_name)
        output.show(f"{game.title} is back to its previous set-up.")
    elif args.relearn:
        with output.status() as progress:
            learned_set = profiles.relearn(game, load_profile(path, game.set_name), progress)
        replace_profile(learned_set.profile, path)
        output.show(f"{game.title} was learned again from its own pictures.")
    elif args.unlearn:
        profiles.unlearn(game, path)
        output.show("The last lesson was taken back.")
    profile = load_profile(path, game.set_name)
    output.show(f"The profile is {path}. Its pictures: {', '.join(profile.pictures) or 'none'}.")
    if game.colours:
        output.show(f"Its colours: {', '.join(game.colours.swatches(profile))}.")
    if profile.lessons:
        output.show(f"Lessons from corrected calls: {len(profile.lessons)}. --unlearn takes back the last.")
    if previous_of(path).exists():
        output.show("Another set-up is kept. --go-back swaps the two.")


def _renaming(text: str) -> tuple[str, str]:
    old, sign, new = text.partition("=")
    if not sign:
        raise argparse.ArgumentTypeError(f"{text!r} is not like 'dark blue=navy'")
    return old, new
