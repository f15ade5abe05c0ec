import argparse

from calibration.schema import to_json
from companion.cli import options, stills
from companion.games import game_named
from companion.storage.profiles import open_observer
from companion.vision.pictures import save_picture


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_game(parser)
    stills.add_pictures(parser)


def run(args: argparse.Namespace) -> None:
    game = game_named(args.game)
    observer = open_observer(game, options.home_from(args).profile(game.set_name))
    for path, image, scale, target in stills.each_picture(args):
        sighting = observer.read(image)
        if target:
            save_picture(observer.annotate(image, sighting), target)
        as_given = observer.enlarged(sighting, scale)
        stills.report(args, path, to_json(as_given), as_given.describe())
