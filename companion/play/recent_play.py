"""The last moments of a game, kept so that a wrong call can be saved as a recording and looked into."""

import json
import weakref
from collections.abc import Sequence
from concurrent.futures import Executor, Future
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from math import inf
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from companion.core.events import UNDO, Event, Json
from companion.core.match import Match
from companion.errors import CompanionError
from companion.games.game import Game
from companion.phrases import phrase
from companion.play import recording
from companion.play.misreadings import Misreading
from companion.play.recording import NotingTable
from companion.play.table import Table
from companion.storage.paths import Home
from companion.vision.pictures import to_jpeg
from companion.vision.summary import Summary
from hardware.camera import Frame, Image

KEPT_SECONDS = 15.0
MAX_BYTES = 40_000_000
_LEAD_UP_SECONDS = 60.0  # kept thinly, since a replay must begin where the record alone tells the whole state
_CORRECTION_LASTS_SECONDS = 300.0
_QUALITY = 85
_CORRECTED, _LATEST = "corrected.zip", "latest.zip"
_SETTLING_SECONDS = 2.0  # after a movement, in which calls are made
_STILL_GAP_SECONDS = 0.5
_LONGEST_THINNED_GAP_SECONDS = 0.4  # a card can be laid and covered unseen in a longer one
_CALL_SECONDS = 1.5  # before a call, on which it rests
_WORTH_OF_LEAD_UP, _WORTH_BEFORE_A_CALL = 0.2, 4.0  # of a second of frames, beside other recent ones


class _FrameFile:
    """A JPEG in a file, since the table has no memory to spare. The file goes with the last reference."""

    def __init__(self, image: Image, path: Path) -> None:
        self.path, self.size = path, 0
        weakref.finalize(self, path.unlink, missing_ok=True)
        # On a full disk the frame is lost, and nothing else.
        with suppress(OSError):
            self.size = path.write_bytes(to_jpeg(image, quality=_QUALITY))


@dataclass(eq=False)
class _Input:
    t: float
    """On the game's clock."""
    line: Json
    match: Match
    events_before: int
    may_begin: bool
    jpeg: Future[_FrameFile] | None = None
    before_a_call: bool = False


