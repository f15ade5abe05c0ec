"""A controller on a fake clock, with a buzzer that only listens."""

from concurrent.futures import Future
from random import Random

from companion.core.events import Command, standing
from companion.play.sounds import SOUND_OF
from companion.service.controller import Controller
from companion.service.loop import Loop
from companion.simulator.at_once import AtOnce
from companion.storage.paths import Home
from companion.storage.settings import Settings
from hardware.errors import HardwareError


class ListeningBuzzer:
    def __init__(self):
        self.played = []
        self.scheduled = None

    def play(self, tune):
        self.played.append(SOUND_OF[tune])

    def schedule(self, tune, at):
        self.scheduled = SOUND_OF[tune], at

    def cancel(self):
        self.scheduled = None

    def close(self):
        pass


class ListeningSpeaker:
    def __init__(self):
        self.present = True
        self.said = []

    def say(self, utterance):
        spoken = Future()
        if self.present:
            self.said.append(utterance)
            spoken.set_result(None)
        else:
            spoken.set_exception(HardwareError("No speaker was found."))
        return spoken

    def hush(self):
        pass

    @property
    def last(self):
        return self.said[-1].text


class Family:
    """Uses a table as people would: the button, the page's commands, and waiting."""

    def __init__(self, folder, *, camera=None, settings=None, seed=1, speaker=None):
        self.now = 1000.0
        self.frame_seconds = 0.1
        self.buzzer = ListeningBuzzer()
        self.controller = Controller(
            Home(folder),
            settings or Settings(),
            buzzer=self.buzzer,
            chance=Random(seed),
            worker=AtOnce(),
            speaker=speaker,
        )
        self.loop = Loop(self.controller, camera, clock=lambda: self.now)

    def wait(self, seconds, step=None):
        step = step or self.frame_seconds
        for _ in range(round(seconds / step)):
            self.now += step
            if self.loop.feed:
                self.loop.feed.step()
            self.loop.step()

    def press(self, seconds):
        self.loop.button(True)
        self.wait(seconds)
        self.loop.button(False)
        self.wait(0.2)

    def tap(self):
        self.press(0.1)
        self.wait(0.9)

    def taps_then_hold(self, taps):
        for _ in range(taps):
            self.press(0.1)
        self.press(1.2)

    def ask(self, name, **args):
        answer = self.loop.ask(Command(name, args))
        self.loop.step()
        for _ in range(300):
            if not answer.done():
                self.wait(self.frame_seconds)
        answer.result(timeout=0)

    def lose_round(self, player):
        """One round of Dotto on the timer alone."""
        self.ask("tap")
        self.wait(65, step=1)
        self.ask("set_loser", round=self.view["round"], player=player)

    @property
    def page(self):
        return self.loop.snapshot

    @property
    def view(self):
        return self.page["game"]["view"]

    @property
    def tokens(self):
        return [player["tokens"] for player in self.view["players"]]

    @property
    def warnings(self):
        return {warning["about"]: warning["text"] for warning in self.page["warnings"]}

    @property
    def kinds(self):
        return [event.kind for event in standing(self.controller.table.record)]
