"""Snapshots of every phase of every game. The referees are real, and the camera's sightings are dictated."""

import math
from contextlib import suppress
from random import Random

from companion.core.events import TAP, UNDO, Command
from companion.errors import CompanionError
from companion.games import game_named
from companion.play.table import Table
from companion.rules.ditto import Card
from companion.service.snapshot import Snapshots
from companion.vision.dittle.sighting import START, BoardSighting, rows_of
from companion.vision.ditto.sighting import DittoSighting, SeenCard
from companion.vision.dotto.sighting import PATTERN, DottoCard, DottoSighting, Grid
from hardware.camera import Frame
from tests.referee.dittle.players import LIT, dice, layout, random_game

NAMES = ["Maximilian", "Charlotte", "Mohammed", "Anna Lena", "Zoë", "Alexandra"]
COLOURS = {"light green": "#8d6", "dark blue": "#128", "turquoise": "#2cb", "orange": "#f82", "white": "#fff"}
_FRAME_SECONDS = 0.25


class Sitting:
    """One game, and its observer. Of the moments that look alike, it keeps the one with the most to say."""

    def __init__(self, controller, kept, name, players, *, camera=True, **rules):
        game = game_named(name)
        self._controller, self._kept, self.now, self.sighting = controller, kept, 0.0, None
        self.table = Table(
            game,
            game.match(NAMES[:players], rules),
            observer=self if camera else None,
            chance=Random(0),
            listener=lambda *_: None,
        )
        self.table.begin(0.0, sighted=camera)
        self._keep()

    @property
    def view(self):
        return self.table.referee.view()

    def watch(self, frame):
        return self.sighting

    def wait(self, seconds, sighting=None):
        self.sighting = sighting or self.sighting
        for _ in range(round(seconds / _FRAME_SECONDS)):
            self.now += _FRAME_SECONDS
            if self.sighting:
                self.table.see(Frame(LIT, self.now))
            self.table.tick(self.now)
        self._keep()

    def obey(self, command):
        with suppress(CompanionError):
            self.table.obey(command, self.now)
        self._keep()

    def _keep(self):
        table, view = self.table, self.view
        commands = [choice.command.name for choice in table.referee.choices()]
        extras = [part for part in ("special", "head_start", "table_side", "suggestion") if view.get(part)]
        grid = (view.get("card") or {}).get("size")
        kind = (table.game.name, len(table.match.players), view["phase"], table.referee.sighted, grid)
        kind += (*sorted(set(commands)), *extras)
        size = len(view["headline"]) + len(view.get("verdict", "")) + 20 * (len(commands) + table.can_redo)
        if size > self._kept.get(kind, (0,))[0]:
            self._controller.table = table
            self._kept[kind] = size, Snapshots(self._controller).take()
            self._controller.table = None


def dotto(sit, players):
    rules = {"timer_min": 12, "timer_max": 12, "handicap": [3, 0, 0, 0, 0][:players], "strict": True}
    timed = sit("dotto", players, camera=False, tokens=[1, 9, 5, 3, 3][:players], **rules)
    while not timed.table.referee.outcome.over:
        for name in ("tap", "pass", "reverse", UNDO):
            timed.obey(Command(name))
        timed.wait(25)
        for choice in timed.table.referee.choices()[:1]:
            timed.obey(choice.command)
    for size in (3, 4, 5):
        watched = sit("dotto", players, **rules)
        cells = tuple([*COLOURS, "empty"][n % 6] for n in range(size * size))
        wrong, unsure = Grid(("white", *cells[1:])), Grid((None, *cells[1:]), unnamed=1)
        watched.obey(TAP)
        for card, grid in [
            (DottoCard(PATTERN, cells, 1), wrong),
            (DottoCard(PATTERN, cells, 1), unsure),
            (DottoCard(PATTERN, cells, 1), Grid(cells)),
            (DottoCard("reverse", (), 2), wrong),
            (DottoCard(PATTERN, cells, 3), wrong),
            (DottoCard(PATTERN, cells[::-1], 4), wrong),
        ]:
            watched.wait(3 if grid is unsure else 1.5, DottoSighting(card, grid, swatches=COLOURS))
        watched.wait(15)


