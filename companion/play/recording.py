"""A live game saved with everything that went into it, so that it replays exactly.

A recording is a folder, written as play goes so that a crash keeps what came before:
`inputs.jsonl` (a header, then one line for each input), `clip.mjpeg` (the frames) and `set.profile`.
One that begins in the middle of a game lists the events so far after its header.
"""

import json
import shutil
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from pathlib import Path
from random import Random, SystemRandom
from tempfile import TemporaryDirectory
from typing import Any, Protocol
from zipfile import BadZipFile, ZipFile

from calibration.schema import parse, to_json
from companion.core.events import Command, Event, Json
from companion.core.match import Match
from companion.errors import CompanionError
from companion.games import game_named
from companion.games.game import Game
from companion.phrases import from_stored, to_stored
from companion.play.table import Listener, Table
from companion.storage.profiles import open_observer
from companion.vision.pictures import MAX_BYTES, from_jpeg, to_jpeg
from hardware.camera import Frame

FORMAT_VERSION = 2
MAX_ZIPPED_BYTES = 200_000_000
MAX_INPUTS = 30_000
"""About half an hour at 15 frames a second."""
_SPARE_DISK_BYTES = 200_000_000
_MAX_LINE = 100_000
INPUTS, CLIP, PROFILE = "inputs.jsonl", "clip.mjpeg", "set.profile"


class Recorder:
    def __init__(self, folder: Path, profile: Path, warn: Callable[[str], None]) -> None:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise CompanionError(f"{folder} already holds something. Name a new folder for the recording.")
        self._folder = folder
        self._profile = profile
        self._warn = warn
        self._files = ExitStack()
        self._room = 0

    def make_table(self, game: Game, match: Match, **parts: Any) -> Table:
        """Stands in for `Table`. The seed is as unpredictable as live play's, but can be used again."""
        seed = SystemRandom().getrandbits(128)
        self._folder.mkdir(parents=True, exist_ok=True)
        if parts["observer"]:
            shutil.copyfile(self._profile, self._folder / PROFILE)
        self._inputs = self._files.enter_context((self._folder / INPUTS).open("x", encoding="utf-8", buffering=1))
        self._clip = self._files.enter_context((self._folder / CLIP).open("xb", buffering=0))
        self._room = MAX_INPUTS
        self.note(_header(match, seed))
        return NotingTable(game, match, inputs=self, **{**parts, "chance": Random(seed)})

    def note_frame(self, frame: Frame) -> Frame:
        jpeg = to_jpeg(frame.image, quality=90)
        self.note({"input": "frame", "t": frame.time, "bytes": len(jpeg)}, jpeg)
        # The game is judged on the compressed picture, since that is what a replay will see.
        return Frame(from_jpeg(jpeg), frame.time)

    def note(self, line: Json, jpeg: bytes = b"") -> None:
        if self._room <= 0:
            return
        self._room -= 1
        try:
            if shutil.disk_usage(self._folder).free < _SPARE_DISK_BYTES:
                self._give_up("the disk is nearly full")
                return
            self._clip.write(jpeg)
            self._inputs.write(json.dumps(line) + "\n")
        except OSError as error:
            self._give_up(str(error.strerror))
        else:
            if self._room == 0:
                self._give_up(f"it reached its limit of {MAX_INPUTS} frames")

    def close(self) -> None:
        with suppress(OSError):
            self._files.close()

    def _give_up(self, reason: str) -> None:
        self._room = 0
        self._warn(f"The recording has stopped: {reason}. What it holds is kept, and play goes on.")


class InputNotes(Protocol):
    def note(self, line: Json) -> None: ...

    def note_frame(self, frame: Frame) -> Frame:
        """Returns the frame that is to be judged."""


class NotingTable(Table):
    """Has each input noted before it is obeyed."""

    def __init__(self, game: Game, match: Match, *, inputs: InputNotes, **parts: Any) -> None:
        super().__init__(game, match, **parts)
        self._inputs = inputs

    def begin(self, now: float, *, sighted: bool) -> None:
        self._inputs.note({"input": "begin", "t": now, "sighted": sighted})
        super().begin(now, sighted=sighted)

    def see(self, frame: Frame) -> None:
        super().see(self._inputs.note_frame(frame) if self.observer else frame)

    def lose_sight(self) -> None:
        if self.referee.sighted:
            self._inputs.note({"input": "blind"})
        super().lose_sight()

    def obey(self, command: Command, now: float) -> None:
        self._inputs.note({"input": "command", "t": now, "command": command.name, "args": dict(command.args)})
        super().obey(command, now)

    def tick(self, now: float) -> None:
        if self.wakes_at is not None and now >= self.wakes_at:
            self._inputs.note({"input": "tick", "t": now})
        super().tick(now)


