"""A game of Ditto! whose camera is told what it sees."""

import json
from dataclasses import replace
from random import Random

import numpy as np

from companion.core.events import Command, standing
from companion.games.ditto import DITTO
from companion.play.table import Table
from companion.vision.ditto.sighting import DittoSighting, SeenCard
from hardware.camera import Frame

LIT = np.arange(192, dtype=np.uint8).reshape(8, 8, 3)
PLACES = ((640, 760), (380, 320), (900, 320))
WAGER_WAYS = (((-160, 30), (160, 30)), ((-160, 0), (0, -210)), ((160, 0), (0, -210)))


def card(name, x, y):
    corners = ((x - 70, y - 100), (x + 70, y - 100), (x + 70, y + 100), (x - 70, y + 100))
    return SeenCard(None if name == "?" else name, corners)


def laid(names, dx=0):
    """A name for each seat: "?" cannot be read, and "-" is not there."""
    return [card(name, x + dx, y) for name, (x, y) in zip(names.split(), PLACES, strict=False) if name != "-"]


def wagers(*counts):
    """So many face-down cards beside each seat's place. "?" is a stack."""
    backs = []
    for count, (x, y), ways in zip(counts, PLACES, WAGER_WAYS, strict=False):
        spots = [card("back", x + dx, y + dy) for dx, dy in ways]
        backs += [replace(spots[0], alone=False)] if count == "?" else spots[:count]
    return backs


class ToldObserver:
    spread = None

    def watch(self, frame):
        return self.spread


class Play:
    def __init__(self, sighted=True, players=("Ann", "Bo", "Cy"), **rules):
        match = DITTO.match(players, rules)
        self.observer = ToldObserver()
        self.table = Table(DITTO, match, observer=self.observer, chance=Random(0), listener=lambda *_: None)
        self.table.begin(0, sighted=sighted)
        self.referee, self.t = self.table.referee, 0

    def send(self, *names, **args):
        for name in names:
            self.table.obey(Command(name, args), self.t)

    def show(self, cards, seconds=0.5, still=True, backs=()):
        for _ in range(round(seconds * 10)):
            self.t += 0.1
            self.observer.spread = DittoSighting((1280, 960), tuple(cards), tuple(backs), still=still)
            self.table.see(Frame(LIT, self.t))
            self.table.tick(self.t)

    def reveal(self, cards, old=(), seconds=0.5):
        self.show(old)
        self.send("tap")
        self.show(old, 2.5)
        self.show([*old, *cards], seconds)

    def lay(self, names, backs=()):
        """On a table that was cleared of all but `backs`, with no press."""
        self.show([], 1, backs=backs)
        self.show(laid(names), 1, backs=backs)

    def restart(self):
        stored = [replace(event, data=json.loads(json.dumps(event.data))) for event in self.table.record]
        sighted, match = self.referee.sighted, self.table.match
        self.table = Table(DITTO, match, observer=self.observer, chance=Random(0), listener=lambda *_: None)
        self.table.resume(stored, self.t, sighted=sighted)
        self.referee = self.table.referee

    def choose(self, label):
        (choice,) = [choice for choice in self.referee.choices() if choice.label == label]
        self.table.obey(choice.command, self.t)

    def events(self, kind):
        return [event for event in standing(self.table.record) if event.kind == kind]

    @property
    def verdicts(self):
        return [" ".join(name or "-" for name in event.data["cards"]) for event in self.events("reveal")]

    @property
    def view(self):
        return self.referee.view()

    @property
    def counts(self):
        return [player["cards"] for player in self.view["players"]]

    def overrule(self, kind, label, which=-1):
        (choice,) = [c for c in self.table.overrules(self.events(kind)[which]) if c.label == label]
        self.table.obey(choice.command, self.t)