def dittle(sit, name):
    def board(pieces):
        return BoardSighting.from_rows(rows_of(pieces))

    sit(name, 2, first="roll").wait(2, BoardSighting(START))
    sit(name, 2).wait(5, board(dice("Wa1=5 Wb1=6 Wc1=6 Wd2=6 Bb7=3 Bc7=6 Bd7=6")))
    # The second is a game of the other kind, which the table asks about.
    for played in (name, "clash" if name == "dittle" else "dittle"):
        game = sit(name, 2)
        for position in random_game(played, 1, length=40):
            game.wait(1, board(layout(position)))
            game.wait(4)
    game = sit(name, 2)
    game.wait(2, BoardSighting(START))
    start = dict(game.sighting.dice)
    for square in ("e2", "d2", "d4"):
        game.wait(5, board({**{at: die for at, die in start.items() if at != "d1"}, square: "W6"}))
        game.wait(3, board(start))
    game.wait(9, board(layout(random_game(name, 2, length=12)[-1])))
    for command in (Command("adopt"), Command(UNDO)):
        game.obey(command)
        game.wait(5)
    game.obey(Command("stop"))
    if name == "clash":
        game = sit(name, 2)
        game.wait(2, board(dice("Wd3=6 Wa1=6 Bd5=1 Bg7=6")))
        game.obey(Command("adopt"))
        game.wait(2)
        game.wait(3, board(dice("Wd4=3 Wa1=6 Bd5=1 Bg7=6")))


def dittle_against_the_table(sit, name):
    for camera in (False, True):
        game = sit(name, 2, camera=camera, table_plays="white", level=2, first="roll")
        game.wait(2, BoardSighting(START) if camera else None)
        while game.view["phase"] == "roll":
            game.obey(Command("roll"))
        for ply in range(10):
            game.wait(2)
            if game.view["turn"] == "B" and ply < 3:
                game.obey(Command("hint"))
                game.wait(15)
            position, move = game.table.referee.record.position, game.view["suggestion"]
            steps = list(position.steps(position.layout))
            if not steps:
                break
            asked = [step for step in steps if move and list(step.move.path) == move["path"]]
            step = (asked or steps)[0]
            if not camera:
                game.obey(
                    Command("move", {"from": step.move.origin, "to": step.move.target, "top": step.move.die.up})
                )
                continue
            if game.view["turn"] == "W":
                game.wait(2, BoardSighting.from_rows(rows_of(next(s for s in steps if s not in asked).layout)))
            game.wait(1, BoardSighting.from_rows(rows_of(step.layout)))
        game.obey(Command("stop"))


def ditto(sit, players):
    def laid(seat, name):
        angle = math.tau * seat / players
        x, y = 640 - 330 * math.sin(angle), 480 + 330 * math.cos(angle)
        return SeenCard(name, ((x - 40, y - 60), (x + 40, y - 60), (x + 40, y + 60), (x - 40, y + 60)))

    for camera in (False, True):
        chance, game = Random(players), sit("ditto", players, camera=camera, raises=True)
        for _ in range(60):
            if camera and chance.random() < 0.6:
                seats = [player - 1 for player in game.view["duellists"]] or range(players)
                seats = seats[: len(seats) - (chance.random() < 0.3)]
                cards = tuple(laid(seat, chance.choice([*Card, "ditto", None])) for seat in seats)
                game.wait(2, DittoSighting((1280, 960)))
                game.wait(1, DittoSighting((1280, 960), cards))
                game.wait(8)
            elif game.view["phase"] == "ready" and chance.random() < 0.7:
                for player in game.view["to_reveal"]:
                    game.obey(Command("card", {"player": player, "card": chance.choice(list(Card)).value}))
            else:
                offered = [choice.command for choice in game.table.referee.choices()]
                game.obey(chance.choice([*offered, Command(UNDO)]))
                game.wait(3)
        game = sit("ditto", players, camera=camera)
        if camera:
            # Everyone ties, and the next reveal comes with no wager.
            tie = tuple(laid(seat, "3") for seat in range(players))
            won = tuple(laid(seat, "2" if seat else "4") for seat in range(players))
            for cards in ((), tie, (), won, (), tie):
                game.wait(8, DittoSighting((1280, 960), cards))
            game.obey(TAP)
            if players > 2:
                game = sit("ditto", players)
                for cards in ((), tie[:-1]):
                    game.wait(10, DittoSighting((1280, 960), cards))
            game = sit("ditto", players)
            game.obey(Command("countdown"))
            game.wait(3, DittoSighting((1280, 960), (laid(0, "3"),)))
            game = sit("ditto", players)
        for player in range(2, players + 1):
            game.obey(Command("recount", {"player": player, "cards": 0}))


def every_situation(controller):
    """Snapshots by a name that says what they show."""
    kept = {}

    def sit(*given, **rules):
        return Sitting(controller, kept, *given, **rules)

    for players in game_named("dotto").players:
        dotto(sit, players)
    for players in game_named("ditto").players:
        ditto(sit, players)
    for name in ("dittle", "clash"):
        dittle(sit, name)
        dittle_against_the_table(sit, name)
    return {" ".join(map(str, kind)): snapshot for kind, (_, snapshot) in kept.items()}