class RecentPlay:
    """`saved` is safe from any thread. `encoder` has one thread, so that the loop never compresses."""

    def __init__(self, home: Home, scratch: Path, encoder: Executor) -> None:
        self._home = home
        self._scratch = scratch
        self._encoder = encoder
        self._numbers = count()
        self.forget()

    def forget(self) -> None:
        """The game has left the table, and its pictures go too."""
        for name in (_CORRECTED, _LATEST):
            self._encoder.submit((self._scratch / name).unlink, missing_ok=True)
        self._table: NotingTable | None = None
        self._inputs: list[_Input] = []
        self._alarms: list[float] = []
        self._misreading: Misreading | None = None
        self._skipped: Frame | None = None
        self._just_announced = True
        self._summary: Summary | None = None
        self._moved_at = self._frame_at = -inf
        self._corrected: tuple[float, Future[Path]] | None = None

    def make_table(self, game: Game, match: Match, **parts: Any) -> Table:
        """Stands in for `Table`."""
        self._table = NotingTable(game, match, inputs=self, **parts)
        return self._table

    @property
    def has_frames(self) -> bool:
        return self._frame_at > -inf

    def note(self, line: Json) -> None:
        if self._table and self._table.observer and line["input"] != "begin":
            self._add(line)

    def note_frame(self, frame: Frame) -> Frame:
        misreading = self._table.misreading if self._table else None
        if misreading and misreading is not self._misreading:
            # Players also correct the table by saying what it could not read, which takes nothing back.
            self._keep_correction(misreading.call)
        summary = Summary(frame.image)
        if not (self._summary and summary.same_as(self._summary)):
            self._summary, self._moved_at = summary, frame.time
        still = frame.time - self._moved_at > _SETTLING_SECONDS
        # A frame that waited for the encoder would cost 3.7 MB.
        busy = any(kept.jpeg and not kept.jpeg.done() for kept in self._inputs)
        if busy or (still and frame.time - self._frame_at < _STILL_GAP_SECONDS):
            self._skipped = frame
        else:
            self._keep(frame)
        return frame

    def note_events(self, table: Table, events: Sequence[Event]) -> None:
        """A listener."""
        if table is not self._table or not self._inputs:
            return
        if self._skipped:
            # The very frame that these events were made on.
            kept = self._keep(self._skipped)
            kept.events_before, kept.may_begin = len(table.record) - len(events), False
        now, self._just_announced = self._inputs[-1].t, True
        if any(event.call for event in events):
            for kept in self._inputs:
                kept.before_a_call |= kept.t >= now - _CALL_SECONDS
        if undo := next((event for event in events if event.kind == UNDO), None):
            self._keep_correction(table.record[undo.data["from"] - 1])

    def saved(self) -> Future[Path]:
        """A zip of the last call that was corrected, or else of the last moments."""
        inputs, corrected = self._inputs, self._corrected
        if not (inputs and self.has_frames):
            raise CompanionError(phrase("There is no call to save. The camera has not watched this game."))
        if corrected and inputs[-1].t - corrected[0] <= _CORRECTION_LASTS_SECONDS:
            return corrected[1]
        return self._save(inputs[-1].t, _LATEST)

    def _keep_correction(self, call: Event) -> None:
        """Written now: play goes on while somebody finds the phone, and a lesson would change the profile."""
        assert self._table
        self._misreading = self._table.misreading
        self._corrected = self._inputs[-1].t, self._save(call.t, _CORRECTED)

    def _keep(self, frame: Frame) -> _Input:
        self._frame_at = frame.time
        kept = self._add({"input": "frame", "t": frame.time})
        kept.jpeg = self._encoder.submit(_FrameFile, frame.image, self._scratch / f"{next(self._numbers)}.jpg")
        self._thin()
        return kept

    def _add(self, line: Json) -> _Input:
        table = self._table
        assert table
        t = table.game_time(line["t"]) if "t" in line else self._inputs[-1].t if self._inputs else 0.0
        # Only a deadline that has passed, since nothing may reveal the next.
        if (alarm := table.referee.alarm) and t >= alarm.at and alarm.at not in self._alarms:
            self._alarms.append(alarm.at)
        may_begin = self._just_announced and table.referee.can_rejoin()
        added = _Input(t, {**line, "t": t}, table.match, len(table.record), may_begin)
        self._just_announced, self._skipped = False, None
        self._inputs = [*(kept for kept in self._inputs if kept.t >= t - _LEAD_UP_SECONDS), added]
        return added

    def _thin(self) -> None:
        sizes = {kept: kept.jpeg.result().size for kept in self._inputs if kept.jpeg and kept.jpeg.done()}
        while sum(sizes.values()) > MAX_BYTES and len(frames := list(sizes)) > 2:
            gaps = {
                kept: (after.t - before.t) * self._worth(kept)
                for before, kept, after in zip(frames, frames[1:], frames[2:], strict=False)
                if after.t - before.t <= _LONGEST_THINNED_GAP_SECONDS
            }
            if not gaps:
                del sizes[frames[0]]
                self._inputs = self._inputs[self._inputs.index(frames[1]) :]
                continue
            least_missed = min(gaps, key=gaps.__getitem__)
            del sizes[least_missed]
            at = self._inputs.index(least_missed)
            self._inputs[at + 1].may_begin |= least_missed.may_begin
            self._inputs = self._inputs[:at] + self._inputs[at + 1 :]

    def _worth(self, kept: _Input) -> float:
        age = self._inputs[-1].t - kept.t
        if age <= _CALL_SECONDS or (kept.before_a_call and age <= KEPT_SECONDS):
            return _WORTH_BEFORE_A_CALL
        return 1.0 if age <= KEPT_SECONDS or kept.before_a_call else _WORTH_OF_LEAD_UP

    def _save(self, call_at: float, name: str) -> Future[Path]:
        table, inputs = self._table, self._inputs
        assert table
        starts = [n for n, kept in enumerate(inputs) if kept.may_begin and kept.t < call_at - _CALL_SECONDS]
        early = [n for n in starts if inputs[n].t <= call_at - KEPT_SECONDS]
        inputs = inputs[early[-1] if early else starts[0] if starts else 0 :]
        first = inputs[0]
        alarms = [at for at in self._alarms if at >= first.t - _CALL_SECONDS]
        lines = recording.opening_lines(first.match, table.record[: first.events_before], first.t, alarms)
        return self._encoder.submit(
            _write, self._scratch / name, lines, inputs, self._home.profile(table.game.set_name)
        )


def _write(path: Path, lines: list[Json], inputs: Sequence[_Input], profile: Path) -> Path:
    try:
        # Unlinked, so that a download that is under way keeps its own file.
        path.unlink(missing_ok=True)
        with ZipFile(path, "x") as archive:
            archive.write(profile, recording.PROFILE)
            with archive.open(recording.CLIP, "w") as clip:
                for kept in inputs:
                    if kept.jpeg is None:
                        lines.append(kept.line)
                    elif (file := kept.jpeg.result()).size:
                        lines.append({**kept.line, "bytes": clip.write(file.path.read_bytes())})
            archive.writestr(recording.INPUTS, "".join(f"{json.dumps(line)}\n" for line in lines), ZIP_DEFLATED)
    except OSError as error:
        raise CompanionError(
            phrase("The call could not be saved: {reason}. Free some space.", reason=error.strerror)
        ) from error
    return path
