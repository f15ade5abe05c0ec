import argparse

from companion.cli import stills
from companion.vision.pictures import save_picture
from companion.vision.pips.finder import annotate, find_dice


def add_arguments(parser: argparse.ArgumentParser) -> None:
    stills.add_pictures(parser)


def run(args: argparse.Namespace) -> None:
    for path, image, scale, target in stills.each_picture(args):
        dice = find_dice(image)
        if target:
            save_picture(annotate(image, dice), target)
        listed = [{"value": die.value or "?", "at": [round(v * scale) for v in die.at]} for die in dice]
        stills.report(args, path, {"dice": listed}, " ".join(str(die["value"]) for die in listed) or "no dice")
