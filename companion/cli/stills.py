"""What `read` and `dice` share: pictures in, a line and perhaps an annotated picture out for each."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from companion.cli import options, output
from companion.core.events import Json
from companion.vision.pictures import SUFFIXES, load_with_scale
from hardware.camera import Image


def add_pictures(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("images", nargs="+", type=Path, metavar="IMAGE")
    options.add_json(parser)
    parser.add_argument(
        "--annotate",
        type=Path,
        metavar="PATH",
        help="draw what was seen: a picture's name, or a folder for several",
    )


def each_picture(args: argparse.Namespace) -> Iterator[tuple[Path, Image, float, Path | None]]:
    """Each picture, with how many times smaller than its file it is, and where its annotated copy goes."""
    for path, target in output.counted(zip(args.images, _targets(args), strict=True), "picture", len(args.images)):
        yield path, *load_with_scale(path), target


def report(args: argparse.Namespace, path: Path, result: Json, description: str) -> None:
    if args.json:
        output.show_json(result)
    else:
        gap = "\n" if "\n" in description else " "
        output.show(f"{path}:{gap}{description}")


def _targets(args: argparse.Namespace) -> list[Path | None]:
    if args.annotate is None:
        return [None] * len(args.images)
    named_picture = args.annotate.suffix.lower() in SUFFIXES
    targets = []
    for number, path in enumerate(args.images, 1):
        if named_picture:
            target = (
                args.annotate.with_stem(f"{args.annotate.stem}-{number}") if args.images[1:] else args.annotate
            )
        else:
            target = args.annotate / f"{path.stem}-seen.jpg"
            if target in targets:
                target = target.with_stem(f"{target.stem}-{number}")
        output.refuse_to_overwrite(target, args.images)
        targets.append(target)
    return list(targets)
