"""Each measure takes the folder of clips and a fresh home, and returns a line of figures."""

import itertools
import multiprocessing
import resource
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from urllib.request import ProxyHandler, build_opener

from gpiozero.pins.mock import MockFactory, MockPin

from companion.core.events import TAP, Command, Event
from companion.games import GAME_NAMES, game_named
from companion.referee.base import GameResult
from companion.service.devices import live_loop
from companion.service.loop import Loop
from companion.storage.history import History
from companion.storage.journal import Journal
from companion.storage.paths import Home
from companion.storage.settings import Settings
from companion.web.server import PageServer
from hardware.camera import Frame, Image
from tools.benchmark import clips, phones

BUZZES = 30
EVENINGS = 10
GAMES_STORED = 10_000
_EVENTS_A_GAME = 60
_IDLE_SECONDS = 30
_DECODE = "import sys, cv2\nclip = cv2.VideoCapture(sys.argv[1])\nwhile clip.read()[0]: pass"


def cost(folder: Path, home: Home) -> str:
    """Processor time to referee a clip, over the time to decode it."""
    figures = []
    for game, options in (("dotto", ["--players", "3", "--buzz-at", "3600"]), ("clash", [])):
        clip, profile = clips.clip(folder, game), home.profile(game_named(game).set_name)
        replay = ["-m", "companion", "replay", game, str(clip), "--profile", str(profile), *options]
        figures.append(
            f"{game} {_processor_seconds(replay) / _processor_seconds(['-c', _DECODE, str(clip)]):.1f}x"
        )
    return ", ".join(figures) + " decoding"


def buzzer(folder: Path, home: Home) -> str:
    """From each deadline to the pin going high, while vision and the phones are busy."""
    rises: list[float] = []

    class TimedPin(MockPin):  # type: ignore[misc]
        def _set_state(self, value: bool) -> None:
            if value:
                rises.append(time.monotonic())
            super()._set_state(value)

    reel = (image for _ in itertools.count() for image, _, _ in clips.unreel(folder, "dotto"))
    late = []
    with _serving(home, reel, MockFactory(pin_class=TimedPin)) as (loop, port), _busy_phones(port, BUZZES * 6):
        for _ in range(BUZZES):
            loop.ask(Command("start", {"game": "dotto", "rules": {"timer_min": 1, "timer_max": 2}})).result()
            loop.ask(TAP).result()
            assert loop.controller.table
            deadline = loop.controller.table.wakes_at
            assert deadline
            time.sleep(deadline + 0.3 - time.monotonic())
            late.append(1000 * (min(rise for rise in rises if rise >= deadline) - deadline))
            loop.ask(Command("put_away")).result()
    return f"late by {statistics.median(late):.1f} ms (median), {max(late):.1f} ms (worst of {BUZZES})"


def idle(folder: Path, home: Home) -> str:
    """Between games, and in a game in which nothing moves. The camera's own cost is not included."""
    still = next(clips.unreel(folder, "clash"))[0]
    with _serving(home, itertools.repeat(still), MockFactory()) as (loop, _):
        resting = _share_of_a_core()
        loop.ask(Command("start", {"game": "clash"})).result()
        time.sleep(3)
        return f"{resting:.2%} of a core between games, {_share_of_a_core():.1%} in a game that stands still"


