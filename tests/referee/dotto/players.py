"""A Dotto table whose sightings the test dictates."""

from random import Random

import numpy as np

from companion.core.events import TAP, Command, standing
from companion.games.dotto import DOTTO
from companion.play.table import Table
from companion.rules.dotto import judge
from companion.vision.dotto.sighting import PATTERN, DottoCard, DottoSighting, Grid
from hardware.camera import Frame
from tests.support import ListeningBuzzer

FRAME = 1 / 15
HIDDEN = (None,) * 9
_PICTURE = np.random.default_rng(0).integers(0, 255, (48, 64, 3), np.uint8)


def pattern(colour):
    return (colour, "blue", "white", "white", "green", "white", "white", "white", "white")


class Players:
    """Also the table's observer."""

    def __init__(self, players=3, *, seed=0, camera=True, card=None, **rules):
        self.now, self.camera, self.covered = 0.0, camera, False
        self.card, self.grid, self._serial = None, pattern("black"), 0
        self.unnamed = 0
        self.buzzer, self.views = ListeningBuzzer(), []
        self.table = self._table(DOTTO.match(players, rules), seed)
        self.table.begin(0.0, sighted=camera)
        if card:
            self.lay(card, seconds=0)
        self.obey(TAP)
        self.wait(1)

    def _table(self, match, seed):
        observer = self if self.camera else None
        return Table(
            DOTTO, match, observer=observer, chance=Random(seed), listener=lambda *_: None, buzzer=self.buzzer
        )

    def watch(self, frame):
        card = None if self.covered else self.card
        comparison = judge(card.cells, self.grid) if card and card.cells and self.grid else None
        grid = self.grid and Grid(self.grid, unnamed=self.unnamed)
        return DottoSighting(card, grid, comparison, swatches={"red": "#dd2222"})

    def restart(self):
        record, self.table = self.table.record, self._table(self.table.match, 1)
        self.table.resume(record, self.now, sighted=self.camera)

    def rejoin(self, alarms):
        record, self.table = self.table.record, self._table(self.table.match, 1)
        self.table.rejoin(record, self.now, alarms)

    def wait(self, seconds):
        for _ in range(round(seconds / FRAME)):
            self.now += FRAME
            if self.camera:
                self.table.see(Frame(_PICTURE, self.now))
            self.table.tick(self.now)
            self.views.append((self.view, self.table.referee.choices(), len(self.table.record)))

    def wait_for_buzzer(self, *, short_by=-1.0):
        self.wait(self.deadline - self.now - short_by)

    def lay(self, card, seconds=0.5):
        self._serial += 1
        special = card in ("skip", "reverse")
        self.card = (
            DottoCard(card, (), self._serial) if special else DottoCard(PATTERN, pattern(card), self._serial)
        )
        self.wait(seconds)

    def show(self, grid, seconds=0.5):
        self.grid = pattern(grid) if isinstance(grid, str) else grid
        self.wait(seconds)

    def finish(self, colour):
        self.lay(colour)
        self.show(colour)

    def obey(self, command, **args):
        self.table.obey(Command(command, args) if isinstance(command, str) else command, self.now)

    def overrule(self, call, label):
        self.obey(next(choice.command for choice in self.table.overrules(call) if choice.label == label))

    def events(self, kind):
        return [event for event in standing(self.table.record) if event.kind == kind]

    @property
    def deadline(self):
        return self.buzzer.scheduled[1]

    @property
    def turns(self):
        return [(event.data["because"], event.data["player"]) for event in self.events("turn")]

    @property
    def verdict(self):
        data = self.events("buzz")[-1].data
        return data["because"], data["loser"]

    @property
    def view(self):
        return self.table.referee.view()

    @property
    def tokens(self):
        return [player["tokens"] for player in self.view["players"]]
