import argparse
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from random import SystemRandom

from calibration.files import write_atomically
from calibration.schema import to_json
from companion.cli import options, output
from companion.core.events import Event, standing
from companion.games import game_named
from companion.languages.translator import ENGLISH, translator
from companion.play.recording import Recording, unpacked
from companion.play.replay import replay_clip
from companion.play.table import Table
from companion.storage.profiles import open_observer
from companion.storage.settings import Settings
from companion.vision.drawing import caption
from hardware.clip import ClipCamera, ClipWriter


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_game(parser)
    parser.add_argument(
        "clip", type=Path, metavar="CLIP", help="a video, a saved call, or a folder from `companion record`"
    )
    options.add_json(parser)
    options.add_language(parser)
    parser.add_argument("--annotate", type=Path, metavar="VIDEO", help="write a video of what was seen")
    parser.add_argument("--export", type=Path, metavar="FILE", help="write the game as text")
    options.add_match(parser, replaying=True)


def run(args: argparse.Namespace) -> None:
    game = game_named(args.game)
    profile = options.home_from(args).profile(game.set_name)
    for target in filter(None, (args.annotate, args.export)):
        output.refuse_to_overwrite(target, [args.clip, profile])

    words = translator(args.language or ENGLISH)

    def show(_: Table, events: Sequence[Event]) -> None:
        for event in events:
            event = replace(event, text=words.text(event.text))
            if args.json:
                output.show_json(to_json(event))
            else:
                output.show_event(event)

    with ExitStack() as stack:
        if args.clip.is_dir() or args.clip.suffix.lower() == ".zip":
            recording = Recording(stack.enter_context(unpacked(args.clip)), game, show, args.profile)
            table, frames, fps, total = recording.table, recording.replay(), float(Settings.camera_fps), 0
        else:
            match, observer = options.match_from(args, game, game.match()), open_observer(game, profile)
            clip = stack.enter_context(ClipCamera(args.clip))
            table = Table(game, match, observer=observer, chance=SystemRandom(), listener=show)
            frames, fps, total = replay_clip(table, clip), clip.fps, clip.frame_count
        video = stack.enter_context(ClipWriter(args.annotate, fps)) if args.annotate else None
        for frame in output.counted(frames, "frame", total):
            if video:
                picture = table.annotated(frame)
                caption(picture, table.record[-1].text if table.record else game.title, bottom=True)
                video.write(picture)
    if table.observer and table.observer.never_seen:
        print(
            table.observer.never_seen, "Check the game, the profile and where the camera points.", file=sys.stderr
        )
    if args.export:
        from companion.storage.export import to_text

        write_atomically(args.export, to_text(table.match, standing(table.record)).encode())