def opening_lines(match: Match, record: Sequence[Event], t: float, alarms: Sequence[float]) -> list[Json]:
    """For a recording that begins in the middle of a game, with times on the game's clock."""
    earlier = [
        {
            "input": "event",
            "t": e.t,
            "kind": e.kind,
            "text": to_stored(e.text),
            "data": dict(e.data),
            "call": e.call,
        }
        for e in record
    ]
    return [_header(match, 0), *earlier, {"input": "rejoin", "t": t, "alarms": list(alarms)}]


def _header(match: Match, seed: int) -> Json:
    return {"version": FORMAT_VERSION, **to_json(match), "seed": seed}


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """A recording's folder, given that or a zip of its files."""
    if path.is_dir():
        yield path
        return
    with TemporaryDirectory(prefix="companion-replay-") as folder:
        try:
            with ZipFile(path) as archive:
                members = [member for member in archive.infolist() if member.filename in (INPUTS, CLIP, PROFILE)]
                if sum(member.file_size for member in members) > MAX_ZIPPED_BYTES:
                    raise CompanionError(f"{path} unpacks to over {MAX_ZIPPED_BYTES // 10**6} MB. Unzip it first.")
                if INPUTS not in archive.namelist():
                    raise CompanionError(f"{path} is not a saved call. Unzip it, and give the recording's folder.")
                archive.extractall(folder, members)
        except (BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise CompanionError(f"{path} is damaged or cut short. Download it again.") from error
        yield Path(folder)


class Recording:
    def __init__(self, folder: Path, game: Game, listener: Listener, profile: Path | None = None) -> None:
        """`profile` replaces the recording's own."""
        self._folder = folder
        if not (folder / INPUTS).is_file():
            raise CompanionError(f"{folder} is not a recording. Give a clip, or a folder from `companion record`.")
        try:
            header = next(self._lines())
            if header["version"] > FORMAT_VERSION:
                raise CompanionError(f"{folder} was recorded by a newer companion. Upgrade this one to replay it.")
            if game_named(header["game"]) is not game:
                raise CompanionError(f"{folder} is a game of {header['game']}. Replay it as that game.")
            match, chance = game.stored_match(header["players"], header["rules"]), Random(header["seed"])
        except (StopIteration, LookupError, TypeError, ValueError) as error:
            raise self._damaged() from error
        own = folder / PROFILE
        observer = open_observer(game, profile or own) if profile or own.exists() else None
        self.table = Table(game, match, observer=observer, chance=chance, listener=listener)

    def replay(self) -> Iterator[Frame]:
        """Yields each frame once it has been judged."""
        earlier: list[Event] = []
        with (self._folder / CLIP).open("rb") as clip:
            for line in islice(self._lines(), 1, MAX_INPUTS):
                match line:
                    case {"input": "frame", "t": float(t) | int(t), "bytes": int(size)} if 0 < size < MAX_BYTES:
                        frame = Frame(from_jpeg(clip.read(size)), t)
                        self.table.see(frame)
                        yield frame
                    case {"input": "begin", "t": float(t) | int(t), "sighted": bool(sighted)}:
                        self.table.begin(t, sighted=sighted)
                    case {"input": "command", "t": float(t) | int(t), "command": str(name), "args": dict(args)}:
                        # What was refused live is refused again.
                        with suppress(CompanionError):
                            self.table.obey(Command(name, args), t)
                    case {"input": "tick", "t": float(t) | int(t)}:
                        self.table.tick(t)
                    case {"input": "event"} | {"input": "rejoin"}:
                        self._rejoin(line, earlier)
                    case {"input": "blind"}:
                        self.table.lose_sight()
                    case _:
                        raise self._damaged()

    def _rejoin(self, line: Json, earlier: list[Event]) -> None:
        try:
            t = parse(line["t"], float)
            if line["input"] == "event":
                earlier.append(Event(t, line["kind"], from_stored(line["text"]), line["data"], call=line["call"]))
            else:
                self.table.rejoin(earlier, t, parse(line["alarms"], list[float]))
        except (LookupError, TypeError, ValueError) as error:
            raise self._damaged() from error

    def _lines(self) -> Iterator[Any]:
        with (self._folder / INPUTS).open("rb") as inputs:
            # A last line without its end was cut off by a crash.
            while (line := inputs.readline(_MAX_LINE)).endswith(b"\n"):
                try:
                    yield json.loads(line)
                except ValueError as error:
                    raise self._damaged() from error

    def _damaged(self) -> CompanionError:
        return CompanionError(f"{self._folder / INPUTS} is damaged. Copy the recording again.")