def memory(folder: Path, home: Home) -> str:
    """One of each game is an evening. It runs on the clips' clock, as fast as it can, with the phones on."""
    player, chance, now, down = clips.ClipPlayer(), Random(), 0.0, False
    sizes, events = [], 0
    with live_loop(home, Settings(), None, pins=MockFactory(), chance=chance) as wired:
        loop = Loop(wired.controller, lambda: player, clock=lambda: now)
        assert loop.feed
        with PageServer(loop, home, admit_all=True) as server, _busy_phones(server.port, 3 * 3600):
            for _ in range(EVENINGS):
                for game in GAME_NAMES:
                    chance.seed(clips.TIMER_SEED)
                    for image, pressed, commands in clips.unreel(folder, game):
                        now += 1 / clips.FPS
                        player.frame = Frame(image, now)
                        if pressed != down:
                            loop.button(down := pressed)
                        for command in commands:
                            loop.ask(command)
                        loop.feed.step()
                        loop.step()
                    events += len(loop.controller.table.record) if loop.controller.table else 0
                    loop.ask(Command("put_away"))
                    loop.step()
                sizes.append(_megabytes("VmRSS"))
    return (
        f"{' '.join(map(str, sizes))} MB after each evening, {_megabytes('VmHWM')} MB at the peak, "
        f"over {now / 3600:.1f} hours of play and {events} events"
    )


def history(folder: Path, home: Home) -> str:
    """With a long history stored."""
    journal = Journal(home.journal, picture_bytes=0)
    events = [
        Event(seq, "turn", "Complete! Ann's turn.", {"player": 1}, seq=seq + 1) for seq in range(_EVENTS_A_GAME)
    ]
    for number in range(GAMES_STORED):
        match = game_named("dotto").match([f"Ann {(number + seat) % 8}" for seat in range(3)])
        journal.write(None, match, events, GameResult(True, (1,), {1: [4.0, 6.0]}), {})
    journal.close()
    past = History(home.journal)
    return (
        f"{GAMES_STORED:,} games: start to first page {_start_up_seconds(home):.2f} s, "
        f"list {_milliseconds(past.games)} ms, one game {_milliseconds(lambda: past.events(1))} ms, "
        f"standings {_milliseconds(past.standings)} ms"
    )


class _PacedCamera(clips.ClipPlayer):
    def __init__(self, images: Iterator[Image]) -> None:
        self._images = images

    def capture(self) -> Frame:
        image = next(self._images)
        time.sleep(-time.monotonic() % (1 / clips.FPS))
        return Frame(image, time.monotonic())


@contextmanager
def _serving(home: Home, images: Iterator[Image], pins: MockFactory) -> Iterator[tuple[Loop, int]]:
    with (
        live_loop(home, Settings(), lambda: _PacedCamera(images), pins=pins) as loop,
        PageServer(loop, home, admit_all=True) as server,
    ):
        running = threading.Thread(target=loop.run)
        running.start()
        try:
            yield loop, server.port
        finally:
            loop.stop()
            running.join()


@contextmanager
def _busy_phones(port: int, at_most_seconds: float) -> Iterator[None]:
    process = multiprocessing.get_context("spawn").Process(target=phones.pester, args=(port, at_most_seconds))
    process.start()
    try:
        yield
        if not process.is_alive():
            raise RuntimeError("The phones stopped early, so the figure would flatter.")
    finally:
        process.kill()


def _processor_seconds(arguments: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _share_of_a_core() -> float:
    before = time.process_time()
    time.sleep(_IDLE_SECONDS)
    return (time.process_time() - before) / _IDLE_SECONDS


def _megabytes(field: str) -> int:
    lines = Path("/proc/self/status").read_text().splitlines()
    return round(next(int(line.split()[1]) for line in lines if line.startswith(field)) * 1024 / 10**6)


def _milliseconds(work: Callable[[], object]) -> int:
    began = time.perf_counter()
    work()
    return round(1000 * (time.perf_counter() - began))


def _start_up_seconds(home: Home) -> float:
    home.settings.write_text('[camera]\nsource = "none"\n')
    command = [sys.executable, "-m", "companion", "serve", "--host", "127.0.0.1", "--port", "0"]
    began = time.perf_counter()
    with subprocess.Popen(
        command, env={"COMPANION_HOME": str(home.folder)}, stdout=subprocess.PIPE, text=True
    ) as service:
        assert service.stdout
        try:
            build_opener(ProxyHandler({})).open(service.stdout.readline().split()[-1]).close()
            return time.perf_counter() - began
        finally:
            service.terminate()
